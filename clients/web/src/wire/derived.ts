// Types that build on the generated ones: what each game leaves open, and patches to a view.
import type { Body, Outcome, Refused, TableView } from "./types";

export interface Command {
  type: string;
  [field: string]: unknown;
}

/** An entry's body, with the fields of a roll that the page checks. */
export type EventBody = Body & { type: string; terms?: unknown; outcome?: Outcome | null };

/** A refusal, from the server or from the page itself. */
export type Problem = Omit<Refused, "op" | "id" | "message">;

type Keyed = "seats" | "characters" | "cards";
export type Patch = Partial<Omit<TableView, Keyed>> & { [K in Keyed]?: Record<string, TableView[K][string] | null> };

export function patched(view: TableView, patch: Patch): TableView {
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
