// Stores what a seat has typed in forms and on sheets and not yet sent, so that it survives a reload.
import { type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { remembered } from "../device/storage";
import type { LiveTable } from "../live/table";

/** Far more than anyone has unsent at once. Beyond it the oldest are dropped, so that storage never fills. */
const MOST_KEPT = 200;

export class UnsentInput {
  constructor(private readonly all: Signal<Record<string, { at: number; value: unknown }>>) {}

  get<T>(name: string): T | undefined {
    return this.all.value[name]?.value as T | undefined;
  }

  /** Passing `undefined` deletes the value. */
  set(name: string, value: unknown): void {
    const others = Object.entries(this.all.peek()).filter(([other]) => other !== name);
    if (value !== undefined) others.push([name, { at: Date.now(), value }]);
    this.all.value = Object.fromEntries(others.slice(-MOST_KEPT));
  }

  /** The names that begin with `prefix` and were set in the last so many hours, oldest first. */
  recent(prefix: string, hours: number): string[] {
    const since = Date.now() - hours * 3_600_000;
    return Object.entries(this.all.value).flatMap(([name, { at }]) =>
      name.startsWith(prefix) && at > since ? name : [],
    );
  }
}

const seats = new Map<string, UnsentInput>();

export function unsentInputOf({ held: { table, seat } }: LiveTable): UnsentInput {
  const key = `typed.${table}.${seat}`;
  const typed = seats.get(key) ?? new UnsentInput(remembered(key, {}));
  seats.set(key, typed);
  return typed;
}

/** For the forms that are filled in before the user has a seat. */
export const lobbyInput = new UnsentInput(remembered("typed.lobby", {}));

/** Where the fields inside this context store their text. `prefix` keeps each sheet's names apart. */
export const InputScope = createContext({ typed: new UnsentInput(signal({})), prefix: "" });

/** `latest` is for after an `await`, when `kept` may be out of date. */
export function useUnsentInput<T>(name: string) {
  const { typed, prefix } = useContext(InputScope);
  const latest = () => typed.get<T>(prefix + name);
  return { kept: latest(), latest, keep: (value: T | undefined) => typed.set(prefix + name, value) };
}
