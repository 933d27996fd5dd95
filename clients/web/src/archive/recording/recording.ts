// What a replay plays: a table on a server, or the log inside an exported file.
import type { Line } from "../../wire/display";
import type { Entry, Standing } from "../../wire/log";
import type { Game, Patch, View } from "../../wire/view";
import type { Inspection } from "./inspection";

/** Both ends are included. */
export interface Span {
  first: number;
  last: number;
}

export interface Stretch {
  /** Just before the first entry. */
  view: View;
  patches: [seq: number, patch: Patch][];
  /** Settled: what later happened to each is already in it. */
  lines: Line[];
}

/** A stretch, with what it takes to check it. */
export interface Evidence extends Stretch {
  anchor: Standing;
  entries: Entry[];
}

/** An empty value is no filter. */
export interface Filter {
  q?: string;
  character?: string;
  kind?: string;
  outcome?: string;
}

export interface Results {
  lines: Line[];
  /** Where to go on from, unless all has been searched. */
  next: number | null;
}

export interface SessionSummary {
  number: number;
  title: string;
  first: number;
  last: number | null;
  started_at: string;
  minutes: number;
  players: string[];
  secret_rolls: number;
}

export interface Recording {
  readonly game: Game;
  /** The latest view. It names the seats, tabs and characters. */
  readonly ending: View;
  /** The first entry of each session. */
  readonly beginnings: number[];
  readonly inspection: Inspection;
  stretch(after: number, until: number): Promise<Stretch>;
  search(filter: Filter, after: number, until: number): Promise<Results>;
}
