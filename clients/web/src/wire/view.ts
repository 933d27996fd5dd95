// The game, and the table as one seat may know it.
import type { Action, Card, Fact, Option, Outcome, Role, Text } from "./display";

export type Cell = number | boolean | string;
export type Row = Record<string, Cell>;

export interface Resource {
  value?: number;
  max?: number | null;
}

export interface Sheet {
  numbers?: Record<string, number>;
  lists?: Record<string, Record<string, Row>>;
  resources?: Record<string, Resource>;
  params?: Record<string, string>;
}

export interface SheetNumber {
  key: string;
  label: Text;
  group: Text;
  default: number;
  low: number;
  high: number;
  gm_only?: boolean;
  /** Once the character is in play, only the game and the GM change it. */
  earned?: boolean;
}

export interface Column {
  key: string;
  label: Text;
  kind: "number" | "flag" | "text" | "choice";
  default: Cell;
  low?: number;
  high?: number;
  options?: Option[];
}

export interface Listing {
  key: string;
  label: Text;
  columns: Column[];
  known?: Record<string, Row>;
  earned?: boolean;
}

export interface Layout {
  numbers?: SheetNumber[];
  lists?: Listing[];
  resources?: Record<string, Resource>;
  points?: Text;
  glossary?: Text[];
}

export interface ReadyMade {
  key: string;
  name: Text;
  blurb: Text;
  sheet: Sheet;
  color: string;
}

export interface Game {
  name: string;
  title: Text;
  blurb: Text;
  gm_title: Text;
  layout: Layout;
  ready_made: ReadyMade[];
  house_rules: { key: string; label: Text }[];
  help: Fact[];
  outcomes: Record<Outcome, Text>;
  notation: [example: string, meaning: Text][];
}

export interface Seat {
  id: string;
  name: string;
  role: Role;
  removed?: boolean;
}

export interface Character {
  id: string;
  name: string;
  owner?: string;
  hidden?: boolean;
  color?: string;
  sheet: Sheet;
  points?: number;
  initiative?: number;
  memo?: string;
  palette?: string;
  in_play?: boolean;
}

export interface Effect {
  id: number;
  label: Text;
  rounds_left?: number;
  until?: string;
  may_end?: boolean;
}

export interface CharacterView {
  character: Character;
  editable?: boolean;
  facts?: Fact[];
  effects?: Effect[];
  actions?: Action[];
}

export interface Session {
  number: number;
  title: string;
  first: number;
  started_at: string;
  last?: number;
  ended_at?: string;
  players?: string[];
}

export interface Clock {
  round?: number;
  turn?: number;
  combat?: boolean;
  acted?: string[];
}

export interface Tab {
  key: string;
  label: Text;
  writable?: boolean;
}

export interface View {
  title: string;
  seats: Record<string, Seat>;
  characters: Record<string, CharacterView>;
  /** Open checks and disputes, by the `seq` that opened each. */
  cards: Record<string, Card>;
  order: string[];
  clock: Clock;
  session: Session | null;
  tabs: Tab[];
  house_rules: string[];
  spectators_talk: boolean;
  actions: Action[];
  session_actions: Action[];
  clock_actions: Action[];
}

type Keyed = "seats" | "characters" | "cards";
export type Patch = Partial<Omit<View, Keyed>> & { [K in Keyed]?: Record<string, View[K][string] | null> };

export function patched(view: View, patch: Patch): View {
  return {
    ...view,
    ...patch,
    seats: merged(view.seats, patch.seats),
    characters: merged(view.characters, patch.characters),
    cards: merged(view.cards, patch.cards),
  };
}

function merged<T>(old: Record<string, T>, changes?: Record<string, T | null>): Record<string, T> {
  if (!changes) return old;
  return Object.fromEntries(Object.entries({ ...old, ...changes }).filter((pair): pair is [string, T] => !!pair[1]));
}
