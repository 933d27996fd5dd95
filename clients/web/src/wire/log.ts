// The log's own shapes, as docs/log-format.md gives them.
import type { Command, Line, Outcome } from "./display";

export interface Entry {
  seq: number;
  at: string;
  audience: "all" | "limited";
  prev: string;
  digest: string;
  hash: string;
  salt?: string;
  body?: string;
}

export interface Commit {
  seat: string;
  hash: string;
}

export interface Share {
  seat: string;
  share: string;
}

export interface Draw {
  seed: string;
  nonce: string;
  shares: Share[];
  dice: [sides: number, face: number][];
}

export interface Lock {
  seat: string;
  commitment: string;
  witnesses: Commit[];
  intent: string;
}

export interface Unlock {
  seq: number;
  missed?: string[];
  abandoned?: boolean;
}

export interface Reveal {
  seq: number;
  salt: string;
  body: string;
}

/** The fields that the log gives a meaning to, whatever the event. */
export interface Body {
  type: string;
  by?: string;
  to?: { seats?: string[]; gm?: boolean };
  command?: Command;
  seq?: number;
  rules?: number;
  game_rules?: number;
  commit?: Commit;
  draw?: Draw;
  reveal?: Reveal;
  erase?: number[];
  pledges?: Commit[];
  withdrawal_hash?: string;
  withdrawal?: string;
  lock?: Lock;
  intent?: { salt: string; text: string };
  unlock?: Unlock;
  shares?: Share[];
  terms?: unknown;
  outcome?: Outcome | null;
}

/** What the public log has promised so far: all that is needed to check the next entry. */
export interface Standing {
  seq: number;
  hash: string;
  commitments: Record<string, string>;
  pledges: Record<string, string>;
  lock: Lock | null;
  lock_seq: number | null;
  withdrawals: Record<string, string>;
}

export interface Checkpoint {
  seq: number;
  hash: string;
  signature: string;
  generation?: number;
  generation_signature?: string;
}

export interface Receipt {
  table: string;
  key: string;
  checkpoint: Checkpoint;
}

export interface LogPage {
  anchor: Standing;
  entries: Entry[];
  lines: Line[];
  /** The `after` of the next page, or null at the end of the log. A page of long entries ends early. */
  next: number | null;
}
