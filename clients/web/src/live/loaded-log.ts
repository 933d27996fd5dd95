// The lines that the page has loaded: an unbroken run up to the head, with later edits and rulings applied. A tab may
// also hold earlier lines that a search found, which come without their entries.
import { signal } from "@preact/signals";
import type { RollMark } from "../trust/chain";
import type { Command, EventBody } from "../wire/derived";
import type { Change, Line } from "../wire/types";

/** Consecutive lines and entry bodies that have been checked. */
export interface Checked {
  lines: Line[];
  bodies: Map<number, EventBody>;
}

const tabOf = (line: Line) => line.tab ?? "main";

/** The entry that a line stands for. A revealed line stands for the sealed one. */
export function subjectOf(line: Line): number {
  return line.changes?.find(({ how }) => how === "revealed")?.seq ?? line.seq;
}

/** The index of the first line at or after `seq`. */
export function indexAt(lines: Line[], seq: number): number {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lines[middle]?.seq ?? 0) < seq) low = middle + 1;
    else high = middle;
  }
  return low;
}

const NEW_RESULT: Change["how"][] = ["corrected", "rejudged", "outdated", "voided"];

/** The line with the result that a ruling gave it. A void gives no result. */
function withResult(line: Line, ruling: Change | undefined): Line {
  if (!ruling) return line;
  const { total, outcome, grade } = ruling;
  const original = line.original ?? { total: line.total, outcome: line.outcome, grade: line.grade };
  return { ...line, total, outcome, grade, original };
}

const bySeq = (a: Line, b: Line) => a.seq - b.seq;

/** With `seq`, only a change to that entry counts. */
export const hasChange = (line: Line, how: Change["how"], seq?: number) =>
  !!line.changes?.some((change) => change.how === how && change.seq === (seq ?? change.seq));

export class LoadedLog {
  /** Goes up whenever anything here changes. */
  readonly revision = signal(0);
  /** The latest entry that changed the GM's notes or this seat's shelf. */
  readonly lastNoteEntry = signal(0);
  readonly marks = new Map<number, RollMark>();
  readonly erased = new Set<number>();
  /** The entries that can be disputed: rolls, with or without dice, and changes to numbers. */
  readonly disputable = new Set<number>();
  /** The chat messages, which can be amended, retracted or erased. */
  readonly messages = new Set<number>();
  /** This seat's input history, oldest first. It comes from the log, so erased text leaves it too. */
  typed: { seq: number; command: Command; isPrivate: boolean }[] = [];
  private tabs = new Map<string, Line[]>();
  /** For each tab that was searched: the `until` to go on from, or 0 if it has nothing earlier. */
  readonly searchedTo = new Map<string, number>();
  /** The lines that a search found, and that this browser has therefore not checked. */
  readonly unchecked = new Set<number>();
  private readonly laterChanges = new Map<number, (Change & { line: Line })[]>();
  private changedLines = new WeakMap<Line, Line>();

  constructor(private readonly seat: string) {}

  in(tab: string): Line[] {
    return this.tabs.get(tab) ?? [];
  }

  /** An entry's line, or the line that revealed it if this seat could not read the original. */
  find(seq: number): Line | undefined {
    return this.original(seq) ?? this.laterChanges.get(seq)?.find(({ how }) => how === "revealed")?.line;
  }

  original(seq: number): Line | undefined {
    return [...this.tabs.values()].map((lines) => lines[indexAt(lines, seq)]).find((line) => line?.seq === seq);
  }

  add({ lines, bodies }: Checked, where: "newer" | "older"): void {
    const typed = this.takeBodies(bodies, lines);
    this.typed = where === "newer" ? [...this.typed, ...typed] : [...typed, ...this.typed];
    const fresh = new Map<string, Line[]>();
    lines.forEach((line, index) => {
      for (const change of line.changes ?? []) this.note(change, line);
      if (!isShown(line, lines[index - 1])) return;
      const tab = fresh.get(tabOf(line)) ?? [];
      fresh.set(tabOf(line), tab);
      tab.push(line);
    });
    if (where === "older") this.dropUnchecked(bodies, lines);
    for (const [tab, added] of fresh) {
      const all = this.in(tab).concat(added);
      this.tabs.set(tab, where === "newer" ? all : all.sort(bySeq));
    }
    if (where === "older" ? this.erased.size : lines.some((line) => hasChange(line, "erased"))) this.dropErased();
    this.revision.value++;
  }

