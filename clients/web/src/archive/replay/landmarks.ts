// The checks, rolls and challenges that the timeline marks.
import { signal } from "@preact/signals";
import type { Line } from "../../wire/display";
import type { Recording, Span } from "../recording/recording";

/** In a longer span, single rolls would run together on any screen. */
const ROLLS_UP_TO = 5000;

export class Landmarks {
  /** In order. */
  readonly all = signal<Line[]>([]);
  private readonly checks = new Set<number>();
  private closed = false;

  constructor(private readonly recording: Recording) {}

  /** They appear as they are found, so nothing waits for them. */
  async find({ first, last }: Span): Promise<void> {
    for (const kind of last - first < ROLLS_UP_TO ? ["check", "roll", "dispute"] : ["check", "dispute"]) {
      for (let after: number | null = first - 1; after !== null && !this.closed; ) {
        const { lines, next } = await this.recording.search({ kind }, after, last);
        const found = lines.filter((line) => line.seq >= first && this.stands(line));
        this.all.value = [...this.all.peek(), ...found].sort((a, b) => a.seq - b.seq);
        after = next;
      }
    }
  }

  close(): void {
    this.closed = true;
  }

  /** The rolls of a check are passed over. */
  beside(seq: number, direction: number): number | undefined {
    const stops = this.all.peek().filter((line) => line.kind !== "roll" || !this.checks.has(line.thread ?? 0));
    return (direction > 0 ? stops.find((line) => line.seq > seq) : stops.findLast((line) => line.seq < seq))?.seq;
  }

  /** A check is marked once, where it is called, and a dispute where it is opened or ruled on. */
  private stands({ kind, seq, thread = seq, changes }: Line): boolean {
    if (kind === "dispute") return !!changes?.length;
    if (kind !== "check") return true;
    return !this.checks.has(thread) && !!this.checks.add(thread);
  }
}
