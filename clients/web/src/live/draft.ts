import { computed, signal } from "@preact/signals";
import { keep, recall } from "../device/remembered";
import type { Command } from "../wire/display";
import type { Problem } from "../wire/frames";

export interface Writing {
  text: string;
  tab: string;
  /** A character's id, "self" or "narration". Unset, a player speaks as their character. */
  voice?: string;
  /** The seats that it is whispered to. */
  whisper: string[];
}

const BLANK: Writing = { text: "", tab: "main", whisper: [] };

/** What is in the chat box. Whom it is for is kept with it, so a whisper is still a whisper after a reload. */
export class Draft {
  readonly writing = signal(BLANK);
  readonly tab = computed(() => this.writing.value.tab);
  /** `aside` is the refused command, if the box was in use again by the time that the answer came. */
  readonly refusal = signal<{ problem: Problem; aside?: Command } | null>(null);

  constructor(private readonly key: string) {
    this.writing.value = { ...BLANK, ...recall<Writing>(key) };
  }

  set(change: Partial<Writing>): void {
    this.writing.value = { ...this.writing.value, ...change };
    keep(this.key, this.writing.value);
  }

  refuse(command: Command, problem: Problem): void {
    const inUse = !!this.writing.value.text;
    if (!inUse) this.restore(command);
    this.refusal.value = inUse ? { problem, aside: command } : { problem };
  }

  /** Puts the refused line back in the box, and sets aside what was there. */
  swap(): void {
    const { problem, aside } = this.refusal.value ?? {};
    if (!problem || !aside) return;
    const { text, tab, whisper } = this.writing.value;
    this.restore(aside);
    this.refusal.value = text ? { problem, aside: { type: "say", text, tab, whisper } } : { problem };
  }

  private restore({ text, tab, whisper = [] }: Command): void {
    this.set({ text, tab, whisper } as Writing);
  }
}
