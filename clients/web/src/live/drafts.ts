// Unsent chat text. Each draft is stored under its audience, and is shown only when that audience is open.
import { batch, computed, type Signal, signal } from "@preact/signals";
import { keep, RememberedItems, recall, remembered } from "../device/storage";
import { digestOf } from "../trust/hashes";
import type { Command, EventBody, Problem } from "../wire/derived";
import type { LiveTable } from "./table";

export interface ChatAudience {
  tab: string;
  /** The seats to whisper to. */
  whisper: string[];
}

/** The chat box's settings. Each browser tab has its own, so that one tab never changes another's readers. */
interface ComposerSettings extends ChatAudience {
  /** A character's id, "self" or "narration". */
  voice?: string;
  /** The ids of this seat's characters that `Voice` has already seen, so that it switches to each only once. */
  known?: string[];
  /** The expression that was last chosen, by character. */
  expressions?: Record<string, string>;
}

/** A line that was refused, or that other text replaced. It is listed above the chat box, unless it is in the box. */
export interface UnsentLine extends ChatAudience {
  id: string;
  at: number;
  text: string;
  voice: string;
  problem?: Problem;
  /** It was put in the box. A line that the box's text matches only by chance stays in the list. */
  boxed?: boolean;
}

/** A draft's id comes from its text, so that tabs that all set it aside list it once. */
function unsentLine(audience: ChatAudience, text: string, voice: string, nonce?: string): UnsentLine {
  const id = nonce ?? digestOf("", keyOf(audience) + text);
  return { ...audience, id, at: performance.timeOrigin + performance.now(), text, voice };
}

/** The GM's tab never carries a whisper. */
function audienceFrom(tab: string, whisper: string[]): ChatAudience {
  return { tab, whisper: tab === "gm" ? [] : [...whisper].sort() };
}

export function audienceOf({ tab = "main", whisper = [] }: Command): ChatAudience {
  return audienceFrom(tab as string, whisper as string[]);
}

export function voiceOf({ character, narration }: Command): string {
  return narration ? "narration" : String(character ?? "self");
}

export const keyOf = ({ tab, whisper }: ChatAudience) => JSON.stringify({ tab, whisper });

export class Drafts {
  readonly settings: Signal<ComposerSettings>;
  /** The open tab, or the first tab if the seat can no longer read the chosen one. */
  readonly tab = computed(() => {
    const { tabs } = this.table.view.value;
    return (tabs.find(({ key }) => key === this.settings.value.tab) ?? tabs[0])?.key ?? "main";
  });
  private readonly texts: Signal<Record<string, string>>;
  /** A line stays here while it is in the box, because another tab may put its own there at the same moment. */
  private readonly lines: RememberedItems<UnsentLine>;
  /** The id of the line that this tab last put in the box. Its refusal may no longer hold after a reload. */
  private readonly offered = signal("");

  /** `name` is `TABLE.SEAT`, for the storage keys. */
  constructor(
    private readonly table: LiveTable,
    private readonly name: string,
  ) {
    this.texts = remembered(`drafts.${name}`, {});
    this.lines = new RememberedItems(`unsent.${name}`);
    // Release 0.1.0 kept its one draft among the settings.
    const { text, ...last } = {
      tab: "main",
      whisper: [],
      ...recall<ComposerSettings & { text?: string }>(`draft.${name}`),
    };
    this.settings = signal(recall<ComposerSettings>(`draft.${name}`, "sessionStorage") ?? last);
    if (text) this.offer(unsentLine(audienceFrom(last.tab, last.whisper), text, last.voice ?? "self"));
    this.choose({});
  }

  get audience(): ChatAudience {
    return audienceFrom(this.tab.value, this.table.plays ? this.settings.value.whisper : []);
  }

  get text(): string {
    return this.textFor(this.audience);
  }

  /** The audiences that have a draft. */
  get written(): ChatAudience[] {
    return Object.keys(this.texts.value).map((key) => JSON.parse(key));
  }

  get unsent(): UnsentLine[] {
    return this.lines.all.filter((line) => !this.isInBox(line)).sort((a, b) => a.at - b.at);
  }

  /** The server's refusal of the line that is in the box, if there is one. */
  get refusal(): Problem | undefined {
    const line = this.lineInBox(this.audience);
    return line?.id === this.offered.value && this.suitsBox(line) ? line.problem : undefined;
  }

  isOpen(audience: ChatAudience): boolean {
    return keyOf(audience) === keyOf(this.audience);
  }

