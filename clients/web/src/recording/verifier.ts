// What this browser has checked of a recording, and what it found.

import { signal } from "@preact/signals";
import { hasChange } from "../live/loaded-log";
import type { Chain, RollMark } from "../trust/chain";
import { asRolled } from "../trust/draws";
import { type Finding, finding, type Report } from "../trust/findings";
import type { EventBody } from "../wire/derived";
import type { Entry, Line } from "../wire/types";

const MOST_FINDINGS = 100;

/** The progress of checking every entry. */
export interface Progress {
  done: number;
  total: number;
  /** Public messages whose text was erased or withheld. */
  withheld: number;
  finished?: boolean;
  /** Set only for an exported file. */
  signature?: { key: string; hash: string } | "none";
}

export class Verifier {
  readonly findings = signal<Finding[]>([]);
  /** Null while only the entries on screen are checked. */
  readonly progress = signal<Progress | null>(null);
  /** True for a file that leaves out too much to be checked. */
  readonly abridged = signal(false);
  private readonly marks = new Map<number, RollMark>();
  private readonly failed = new Set<number>();

  constructor(private readonly onFault?: (fault: Finding) => void) {}

  get faults(): Finding[] {
    return this.findings.value.filter(({ fault }) => fault);
  }

  readonly add = (found: Finding): void => {
    if (found.fault) this.failed.add(found.seq);
    const known = this.findings.value;
    const isRepeat = known.some(({ seq, code }) => seq === found.seq && code === found.code);
    if (isRepeat || known.filter(({ fault }) => fault === found.fault).length >= MOST_FINDINGS) return;
    this.findings.value = [...known, found].sort((a, b) => a.seq - b.seq);
    if (found.fault) this.onFault?.(found);
  };

  readonly report: Report = (seq, code, values) => this.add(finding(seq, code, values));

  markOf(seq: number): RollMark | undefined {
    const mark = this.marks.get(seq);
    return mark && !mark.failed && this.failed.has(seq) ? { ...mark, failed: true } : mark;
  }

  /** Feeds `chain` its next entries, each with the line that is shown for it. */
  check(chain: Chain, entries: Entry[], lines: Line[]): void {
    const unclaimed = new Map(lines.map((line) => [line.seq, line]));
    for (const entry of entries) {
      const line = unclaimed.get(entry.seq);
      const body = chain.feed(entry, line);
      unclaimed.delete(entry.seq);
      if (body && (line ? !matchesEntry(line, entry, body) : body.draw)) this.report(entry.seq, "wrong_line");
      // A secret roll gets its mark with the notice that follows it.
      for (const seq of [entry.seq - 1, entry.seq]) {
        const mark = chain.marks.get(seq);
        if (mark) this.marks.set(seq, mark);
        if (mark?.failed) this.failed.add(seq);
      }
    }
    for (const seq of unclaimed.keys()) this.report(seq, "wrong_line");
  }
}

export function isWithheld({ audience, body }: Entry): boolean {
  return audience === "all" && body == null;
}

/** `Chain` compares a line's dice with its entry. This compares the time, the seat, the total and the text. */
function matchesEntry(
  line: Line,
  entry: Entry,
  body: EventBody & { type?: string; text?: string; total?: number },
): boolean {
  if (line.at !== entry.at || line.by !== body.by) return false;
  const { total } = asRolled(line);
  if (body.draw) return total == null || body.total == null || total === body.total;
  if (body.type !== "table.said") return true;
  return !line.text && (line.said === body.text || hasChange(line, "amended"));
}