  /** Adds a page of a tab's search results. `start` is where the unbroken run begins. */
  addFound(tab: string, found: Line[], next: number | null, start: number): void {
    // A line that was revealed after `start` is already loaded, as its reveal.
    const lines = found.filter(({ seq }) => seq <= start && !this.erased.has(seq) && !this.find(seq));
    for (const { seq, kind, dice, disputable, shown_note } of lines) {
      this.unchecked.add(seq);
      if (kind === "talk" || (kind === "narration" && !shown_note)) this.messages.add(seq);
      else if (dice?.length || disputable) this.disputable.add(seq);
    }
    this.tabs.set(tab, this.in(tab).concat(lines).sort(bySeq));
    this.searchedTo.set(tab, next ?? 0);
    this.revision.value++;
  }

  /** A line with later edits and rulings applied. Results are cached, so that unchanged rows are not redrawn. */
  withChanges(line: Line): Line {
    const laterChanges = this.laterChanges.get(subjectOf(line));
    if (!laterChanges) return line;
    const changedLines = this.changedLines.get(line) ?? {
      ...withResult(
        line,
        laterChanges.findLast(({ how }) => NEW_RESULT.includes(how)),
      ),
      said: laterChanges.findLast(({ how }) => how === "amended")?.line.said ?? line.said,
      note: laterChanges.findLast(({ how }) => how === "revealed")?.line.note ?? line.note,
      changes: [...(line.changes ?? []), ...laterChanges.map(({ how }) => ({ seq: line.seq, how }))],
    };
    this.changedLines.set(line, changedLines);
    return changedLines;
  }

  isRetracted(line: Line): boolean {
    return hasChange(this.withChanges(line), "retracted");
  }

  private takeBodies(bodies: Checked["bodies"], lines: Line[]): LoadedLog["typed"] {
    for (const line of lines) {
      const body = bodies.get(line.seq);
      const isRoll = (body && "reading" in body) || (body?.reveal && line.kind === "roll");
      if (isRoll || line.disputable) this.disputable.add(line.seq);
      else if (!line.shown_note && (body?.type === "table.said" || body?.reveal)) this.messages.add(line.seq);
    }
    for (const [seq, body] of bodies) {
      const isAboutNote = body.type.startsWith("table.note") || "of_note" in body;
      if (isAboutNote && seq > this.lastNoteEntry.peek()) this.lastNoteEntry.value = seq;
    }
    return [...bodies].flatMap(([seq, { by, to, command, erase }]) => {
      for (const target of erase ?? []) this.erased.add(target);
      return by === this.seat && command?.type === "say" ? [{ seq, command, isPrivate: !!to }] : [];
    });
  }

  /** Removes the lines that a search found, once checked copies of them have arrived. */
  private dropUnchecked(bodies: Checked["bodies"], lines: Line[]): void {
    const gone = new Set([...bodies.keys(), ...lines.map(subjectOf)].filter((seq) => this.unchecked.delete(seq)));
    if (gone.size) this.keepOnly(({ seq }) => !gone.has(seq));
  }

  private keepOnly(stays: (line: Line) => boolean): void {
    this.tabs = new Map([...this.tabs].map(([tab, lines]) => [tab, lines.filter(stays)]));
  }

  private note(change: Change, line: Line): void {
    const { seq } = change;
    const laterChanges = [...(this.laterChanges.get(seq) ?? []), { ...change, line }];
    laterChanges.sort((a, b) => a.line.seq - b.line.seq);
    this.laterChanges.set(seq, laterChanges);
    this.changedLines = new WeakMap();
  }

  private dropErased(): void {
    const stands = ({ seq }: { seq: number }) => !this.erased.has(seq);
    this.keepOnly(stands);
    this.typed = this.typed.filter(stands);
    for (const seq of this.erased) this.laterChanges.delete(seq);
  }
}

/** Amendments and retractions show on their message, and a secret roll's readers need no notice of it. */
function isShown(line: Line, previous: Line | undefined): boolean {
  const isNotice = line.kind === "roll" && !line.private && previous?.private && line.thread === previous.seq;
  return !hasChange(line, "amended") && !hasChange(line, "retracted") && !(isNotice && !line.changes);
}
