// Keeps the server's latest signed checkpoint, and holds the server to it on every return.
import { signal } from "@preact/signals";
import { keep, recall } from "../device/remembered";
import type { Code, Report } from "../trust/findings";
import { leadsTo, type Place } from "../trust/receipts";
import type { TableApi } from "../wire/api";
import type { LogPage, Receipt } from "../wire/log";

export class Receipts {
  readonly held = signal<Receipt | undefined>(undefined);
  /** The receipt held is not of this history. It is evidence, so no newer one replaces it. */
  readonly disputed = signal(false);
  private readonly key: string;
  /** The receipt held, until it is found in this history. */
  private unmatched: Receipt | undefined;
  private offered: Receipt | undefined;

  constructor(
    private readonly api: TableApi,
    private readonly report: Report,
  ) {
    this.key = `receipt.${api.table}`;
    this.held.value = recall(this.key);
  }

  /** The log is being loaded from a new anchor. */
  expect(): void {
    this.unmatched = this.held.value;
    this.offered = undefined;
  }

  compare(key: string, head: number, anchor: Place): void {
    if (!this.unmatched) return;
    const { checkpoint } = this.unmatched;
    if (this.unmatched.key !== key) this.settle("key_changed");
    else if (checkpoint.seq > head) this.settle("cut_short");
    else if (checkpoint.seq <= anchor.seq) {
      const fetch = async (after: number, most: number) =>
        (await this.api.json<LogPage>(`/log?after=${after}&limit=${Math.min(most, 1000)}`)).entries;
      leadsTo(this.api.table, checkpoint, anchor, fetch).then(
        (holds) => this.settle(holds ? null : "rewritten"),
        // The receipt is kept, and the next connection tries again.
        () => {},
      );
    }
  }

  passing({ seq, hash }: Place): void {
    if (seq === this.unmatched?.checkpoint.seq)
      this.settle(hash === this.unmatched.checkpoint.hash ? null : "rewritten");
  }

  /** A newer receipt, already checked against the chain. */
  offer(receipt: Receipt): void {
    this.offered = receipt;
    if (this.unmatched || this.disputed.value) return;
    this.held.value = receipt;
    // Another tab may be ahead of this one.
    if ((recall<Receipt>(this.key)?.checkpoint.seq ?? 0) <= receipt.checkpoint.seq) keep(this.key, receipt);
  }

  /** The player has saved the receipt, and takes the server's history from the next visit on. */
  release(): void {
    keep(this.key, undefined);
  }

  private settle(fault: Code | null): void {
    if (!this.unmatched) return;
    if (fault) this.report(this.unmatched.checkpoint.seq, fault);
    this.disputed.value = !!fault;
    this.unmatched = undefined;
    if (this.offered) this.offer(this.offered);
  }
}
