import { type Signal, signal } from "@preact/signals";

type Area = "localStorage" | "sessionStorage";

// A browser may refuse storage, or run out of it. The page then keeps its state in memory only.
export function recall<T>(key: string, area: Area = "localStorage"): T | undefined {
  try {
    return JSON.parse(window[area].getItem(`takuroku.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function keep(key: string, value: unknown, area: Area = "localStorage"): void {
  try {
    if (value === undefined) window[area].removeItem(`takuroku.${key}`);
    else window[area].setItem(`takuroku.${key}`, JSON.stringify(value));
  } catch {}
}

export function keysIn(area: Area = "localStorage"): string[] {
  try {
    return Object.keys(window[area]).flatMap((key) => key.match(/^takuroku\.(.*)/s)?.[1] ?? []);
  } catch {
    return [];
  }
}

/** A signal that is saved in localStorage, and follows changes made in other tabs. */
export function remembered<T>(key: string, initial: T): Signal<T> {
  const value = signal(recall<T>(key) ?? initial);
  let known = value.value;
  value.subscribe((now) => {
    if (now !== known) keep(key, now);
    known = now;
  });
  addEventListener("storage", (event) => {
    if (event.key !== `takuroku.${key}`) return;
    known = recall<T>(key) ?? initial;
    value.value = known;
  });
  return value;
}
