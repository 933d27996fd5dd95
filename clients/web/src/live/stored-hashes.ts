// Shares a seat's pledges or nonces between the tabs of a browser.
import { signal } from "@preact/signals";
import { keep, onStored, recall } from "../device/storage";
import type { OwnHashes } from "../trust/own-hashes";

/** A tab that opens later needs only the latest. */
const MOST_STORED = 60;

export class StoredHashes implements OwnHashes {
  /** Nothing is dropped from here, so a tab that wakes after many rolls still knows which were this browser's. */
  private readonly known = new Set<string>();
  private readonly arrivals = signal(0);

  constructor(private readonly key: string) {
    // Two tabs that store at once overwrite each other, so each value is taken from its own event.
    onStored<string[]>(key, (hashes) => {
      this.learn(hashes);
      this.arrivals.value++;
    });
  }

  /** Whatever reads this is computed again when another tab stores more. */
  has(hash: string): boolean {
    if (this.known.has(hash)) return true;
    this.arrivals.value;
    this.learn(recall(this.key));
    return this.known.has(hash);
  }

  add(hash: string): void {
    const stored = recall<string[]>(this.key) ?? [];
    this.known.add(hash);
    keep(this.key, [...stored, hash].slice(-MOST_STORED));
  }

  private learn(hashes: string[] = []): void {
    for (const hash of hashes) this.known.add(hash);
  }
}
