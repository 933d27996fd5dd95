// A cache of a recording's chunks. When it is full, the chunks farthest from the reader are dropped.
import { signal } from "@preact/signals";
import type { Chunk, Recording } from "../recording/recording";

const LENGTH = 100;
const MOST_CACHED = 60;

/** The index of the chunk that holds an entry. */
export const chunkOf = (seq: number) => Math.floor((seq - 1) / LENGTH);

export class ChunkCache {
  private readonly cached = signal(new Map<number, Chunk>());
  private readonly loading = new Map<number, Promise<Chunk>>();

  constructor(private readonly recording: Recording) {}

  get(index: number): Chunk | undefined {
    return this.cached.value.get(index);
  }

  async load(index: number): Promise<Chunk> {
    return this.cached.peek().get(index) ?? this.loading.get(index) ?? this.fetch(index);
  }

  /** Fetches again the cached chunks that hold these entries. */
  async refresh(seqs: number[]): Promise<void> {
    await Promise.allSettled(this.loading.values());
    const stale = [...new Set(seqs.map(chunkOf))].filter((index) => this.cached.peek().has(index));
    await Promise.all(stale.map((index) => this.fetch(index)));
  }

  private fetch(index: number): Promise<Chunk> {
    const loading = this.recording
      .chunk(index * LENGTH, (index + 1) * LENGTH)
      .then((chunk) => {
        const all = [...new Map(this.cached.peek()).set(index, chunk)];
        all.sort(([a], [b]) => Math.abs(a - index) - Math.abs(b - index));
        this.cached.value = new Map(all.slice(0, MOST_CACHED));
        return chunk;
      })
      .finally(() => this.loading.delete(index));
    this.loading.set(index, loading);
    return loading;
  }
}
