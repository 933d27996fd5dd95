// Identifies an action across updates to the table, so that its open form and unsent answers stay attached to it.
import { same } from "../trust/draws";
import type { Action, Card, Field, TableView } from "../wire/types";

export interface Offer {
  action: Action;
  card?: Card | undefined;
  /** The odds are requested again when this value changes. */
  terms?: unknown;
}

/** The parts of an action's command that its form does not ask for. */
function fixedPart({ command, fields = [] }: Pick<Action, "command" | "fields">): Record<string, unknown> {
  const parts = Object.entries(command).filter(([key]) => !fields.some(({ name }) => name === key));
  return Object.fromEntries(parts.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** `purpose` is what the form does and for whom, and `check` is the check it belongs to. Both ignore revisions. */
export function identity(action: Pick<Action, "command" | "fields">): { purpose: string; check: string } {
  const { seen: _, check = "", ...purpose } = fixedPart(action);
  return { purpose: JSON.stringify(purpose), check: String(check) };
}

export const termsOf = (card: Card) => [card.facts, card.sides];

/** Finds the current version of an offer in `view`. */
export function offerIn(view: TableView, { action, card }: Offer): Offer | undefined {
  const wanted = identity(action);
  const onCards = Object.values(view.cards).map((card) => ({ actions: card.actions, card, terms: termsOf(card) }));
  const ofGame = [...Object.values(view.actions), ...Object.values(view.attacks)];
  const elsewhere = [
    { actions: [...ofGame, ...view.session_actions, ...view.clock_actions] },
    ...Object.values(view.characters).map(({ actions = {}, character }) => ({
      actions: Object.values(actions),
      terms: character,
    })),
  ];
  for (const { actions, ...place } of card ? onCards : elsewhere) {
    const found = actions?.find(
      (other) => other.fields && other.command.type === action.command.type && same(identity(other), wanted),
    );
    if (found) return { action: found, ...place };
  }
}

/** Whether the form's command, its allowed answers or its check have changed since it was shown. */
export function hasChanged(shown: Offer, now: Offer): boolean {
  const allowed = ({ name, kind, low, high, options, columns }: Field): unknown => [
    [name, low, high],
    kind?.startsWith("choice") && options?.map(({ value, label }) => [value, label]),
    columns?.map(allowed),
  ];
  const gist = ({ action, card }: Offer) => [fixedPart(action), action.fields?.map(allowed), card && termsOf(card)];
  return !same(gist(shown), gist(now));
}
