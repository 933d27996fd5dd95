import type { EventBody } from "../wire/derived";
import type { Commit, Entry, Standing } from "../wire/types";

export const START: Standing = {
  seq: 0,
  hash: "0".repeat(64),
  commitments: {},
  pledges: {},
  lock: null,
  lock_seq: null,
  withdrawals: {},
};

/** Applies `entry` without checking it. Only public bodies change the standing, so all readers get the same one. */
export function standingAfter(standing: Standing, entry: Entry, body: EventBody | null): Standing {
  let { commitments, pledges, lock, lock_seq, withdrawals } = standing;
  if (body && entry.audience === "all") {
    if (body.draw) commitments = changed(commitments, [{ seat: body.by ?? "", hash: "" }]);
    if (body.commit) commitments = changed(commitments, [body.commit]);
    if (body.unlock && lock) {
      // A seat that pledged anew while the lock was open keeps the new pledge.
      const spent = lock.witnesses.filter(({ seat, hash }) => pledges[seat] === hash);
      pledges = changed(
        pledges,
        spent.map(({ seat }) => ({ seat, hash: "" })),
      );
      lock = lock_seq = null;
    }
    if (body.pledges) pledges = changed(pledges, body.pledges);
    if (pledges !== standing.pledges) withdrawals = withdrawalsAfter(withdrawals, body, pledges);
    if (body.lock) [lock, lock_seq] = [body.lock, entry.seq];
  }
  return { seq: entry.seq, hash: entry.hash, commitments, pledges, lock, lock_seq, withdrawals };
}

/** The pledges that a roll by this seat must lock, in the order of their seats. */
export function witnessesFor(standing: Standing, roller: string): Commit[] {
  return Object.entries(standing.pledges)
    .filter(([seat]) => seat !== roller)
    .map(([seat, hash]) => ({ seat, hash }))
    .sort((a, b) => (a.seat < b.seat ? -1 : 1));
}

/** A pledge that a roll renews keeps its withdrawal hash. Any other new pledge brings its own, or has none. */
function withdrawalsAfter(withdrawals: Record<string, string>, body: EventBody, pledges: Record<string, string>) {
  const fresh = body.unlock ? [] : (body.pledges ?? []).map(({ seat }) => ({ seat, hash: body.withdrawal_hash ?? "" }));
  return Object.fromEntries(Object.entries(changed(withdrawals, fresh)).filter(([seat]) => pledges[seat]));
}

/** Applies changes to the hashes by seat. An empty hash removes the seat's. */
function changed(hashes: Record<string, string>, changes: Commit[]): Record<string, string> {
  const all = { ...hashes, ...Object.fromEntries(changes.map(({ seat, hash }) => [seat, hash])) };
  return Object.fromEntries(Object.entries(all).filter(([, hash]) => hash));
}
