import type { Entry } from "../wire/types";
import { hashOf } from "./hashes";

export interface LogPosition {
  seq: number;
  hash: string;
}

/** Whether an unbroken chain of hashes leads from `from` to `to`. `fetch` returns the entries after a `seq`. */
export async function leadsTo(
  table: string,
  from: LogPosition,
  to: LogPosition,
  fetch: (after: number, most: number) => Promise<Entry[]>,
): Promise<boolean> {
  let { seq, hash } = from;
  while (seq < to.seq) {
    const entries = await fetch(seq, to.seq - seq);
    if (!entries.length) return false;
    for (const entry of entries.slice(0, to.seq - seq)) {
      if (entry.seq !== seq + 1 || entry.prev !== hash || entry.hash !== hashOf(table, entry)) return false;
      ({ seq, hash } = entry);
    }
  }
  return seq === to.seq && hash === to.hash;
}
