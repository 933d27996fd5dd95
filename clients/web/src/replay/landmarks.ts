// The checks, rolls and challenges that the timeline marks.
import { type ReadonlySignal, signal } from "@preact/signals";
import type { Recording, Span } from "../recording/recording";
import type { Line } from "../wire/types";

const BLOCK = 1000;
/** In a longer span the marks would run together, so only those near the reader are fetched. */
const ALL_UP_TO = 10_000;

const blockOf = (seq: number) => Math.floor((seq - 1) / BLOCK);

export class Landmarks {
  /** The landmarks found so far, in order. The timeline draws them without waiting for the rest. */
  readonly all = signal<Line[]>([]);
  /** Each check's first line, by its thread. */
  private readonly checks = new Map<number, Line>();
  private readonly others = new Map<number, Line>();
  private readonly blocks = new Map<number, Promise<void>>();
  private closed = false;

  constructor(
    private readonly recording: Recording,
    private readonly span: ReadonlySignal<Span>,
  ) {}

  async findAround(seq: number): Promise<void> {
    const { first, last } = this.span.peek();
    await this.cover(blockOf(seq));
    if (last - first >= ALL_UP_TO) return;
    for (let block = blockOf(first); block <= blockOf(last); block++) await this.cover(block);
  }

  async find({ first, last }: Span): Promise<void> {
    for (const kind of ["check", "roll", "dispute"]) {
      for (let after: number | null = first - 1; after !== null && !this.closed; ) {
        const { lines, next } = await this.recording.search({ kind }, after, last);
        for (const line of lines) if (line.seq >= this.span.peek().first) this.note(line);
        if (lines.length)
          this.all.value = [...this.checks.values(), ...this.others.values()].sort((a, b) => a.seq - b.seq);
        after = next;
      }
    }
  }

  /** The next landmark in `direction`, or else the span's end. Rolls that belong to a check are skipped. */
  async neighbour(seq: number, direction: 1 | -1): Promise<number> {
    const { first, last } = this.span.peek();
    const end = direction > 0 ? last : first;
    for (let block = blockOf(seq); (blockOf(end) - block) * direction >= 0; block += direction) {
      await this.cover(block);
      const stops = this.all
        .peek()
        .filter((line) => blockOf(line.seq) === block && (line.seq - seq) * direction > 0)
        .filter(({ kind, thread = 0 }) => kind !== "roll" || !this.checks.has(thread));
      const stop = stops.at(direction > 0 ? 0 : -1);
      if (stop) return stop.seq;
    }
    return end;
  }

  close(): void {
    this.closed = true;
  }

  private cover(block: number): Promise<void> {
    const { first, last } = this.span.peek();
    const covering =
      this.blocks.get(block) ??
      this.find({ first: Math.max(first, block * BLOCK + 1), last: Math.min(last, (block + 1) * BLOCK) }).catch(
        (error) => {
          this.blocks.delete(block);
          throw error;
        },
      );
    this.blocks.set(block, covering);
    return covering;
  }

  /** A check is marked once, where it is called, and a dispute where it is opened or ruled on. */
  private note(line: Line): void {
    const { kind, seq, thread = seq } = line;
    if (kind === "check") {
      if (seq < (this.checks.get(thread)?.seq ?? seq + 1)) this.checks.set(thread, line);
    } else if (kind === "roll" || line.changes?.length) this.others.set(seq, line);
  }
}
