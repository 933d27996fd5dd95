// A seat's part in other people's rolls: it pledges a secret share, and discloses it for exactly one lock.
import type { EventBody } from "../wire/derived";
import type { Entry, Standing, Unlock, WitnessFrame } from "../wire/types";
import type { Report } from "./findings";
import { commitmentTo, newSecret } from "./hashes";
import { type Doubt, doubtAbout, NO_DOUBT, type OwnHashes } from "./own-hashes";

/** A lock that stays open for this long after the share was sent is waiting for someone. */
export const PROMPT_MS = 500;
const SHARES_KEPT = 16;

/**
 * Shares are kept only in memory, so no other tab can send one. A tab takes over its seat's pledge when it connects.
 * Once another tab has displaced it, it only stands by, so that two tabs never compete.
 */
export class Witness {
  /** The secret shares by their pledges, until a lock spends them. */
  private readonly shares = new Map<string, string>();
  private withdrawal = newSecret();
  private lock: Entry | null = null;
  private answer: { lock: Entry | null; frame: WitnessFrame; wasHeard: boolean } | null = null;
  /** When a pledge was sent. Null once the log shows a pledge for this seat. */
  private offeredAt: number | null = null;
  /** The time from which every roll should ask this seat. Null once the player was told of a roll that did not. */
  private owedFrom: number | null = null;
  private isNewcomer = true;
  private isStandingBy = false;
  private isAway = false;
  private farewell: WitnessFrame | null = null;
  private wasRecorded = false;
  /** Whether the seat's latest pledge is another device's, and came after one of this tab's was recorded. */
  private isDisplaced = NO_DOUBT;
  private toldOfSibling = NO_DOUBT;
  /** Whether the latest lock lists a pledge for this seat that no tab of this browser can answer. */
  isLockedElsewhere = NO_DOUBT;

  /** `clock` counts the time that the connection has worked. `grace` is how long recording a pledge may take. */
  constructor(
    private readonly seat: string,
    private readonly report: Report,
    private readonly ours: OwnHashes,
    private readonly clock: () => number,
    private readonly grace: number,
  ) {}

  /** Forget every secret, so that no earlier pledge is ever answered. */
  startAfresh(): void {
    this.shares.clear();
    this.withdrawal = newSecret();
    this.answer = null;
    this.wasRecorded = false;
    this.isDisplaced = NO_DOUBT;
    this.connected();
  }

  /** Call on each connection: frames in flight may be lost, and a pledge may rightly have lapsed meanwhile. */
  connected(): void {
    this.offeredAt = this.owedFrom = null;
    this.isNewcomer = true;
    this.isStandingBy = false;
  }

  /** Withdraw, and witness nothing until `comeBack`. */
  leave(): void {
    if (this.isAway) return;
    this.isAway = true;
    this.farewell = this.shares.size ? { op: "withdraw", secret: this.withdrawal } : null;
    this.startAfresh();
  }

  /** Call when this tab is in use again, so that it takes over the seat's pledge. */
  comeBack(): void {
    this.isAway = false;
    this.farewell = null;
    this.connected();
  }

  /** Returns the withdrawal frame, once on each connection for as long as this tab is away. */
  goodbye(): WitnessFrame | null {
    if (!this.farewell || !this.isNewcomer) return null;
    this.isNewcomer = false;
    return this.farewell;
  }

  get awaitsPledge(): boolean {
    return this.offeredAt !== null;
  }

  /** Whether the open lock has been sent this tab's share. */
  hasAnswered({ lock }: Standing): boolean {
    return !!lock && !!this.answer && this.answer.lock?.hash === this.lock?.hash;
  }

  /** Call when the server answers a frame sent after the share, which proves that it received the share. */
  wasHeard(): void {
    if (this.answer) this.answer.wasHeard = true;
  }

  /** Take in a checked public entry. */
  observe(before: Standing, after: Standing, entry: Entry, body: EventBody): void {
    if (body.lock) this.isLockedElsewhere = body.lock.seat === this.seat ? NO_DOUBT : this.doubtAt(entry.seq, before);
    if (body.unlock) this.lockEnded(before, entry, body.unlock);
    else if ((rollerOf(before, body) ?? this.seat) !== this.seat) this.checkAsked(entry.seq, before);
    if (body.lock) this.lock = entry;
    if (body.pledges?.some(({ seat, hash }) => seat === this.seat && hash))
      this.pledgeRecorded(entry.seq, before, after);
  }

