// Stores the server's latest signed checkpoint, and the receipts for histories that a restore rolled back.
import { signal } from "@preact/signals";
import { keep, recall } from "../device/storage";
import type { Receipt } from "../wire/types";

export class Receipts {
  /** Evidence: each proves that the server once showed a history that it no longer has. */
  readonly old = signal<Receipt[]>([]);
  private readonly latest = signal<Receipt | undefined>(undefined);
  private readonly key: string;

  constructor(table: string) {
    this.key = `receipt.${table}`;
    this.latest.value = recall(this.key);
    this.old.value = this.storedOld();
  }

  get held(): Receipt | undefined {
    return this.latest.value;
  }

  keep(receipt: Receipt): void {
    this.latest.value = receipt;
    const { seq, generation = 0 } = receipt.checkpoint;
    const stored = recall<Receipt>(this.key)?.checkpoint;
    // Another tab may be ahead of this one.
    if (!stored || (generation - (stored.generation ?? 0) || seq - stored.seq) >= 0) keep(this.key, receipt);
  }

  putAside(): void {
    const { held } = this;
    if (!held) return;
    const others = this.storedOld().filter(({ checkpoint }) => checkpoint.hash !== held.checkpoint.hash);
    this.old.value = [...others, held];
    keep(`old-${this.key}`, this.old.value);
    keep(this.key, undefined);
    this.latest.value = undefined;
  }

  private storedOld(): Receipt[] {
    return recall(`old-${this.key}`) ?? [];
  }
}
