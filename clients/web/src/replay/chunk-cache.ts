// The stretches of a recording that are at hand. Only those near the reader are kept.
import { signal } from "@preact/signals";
import type { Playable, Recording } from "../recording/recording";

const LENGTH = 100;
const MOST_HELD = 60;

/** Which stretch an entry is in. */
export const stretchOf = (seq: number) => Math.floor((seq - 1) / LENGTH);

export class Reel {
  private readonly held = signal(new Map<number, Playable>());
  private readonly coming = new Map<number, Promise<Playable>>();

  constructor(private readonly recording: Recording) {}

  get(index: number): Playable | undefined {
    return this.held.value.get(index);
  }

  async load(index: number): Promise<Playable> {
    return this.held.peek().get(index) ?? this.coming.get(index) ?? this.fetch(index);
  }

  /** Fetches anew the stretches that hold these entries, if they are at hand. */
  async refresh(seqs: number[]): Promise<void> {
    await Promise.allSettled(this.coming.values());
    const stale = [...new Set(seqs.map(stretchOf))].filter((index) => this.held.peek().has(index));
    await Promise.all(stale.map((index) => this.fetch(index)));
  }

  private fetch(index: number): Promise<Playable> {
    const coming = this.recording
      .stretch(index * LENGTH, (index + 1) * LENGTH)
      .then((stretch) => {
        const all = [...new Map(this.held.peek()).set(index, stretch)];
        all.sort(([a], [b]) => Math.abs(a - index) - Math.abs(b - index));
        this.held.value = new Map(all.slice(0, MOST_HELD));
        return stretch;
      })
      .finally(() => this.coming.delete(index));
    this.coming.set(index, coming);
    return coming;
  }
}
