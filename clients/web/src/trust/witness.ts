// A seat's part in other people's rolls: pledging a secret share, and giving it up for exactly one lock.
import type { WitnessFrame } from "../wire/frames";
import type { Body, Entry, Standing } from "../wire/log";
import type { Report } from "./findings";
import { commitmentTo, newSecret } from "./hashes";

/** A roll may cross a pledge on its way. After this long, the pledge was ignored. */
const PLEDGE_GRACE_MS = 5000;

/** The pledges or nonces made in this browser, by any of its tabs. */
export interface Ours {
  has(hash: string): boolean;
  add(hash: string): void;
}

/**
 * Shares live in memory alone, so no other tab can send one. A tab takes over its seat's pledge when it connects, and
 * after that pledges only while the seat has none: two tabs of one seat never outbid each other.
 */
export class Witness {
  private readonly shares = new Map<string, string>();
  private lockHash = "";
  private answered: { lockHash: string; frame: WitnessFrame & { op: "share" } } | null = null;
  /** When a pledge was sent, until the log shows one for this seat. */
  private offeredAt: number | null = null;
  /** From when every roll should ask this seat, until its player has been told that one did not. */
  private owedFrom: number | null = null;
  private takingOver = true;
  private resending = false;
  private toldOfStranger = false;

  constructor(
    private readonly seat: string,
    private readonly report: Report,
    private readonly ours: Ours,
    private readonly now: () => number,
  ) {}

  /** The socket is new, or this tab is the one in use again. */
  resume(): void {
    this.takingOver = this.resending = true;
    this.offeredAt = this.owedFrom = null;
  }

  /** Take in a checked public entry. `before` is the standing before it. */
  observe(before: Standing, entry: Entry, body: Body): void {
    if (body.lock) this.lockHash = entry.hash;
    const isUnlockedRoll = !before.lock && body.commit && before.commitments[body.commit.seat] && body.by;
    const roller = body.lock?.seat ?? (isUnlockedRoll ? body.by : undefined);
    if (roller && roller !== this.seat && !this.takingOver) this.checkAsked(entry.seq, before.pledges[this.seat]);
    if (body.unlock?.missed?.includes(this.seat)) {
      this.offeredAt = this.owedFrom = null;
      if (this.answered?.frame.lock === body.unlock.seq) this.report(entry.seq, "left_out");
    }
    const pledged = body.pledges?.find(({ seat }) => seat === this.seat)?.hash;
    if (pledged) [this.offeredAt, this.owedFrom] = [null, this.now()];
    // Whoever made this lock may have seen the share, if it was ever sent. It is never good for another.
    if (body.unlock) for (const { hash } of before.lock?.witnesses ?? []) this.shares.delete(hash);
  }

  /** What to send now. Ask only at the head of a chain that has no fault, so that a lock is known to extend it. */
  respond({ lock, lock_seq, pledges }: Standing): WitnessFrame | null {
    const resending = this.resending;
    this.resending = false;
    const asked = lock?.witnesses.find(({ seat }) => seat === this.seat)?.hash ?? "";
    const share = this.shares.get(asked);
    if (share && lock_seq !== null) {
      this.shares.delete(asked);
      this.takingOver = false;
      this.answered = { lockHash: this.lockHash, frame: { op: "share", lock: lock_seq, share, pledge: this.pledge() } };
      return this.answered.frame;
    }
    if (lock && this.answered?.lockHash === this.lockHash && this.answered.frame.lock === lock_seq) {
      return resending ? this.answered.frame : null;
    }
    const standing = pledges[this.seat];
    const takingOver = this.takingOver;
    this.takingOver = false;
    this.owedFrom ??= this.now() + (standing && this.shares.has(standing) ? 0 : PLEDGE_GRACE_MS);
    if (standing && (this.shares.has(standing) || !takingOver)) return null;
    if (this.offeredAt !== null && this.now() - this.offeredAt < PLEDGE_GRACE_MS) return null;
    this.offeredAt = this.now();
    return { op: "pledge", hash: this.pledge() };
  }

  private checkAsked(seq: number, pledge: string | undefined): void {
    if ((pledge && this.ours.has(pledge)) || this.owedFrom === null || this.now() < this.owedFrom) return;
    if (!pledge || this.offeredAt !== null) {
      this.owedFrom = null;
      this.report(seq, "pledge_missing");
    } else if (!this.toldOfStranger) {
      this.toldOfStranger = true;
      this.report(seq, "pledge_replaced");
    }
  }

  private pledge(): string {
    const share = newSecret();
    const hash = commitmentTo(share);
    this.shares.set(hash, share);
    this.ours.add(hash);
    return hash;
  }
}
