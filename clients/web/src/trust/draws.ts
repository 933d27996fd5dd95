// Whether a draw is the one that the public log had bound the server to.
import type { EventBody } from "../wire/derived";
import type { Draw, Line, Lock, Share } from "../wire/types";
import { type Finding, finding } from "./findings";
import { commitmentTo, digestOf, fairDice, isSalt, isSecret, MAX_SIDES } from "./hashes";

/** Equality of JSON values, whatever the order of their keys. */
export function same(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return (a ?? null) === (b ?? null);
  const keys = Object.keys(a);
  const alike = Array.isArray(a) === Array.isArray(b) && keys.length === Object.keys(b).length;
  return alike && keys.every((key) => Object.hasOwn(b, key) && same(a[key], b[key]));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Roll again from the seed, nonce and shares. */
export function diceFault(seq: number, draw: Draw): Finding | null {
  const secrets = [draw.seed, draw.nonce, ...draw.shares.map(({ share }) => share)];
  if (!draw.dice.length || !secrets.every(isSecret)) return finding(seq, "bad_draw");
  const roll = fairDice(draw);
  for (const [place, [sides, face]] of draw.dice.entries()) {
    if (!Number.isInteger(sides) || sides < 1 || sides > MAX_SIDES) return finding(seq, "bad_draw");
    const fair = roll(sides);
    if (fair !== face) return finding(seq, "wrong_die", { place: place + 1, face, fair });
  }
  return null;
}

/** Each witness either gave the share behind its pledge or is named as missed, in the lock's order. */
export function sharesFit(lock: Lock, shares: Share[], missed: string[]): boolean {
  if (!shares.every(({ share }) => isSecret(share))) return false;
  const expected = lock.witnesses.filter(({ seat }) => !missed.includes(seat));
  const given = shares.map(({ seat, share }) => ({ seat, hash: commitmentTo(share) }));
  return same(given, expected) && given.length + missed.length === lock.witnesses.length;
}

/** The hash of a roll's intent, or null if the intent differs from what was then rolled. */
export function openedIntent({ intent, draw, command, terms }: EventBody): string | null {
  if (!intent || !draw || !isSalt(intent.salt)) return null;
  try {
    const meant = JSON.parse(intent.text);
    const kept = same([meant.command, meant.terms, meant.nonce], [command, terms, draw.nonce]);
    return kept ? digestOf(intent.salt, intent.text) : null;
  } catch {
    return null;
  }
}

/** What a notice says about its secret roll, as a string to compare when the roll is revealed. */
export function binding(seat: string | undefined, commitment: string, shares: Share[], intent: string | null): string {
  return JSON.stringify([seat, commitment, shares.map(({ seat, share }) => [seat, share]), intent]);
}

/** A line's result as it was rolled, before any ruling. */
export const asRolled = (line: Line) => line.original ?? line;

/** Whether a line shows its entry's own dice. It may add earlier dice of the check, or show only some of many. */
export function showsDraw(line: Line, { draw, outcome }: EventBody): boolean {
  const shown = asRolled(line).outcome;
  if (shown && outcome && shown !== outcome) return false;
  const dice = (line.dice ?? []).flatMap((row) => row.dice);
  // Only the game knows which card a face stands for, so cards are not compared.
  if (!draw || dice.some((die) => die.card)) return true;
  const surplus = new Map<string, number>();
  const count = (key: string, step: number) => surplus.set(key, (surplus.get(key) ?? 0) + step);
  for (const { sides, face } of dice) count(`${sides}:${face}`, 1);
  for (const [sides, face] of draw.dice) count(`${sides}:${face}`, -1);
  const counts = [...surplus.values()];
  return counts.every((n) => n >= 0) || counts.every((n) => n <= 0);
}