  /** The frame to send now. Call only at the head of a chain with no fault, so that a lock is known to extend it. */
  respond(standing: Standing): WitnessFrame | null {
    if (this.isAway) return null;
    const { isNewcomer } = this;
    this.isNewcomer = false;
    this.owedFrom ??= this.clock() + (this.standsIn(standing) ? 0 : this.grace);
    if (this.answer && this.hasAnswered(standing)) return isNewcomer ? this.answer.frame : null;
    const asked = standing.lock?.witnesses.find(({ seat }) => seat === this.seat)?.hash ?? "";
    const share = this.shares.get(asked);
    if (share && standing.lock_seq !== null) {
      this.shares.delete(asked);
      this.ours.add(`${asked} given for ${standing.lock_seq}`);
      this.ours.add(`${asked} given`);
      const frame: WitnessFrame = { op: "share", lock: standing.lock_seq, share, pledge: this.newPledge() };
      this.answer = { lock: this.lock, frame, wasHeard: false };
      return frame;
    }
    return this.standsIn(standing) ? null : this.offer(standing, isNewcomer);
  }

  private standsIn({ pledges }: Standing): boolean {
    return this.shares.has(pledges[this.seat] ?? "");
  }

  private doubtAt(lock: number, { pledges }: Standing): Doubt {
    const pledge = pledges[this.seat];
    if (!pledge || this.shares.has(pledge)) return NO_DOUBT;
    // The host knows a share once it is given, so its pledge is this browser's for that one lock alone.
    return doubtAbout(this.ours.has(`${pledge} given`) ? `${pledge} given for ${lock}` : pledge, this.ours);
  }

  private offer({ pledges }: Standing, isNewcomer: boolean): WitnessFrame | null {
    if (this.offeredAt !== null && this.clock() - this.offeredAt < this.grace) return null;
    const takesOver = isNewcomer || !pledges[this.seat];
    if (takesOver) this.offeredAt = this.clock();
    else if (this.isStandingBy) return null;
    else this.isStandingBy = true;
    const op = takesOver ? "pledge" : "stand_by";
    return { op, hash: this.newPledge(), withdrawal_hash: commitmentTo(this.withdrawal) };
  }

  private newPledge(): string {
    const share = newSecret();
    const hash = commitmentTo(share);
    this.shares.set(hash, share);
    for (const old of [...this.shares.keys()].slice(0, -SHARES_KEPT)) this.shares.delete(old);
    this.ours.add(hash);
    return hash;
  }

  private pledgeRecorded(seq: number, before: Standing, after: Standing): void {
    this.offeredAt = null;
    if (!this.isNewcomer && !this.isAway) this.owedFrom = this.clock();
    const isOthers = doubtAbout(after.pledges[this.seat] ?? "", this.ours);
    this.isDisplaced = this.wasRecorded ? isOthers : NO_DOUBT;
    // Another tab's pledge may not be known yet when it is recorded, but it is by the time that it is replaced.
    if (!isOthers() || this.ours.has(before.pledges[this.seat] ?? "")) this.toldOfSibling = NO_DOUBT;
    if (!this.standsIn(after)) return;
    this.wasRecorded = true;
    this.isStandingBy = false;
    const recorded = after.withdrawals[this.seat];
    if (recorded && recorded !== commitmentTo(this.withdrawal)) this.report(seq, "pledge_altered");
  }

  private lockEnded(before: Standing, entry: Entry, { missed }: Unlock): void {
    // Whoever made this lock may have seen the share, if it was ever sent. It is never good for another.
    for (const { hash } of before.lock?.witnesses ?? []) this.shares.delete(hash);
    if (!missed?.includes(this.seat)) return;
    this.offeredAt = this.owedFrom = null;
    // A share that was stuck on a stalled link is nobody's fault, unless the log shows that the server hardly waited.
    const isHasty = Date.parse(entry.at) - Date.parse(this.lock?.at ?? "") < PROMPT_MS;
    if (this.hasAnswered(before) && (this.answer?.wasHeard || isHasty)) this.report(entry.seq, "left_out");
  }

  private checkAsked(seq: number, before: Standing): void {
    const hasPledge = !!before.pledges[this.seat];
    if (hasPledge && !this.isLockedElsewhere()) return;
    const isOwed = this.owedFrom !== null && this.clock() >= this.owedFrom;
    if (isOwed && (!hasPledge || this.offeredAt !== null)) {
      this.owedFrom = null;
      this.report(seq, "pledge_missing");
    } else if ((isOwed || this.isDisplaced()) && !this.toldOfSibling()) {
      // Report it even if the connection was down: a host can cut it, and pose as another device meanwhile.
      this.toldOfSibling = hasPledge ? this.isLockedElsewhere : this.isDisplaced;
      this.report(seq, "pledge_replaced", {}, this.toldOfSibling);
    }
  }
}

/** The seat whose roll this entry locks or, with no lock, makes. A roll is recognised by its new commitment. */
function rollerOf({ commitments }: Standing, { lock, commit, by }: EventBody): string | undefined {
  return lock?.seat ?? (by && commit?.seat === by && commitments[by] ? by : undefined);
}
