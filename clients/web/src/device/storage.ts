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

/** Calls `heard` with each value that another tab stores, even one that has since been overwritten. */
export function onStored<T>(key: string, heard: (value: T | undefined) => void): void {
  addEventListener("storage", (event) => {
    if (event.key === `takuroku.${key}`) heard(JSON.parse(event.newValue ?? "null") ?? undefined);
  });
}

/** A signal that is saved in localStorage, and follows changes made in other tabs. */
export function remembered<T>(key: string, initial: T): Signal<T> {
  const value = signal(recall<T>(key) ?? initial);
  let known = value.value;
  value.subscribe((now) => {
    if (now !== known) keep(key, now);
    known = now;
  });
  onStored(key, () => {
    known = recall<T>(key) ?? initial;
    value.value = known;
  });
  return value;
}

/** Like `remembered`, but each item has a key of its own, so tabs that add items at the same moment lose none. */
export class RememberedItems<T> {
  private readonly byKey = signal(new Map<string, T>());

  constructor(private readonly prefix: string) {
    const follow = (key: string) => key.startsWith(`${prefix}.`) && this.hold(key, recall(key));
    keysIn().forEach(follow);
    addEventListener("storage", ({ key }) => key?.startsWith("takuroku.") && follow(key.slice("takuroku.".length)));
  }

  get all(): T[] {
    return [...this.byKey.value.values()];
  }

  /** Passing `undefined` deletes the item. */
  set(id: string, item: T | undefined): void {
    keep(`${this.prefix}.${id}`, item);
    this.hold(`${this.prefix}.${id}`, item);
  }

  private hold(key: string, item: T | undefined): void {
    const items = new Map(this.byKey.peek());
    if (item === undefined) items.delete(key);
    else items.set(key, item);
    this.byKey.value = items;
  }
}