  /** False once a change of role has taken the tab, or whispering, from this seat. */
  canOpen({ tab, whisper }: ChatAudience): boolean {
    const isWritable = this.table.view.value.tabs.some(({ key, writable }) => key === tab && writable);
    return isWritable && (this.table.plays || !whisper.length);
  }

  isRetired({ tab }: ChatAudience): boolean {
    // A draft from release 0.1.0 is offered before the first view has come.
    return !!this.table.view.value?.tabs.some(({ key, retired }) => key === tab && retired);
  }

  /** A retired tab has no chat box, so its drafts join the unsent lines, which every tab lists. */
  setAsideRetired(): void {
    for (const audience of this.written.filter((each) => this.isRetired(each))) this.displace(audience, "");
  }

  choose(change: Partial<ComposerSettings>): void {
    this.settings.value = { ...this.settings.value, ...change };
    keep(`draft.${this.name}`, this.settings.value, "sessionStorage");
    // A new browser tab starts as the last one was left.
    keep(`draft.${this.name}`, this.settings.value);
  }

  /** Moves a public draft into the whisper, because someone who types first and then picks names means that text. */
  whisperTo(whisper: string[]): void {
    const { audience, text } = this;
    batch(() => {
      this.choose({ whisper });
      if (!text || audience.whisper.length || this.isOpen(audience)) return;
      this.store(audience, "");
      this.replace(text);
    });
  }

  write(text: string): void {
    this.store(this.audience, text);
  }

  /** Puts `text` in the box, and sets aside what was there. */
  replace(text: string): void {
    this.displace(this.audience, text);
  }

  /** Returns a refused line to its writer. The box keeps its audience and voice, because the writer may be typing. */
  refuse(command: Command, problem: Problem, nonce: string | undefined): void {
    const line = { ...unsentLine(audienceOf(command), String(command.text), voiceOf(command), nonce), problem };
    if (this.suitsBox(line)) this.offer(line);
    else this.setAside(line);
  }

  /** Two tabs may send one line, and only the first be refused. It must not then be offered for a second roll. */
  observe(bodies: Iterable<EventBody>): void {
    for (const { draw } of bodies) {
      const line = draw && this.lines.all.find(({ id }) => id === draw.nonce);
      if (line && this.isInBox(line)) this.store(line, "");
      else if (line) this.discard(line);
    }
  }

  /** Opens the line's audience and voice, with the line in the box. */
  putBack(line: UnsentLine): void {
    batch(() => {
      this.choose(line.tab === "gm" ? { tab: line.tab } : { tab: line.tab, whisper: line.whisper });
      this.replace(line.text);
      if (this.table.voice.canChange) this.choose({ voice: line.voice });
      this.putInBox({ ...line, ...this.audience });
    });
  }

  discard({ id }: UnsentLine): void {
    this.lines.set(id, undefined);
  }

  private isInBox(line: UnsentLine): boolean {
    return !!line.boxed && this.textFor(line) === line.text;
  }

  private lineInBox(audience: ChatAudience): UnsentLine | undefined {
    return this.lines.all.find((line) => keyOf(line) === keyOf(audience) && this.isInBox(line));
  }

  private suitsBox(line: UnsentLine): boolean {
    return this.isOpen(line) && line.voice === this.table.voice.current;
  }

  private offer(line: UnsentLine): void {
    const there = this.textFor(line);
    const hasRoom = !there || (there === line.text && (this.lineInBox(line) ?? line).id === line.id);
    if (hasRoom && !this.isRetired(line)) this.putInBox(line);
    else this.setAside(line);
  }

  private putInBox(line: UnsentLine): void {
    this.store(line, line.text);
    this.lines.set(line.id, { ...line, boxed: true });
    this.offered.value = line.id;
  }

  private displace(audience: ChatAudience, text: string): void {
    const there = this.textFor(audience);
    const isWorthKeeping = there.trim() && there !== text;
    const voice = this.table.voice.inTab(audience.tab);
    const line = this.lineInBox(audience) ?? (isWorthKeeping && unsentLine(audience, there, voice));
    this.store(audience, text);
    if (line) this.setAside(line);
  }

  private setAside(line: UnsentLine): void {
    this.lines.set(line.id, { ...line, boxed: false });
  }

  private textFor(audience: ChatAudience): string {
    return this.texts.value[keyOf(audience)] ?? "";
  }

  private store(audience: ChatAudience, text: string): void {
    const edited = this.lineInBox(audience);
    if (edited) this.discard(edited);
    const { [keyOf(audience)]: _, ...others } = this.texts.value;
    this.texts.value = text ? { ...others, [keyOf(audience)]: text } : others;
  }
}
