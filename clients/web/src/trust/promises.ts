// Whether an entry keeps what the log has promised: commitments, pledges and the open lock.
import type { EventBody } from "../wire/derived";
import type { Draw, Entry, Lock, Share, Standing, Unlock } from "../wire/types";
import { diceFault, openedIntent, same, sharesFit } from "./draws";
import { type Finding, finding, type Report } from "./findings";
import { commitmentTo, isSecret } from "./hashes";
import { witnessesFor } from "./standing";

export interface Witnessing {
  /** The seats whose shares are in the dice. */
  witnesses: string[];
  /** The seats that were asked, and whose shares are not. */
  missed: string[];
  /** One of the shares had been disclosed before. */
  stale: boolean;
}

export class Promises {
  private readonly spent = new Set<string>();
  private lockIsStale = false;

  constructor(private readonly add: (found: Finding) => void) {}

  private readonly report: Report = (seq, code, values) => this.add(finding(seq, code, values));

  /** `standing` is from before `entry`. Returns the witnesses of an open roll, or of a secret roll's notice. */
  check(standing: Standing, entry: Entry, body: EventBody, isNotice: boolean): Witnessing | null {
    if (body.draw) this.checkDraw(standing, entry.seq, body, body.draw);
    if (entry.audience !== "all") return null;
    let witnessing: Witnessing | null = null;
    if (body.draw || isNotice) {
      const shares = body.draw?.shares ?? body.shares ?? [];
      this.checkWitnesses(standing, entry.seq, body.by ?? "", shares, body.unlock);
      const stale = !!standing.lock && this.lockIsStale;
      witnessing = { witnesses: shares.map(({ seat }) => seat), missed: body.unlock?.missed ?? [], stale };
    } else if (body.unlock) {
      const { seq, abandoned } = body.unlock;
      if (seq !== standing.lock_seq) this.report(entry.seq, "wrong_unlock");
      else this.report(seq, abandoned ? "lock_abandoned" : "lock_broken", { by: entry.seq });
    }
    for (const { seat, hash } of body.pledges ?? []) {
      if (hash === "" && body.withdrawal != null) this.checkWithdrawal(standing, entry.seq, seat, body.withdrawal);
    }
    if (body.lock) this.checkLock(standing, entry.seq, body.lock);
    return witnessing;
  }

  private checkDraw({ commitments, lock }: Standing, seq: number, body: EventBody, draw: Draw): void {
    let fault = diceFault(seq, draw);
    if (isSecret(draw.seed)) {
      const commitment = commitmentTo(draw.seed);
      if (commitment !== commitments[body.by ?? ""]) fault = finding(seq, "wrong_seed");
      else if (!this.spend(commitment)) fault = finding(seq, "seed_reused");
    }
    if (fault) this.add(fault);
    if (lock && lock.seat === body.by && openedIntent(body) !== lock.intent) this.report(seq, "wrong_intent");
  }

  private checkWitnesses(standing: Standing, seq: number, roller: string, shares: Share[], unlock?: Unlock): void {
    const { lock, lock_seq, commitments } = standing;
    if (!lock) {
      if (unlock) this.report(seq, "wrong_unlock");
      else if (shares.length || witnessesFor(standing, roller).length) this.report(seq, "lock_missing");
    } else if (
      !unlock ||
      unlock.abandoned ||
      unlock.seq !== lock_seq ||
      roller !== lock.seat ||
      lock.commitment !== commitments[lock.seat]
    ) {
      this.report(lock_seq ?? seq, "lock_broken", { by: seq });
    } else if (!sharesFit(lock, shares, unlock.missed ?? [])) {
      this.report(seq, "wrong_shares");
    }
  }

  private checkWithdrawal({ withdrawals, lock }: Standing, seq: number, seat: string, secret: string): void {
    if (!isSecret(secret) || commitmentTo(secret) !== withdrawals[seat]) this.report(seq, "wrong_withdrawal");
    // A host that delayed a withdrawal until the shares were in would have two results to choose from.
    else if (lock) this.report(seq, "late_withdrawal");
    else if (!this.spend(seat + secret)) this.report(seq, "withdrawal_reused");
  }

  private checkLock(standing: Standing, seq: number, lock: Lock): void {
    const listsAll = lock.witnesses.length > 0 && same(lock.witnesses, witnessesFor(standing, lock.seat));
    if (standing.lock_seq !== null) this.report(standing.lock_seq, "lock_broken", { by: seq });
    else if (!listsAll || lock.commitment !== standing.commitments[lock.seat]) this.report(seq, "wrong_lock");
    // A lock spends its pledges, since a share may have been sent even if the roll names it as missed.
    this.lockIsStale = lock.witnesses.map(({ seat, hash }) => this.spend(seat + hash)).includes(false);
    if (this.lockIsStale) this.report(seq, "share_reused");
  }

  /** Marks a commitment as used. Returns false if it was used before. */
  private spend(commitment: string): boolean {
    const fresh = !this.spent.has(commitment);
    this.spent.add(commitment);
    return fresh;
  }
}
