// What the server projects for the page to draw. A field that holds its default is left out.

export type Language = "ja" | "en";
export type Text = Record<Language, string>;
export type Outcome = "critical" | "success" | "intermediate" | "failure" | "fumble";
export type Role = "gm" | "player" | "spectator";

export interface Die {
  sides: number;
  face: number;
  /** What is printed on that face, if not its number. */
  symbol?: string;
  mark?: "plain" | "counted" | "dropped" | "bad";
  /** The card's name, if this is a card. `face` is then its number in the deck, from 0. */
  card?: Text;
}

export interface DiceRow {
  dice: Die[];
  label?: Text;
}

export interface Fact {
  label: Text;
  value: Text;
}

export interface RollResult {
  total?: number;
  outcome?: Outcome;
  /** The game's own word, to show in place of the outcome's. */
  grade?: Text;
}

/** What a line does to an earlier one, with that line's new result if it gives one. */
export interface Change extends RollResult {
  seq: number;
  how:
    | "amended"
    | "retracted"
    | "erased"
    | "revealed"
    | "redone"
    | "challenged"
    | "upheld"
    | "corrected"
    | "rejudged"
    | "outdated"
    | "voided";
}

export interface Line extends RollResult {
  kind: "talk" | "narration" | "roll" | "check" | "points" | "sheet" | "table" | "dispute";
  seq: number;
  at: string;
  /** The table's own account. It never holds talk. */
  text?: Text;
  /** What a user typed. */
  said?: string;
  speaker?: string;
  character?: string;
  color?: string;
  tab?: string;
  dice?: DiceRow[];
  /** The result before a ruling changed it. */
  original?: RollResult;
  /** A change to a sheet that can be challenged and voided. */
  disputable?: boolean;
  changes?: Change[];
  /** A remark to show beside it, in small print. */
  note?: Text;
  by?: string;
  thread?: number;
  private?: Text;
}

export interface Command {
  type: string;
  [field: string]: unknown;
}

export interface Option {
  value: string | number | boolean;
  label: Text;
  fills?: Record<string, unknown>;
  /** What choosing it would show to the table. */
  shows?: Text;
}

export interface Field {
  name: string;
  label: Text;
  kind?: "text" | "long_text" | "number" | "flag" | "choice" | "choices" | "rows";
  options?: Option[];
  columns?: Field[];
  low?: number;
  high?: number;
  default?: unknown;
  /** The answer that the log leaves out of the command. */
  implied?: unknown;
  hint?: Text;
  optional?: boolean;
  rare?: boolean;
}

export interface Action {
  label: Text;
  command: Command;
  fields?: Field[];
  cost?: Text;
  primary?: boolean;
  confirm?: boolean;
  /** Folded away until asked for. */
  rare?: boolean;
  forecasts?: boolean;
  /** Its form shows the lines that it will write. */
  previews?: boolean;
  /** What sending it would show to the table. */
  shows?: Text;
}

export interface Side extends RollResult {
  name: string;
  character?: string;
  facts?: Fact[];
  dice?: DiceRow[];
}

export interface Card {
  title: Text;
  /** The entry that a dispute is about. */
  about?: number;
  facts?: Fact[];
  sides?: Side[];
  waiting: Text;
  my_turn?: boolean;
  /** Decided, and open only in case someone comes back to it. */
  resting?: boolean;
  actions?: Action[];
}

/** Chances are exact fractions, such as "721/1296". With no outcomes, the label is a line of advice. */
export interface Forecast {
  label: Text;
  outcomes?: Partial<Record<Outcome, string>> | null;
  risks?: { key: string; label: Text; chance: string }[];
}
