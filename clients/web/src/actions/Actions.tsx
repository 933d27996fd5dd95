import type { LiveTable } from "../live/table";
import { Icon } from "../ui/Icon";
import { isDoubleClick } from "../ui/input";
import { confirmThen } from "../ui/overlays";
import type { Action, Card } from "../wire/types";
import { read, t } from "../words";
import { openOffer } from "./ActionForm";
import { Chance, hasOdds, Odds } from "./Odds";
import { unsentAnswers } from "./unsent-answers";
import { useForecast } from "./useForecast";

interface Props {
  table: LiveTable;
  actions: Action[];
  /** The odds are requested again when this value changes. */
  terms?: unknown;
  /** Shown at the top of each action's form. */
  card?: Card;
  small?: boolean;
  /** Name the character beside the odds, because the card has several. */
  named?: boolean;
}

/** The keys are stable, so an action keeps its button when the list changes. */
export function Actions({ actions, ...shared }: Props) {
  const seen = new Map<string, number>();
  return (
    <>
      {actions.map((action) => {
        const name = `${action.command.type}:${action.label.en}:${action.cost?.en}`;
        seen.set(name, (seen.get(name) ?? 0) + 1);
        return <ActionButton key={`${name}:${seen.get(name)}`} action={action} {...shared} />;
      })}
    </>
  );
}

function ActionButton({ table, action, terms, card, small, named }: Omit<Props, "actions"> & { action: Action }) {
  const { command, fields = [], cost, primary } = action;
  const label = read(action.label);
  const asks = !!action.forecasts && !fields.length;
  const { forecasts, stale } = useForecast(table, asks ? command : null, terms);
  const busy = !fields.length && table.outbox.holds(command);

  function press(event: MouseEvent) {
    if (busy || isDoubleClick(event)) return;
    const act = () => table.act(command, label, { draws: forecasts.some(hasOdds) });
    if (fields.length) openOffer(table, { action, card });
    else if (action.confirm)
      confirmThen(
        label,
        action.shows ? read(action.shows) : t("この操作は取り消せません。", "This cannot be undone."),
        act,
      );
    else act();
  }

  const odds = forecasts.filter(hasOdds);
  // Reserve space for the odds, so that no button moves from under a finger when they arrive.
  const hasStub = !small && (forecasts.length > 0 || (asks && stale));
  const style = `button ${primary ? "primary" : ""} ${small ? "small" : ""} ${hasStub ? "with-odds" : ""} ${stale ? "stale" : ""}`;
  return (
    <button
      type="button"
      class={style}
      aria-busy={busy}
      aria-haspopup={fields.length ? "dialog" : undefined}
      onClick={press}
    >
      <span class="action-label">
        {fields.length > 0 && unsentAnswers(table, action) && <Icon name="edit" />}
        {label} {cost && <span class="cost">{read(cost)}</span>}{" "}
        {odds.length === 1 && odds[0] && <Chance forecast={odds[0]} />}
      </span>
      {hasStub && (
        <span class="action-odds">
          {forecasts.map((forecast, index) => (
            <Odds key={index} forecast={forecast} bare={odds.length === 1} named={named} />
          ))}
        </span>
      )}
    </button>
  );
}
