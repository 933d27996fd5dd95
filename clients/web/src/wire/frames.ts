// The websocket's frames, as docs/protocol.md gives them.
import type { Command, Forecast, Line, Role, Text } from "./display";
import type { Checkpoint, Entry, Receipt, Standing } from "./log";
import type { Game, Patch, View } from "./view";

export interface Problem {
  code: string;
  text: Text;
  retry?: boolean;
  /** The refused line can be sent as it is, with `speech: true`. */
  speech?: boolean;
  /** The field of the command that is at fault. */
  field?: string;
}

/** What a command would do. */
export interface Preview {
  /** Its readers, if not everyone. */
  to?: { seats?: string[]; gm?: boolean } | null;
  draws?: boolean;
  /** Empty if it draws. */
  lines?: Line[];
  /** The last entry that it took into account. */
  seen: number;
}

export interface Welcome {
  op: "welcome";
  table: string;
  key: string;
  seat: string;
  role: Role;
  head: number;
  anchor: Omit<Standing, "withdrawals">;
  withdrawals?: Standing["withdrawals"];
  generation?: number;
  game: Game;
  view: View;
  online?: string[];
  spectators?: number;
  read_only?: boolean;
}

export type ServerFrame =
  | Welcome
  | { op: "entries"; entries: Entry[]; lines?: Line[]; view?: Patch }
  | { op: "ack"; id: string; seq: number }
  | ({ op: "refused"; id?: string } & Problem)
  | { op: "forecast"; id: string; forecasts?: Forecast[] }
  | ({ op: "preview"; id: string } & Preview)
  | { op: "checkpoint"; checkpoint: Checkpoint }
  | { op: "typing"; seat: string }
  | { op: "presence"; online?: string[]; spectators?: number }
  | { op: "pong" }
  | ({ op: "closing" } & Problem);

export type WitnessFrame =
  | { op: "pledge" | "stand_by"; hash: string; withdrawal_hash: string }
  | { op: "share"; lock: number; share: string; pledge: string }
  | { op: "withdraw"; secret: string };

export type ClientFrame =
  | WitnessFrame
  | { op: "hello"; token: string; after?: number; receipt?: Receipt }
  | ({ op: "command"; id: string; nonce: string; commitment?: string } & Command)
  | { op: "forecast" | "preview"; id: string; command: Command }
  | { op: "typing" | "ping" };
