// Whom a seat speaks as. This decides whose sheet a line uses, so only the seat's own actions change it.
import type { EventBody } from "../wire/derived";
import type { Character } from "../wire/types";
import { voiceOf } from "./drafts";
import type { LiveTable } from "./table";

export class Voice {
  private started = false;

  constructor(private readonly table: LiveTable) {}

  get characters(): Character[] {
    const { view, seat, isGm } = this.table;
    return Object.values(view.value.characters).flatMap(({ character, editable }) =>
      editable && (character.owner ? character.owner === seat : isGm) ? [character] : [],
    );
  }

  /** Spectators, and everyone in the out-of-character tab, speak as themselves. */
  get canChange(): boolean {
    return this.canChangeIn(this.table.drafts.tab.value);
  }

  /** A character's id, "self" or "narration". */
  get current(): string {
    return this.inTab(this.table.drafts.tab.value);
  }

  inTab(tab: string): string {
    return this.canChangeIn(tab) ? (this.table.drafts.settings.value.voice ?? this.usual) : "self";
  }

  get character(): Character | undefined {
    return this.characters.find(({ id }) => id === this.current);
  }

  /** The chosen expression of the character, while it still has that portrait. Empty for the usual one. */
  get expression(): string {
    const chosen = this.table.drafts.settings.value.expressions?.[this.current] ?? "";
    return Object.hasOwn(this.character?.portraits ?? {}, chosen) ? chosen : "";
  }

  /** Whether someone else took the chosen voice away. There is no fallback: the player must pick another. */
  get isLost(): boolean {
    return !this.isOwn(this.current);
  }

  /** Call once the log is loaded. A browser that is new to the seat picks its default voice here. */
  start(): void {
    if (this.started) return;
    this.started = true;
    const { drafts } = this.table;
    const { voice = this.usual, known = this.characters.map(({ id }) => id) } = drafts.settings.value;
    drafts.choose({ voice, known });
  }

  /** Switches to a character that the player has just made, and away from one that they have given up. */
  observe(bodies: Iterable<EventBody>): void {
    const { drafts, seat } = this.table;
    for (const { type, by, character } of bodies as Iterable<EventBody & { character?: Character | string }>) {
      if (by !== seat || !character) continue;
      if (type === "table.character_created") this.follow(character as Character);
      else if (this.started && character === drafts.settings.value.voice && !this.isOwn(character))
        drafts.choose({ voice: "self" });
    }
  }

  /** Switches only once for each character, because its entry arrives again whenever the log is loaded. */
  private follow({ id, owner }: Character): void {
    const { drafts, seat, isGm } = this.table;
    const { known } = drafts.settings.value;
    if (known && !known.includes(id) && !isGm && owner === seat && this.isOwn(id))
      drafts.choose({ voice: id, known: [...known, id] });
  }

  /** The character that a player last spoke as, or else their first. */
  private get usual(): string {
    const own = this.table.isGm ? [] : this.characters.map(({ id }) => id);
    const used = this.table.log.value.typed.map(({ command }) => voiceOf(command));
    return used.findLast((voice) => own.includes(voice)) ?? own[0] ?? "self";
  }

  private canChangeIn(tab: string): boolean {
    return this.table.plays && tab !== "chatter";
  }

  private isOwn(voice: string): boolean {
    return (
      voice === "self" || (voice === "narration" ? this.table.isGm : this.characters.some(({ id }) => id === voice))
    );
  }
}
