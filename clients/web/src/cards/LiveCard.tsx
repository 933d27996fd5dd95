import { useState } from "preact/hooks";
import type { LiveTable } from "../live/table";
import { LineView } from "../log/LineView";
import { Facts } from "../ui/Facts";
import { Icon } from "../ui/Icon";
import type { Action, Card } from "../wire/display";
import { read, t } from "../words";
import { Actions } from "./Actions";
import { CardView, Sides } from "./CardView";

export function LiveCard({ table, card }: { table: LiveTable; card: Card }) {
  const [all, setAll] = useState(false);
  const { characters } = table.view.value;
  const actions = card.actions ?? [];
  const usual = usualActions(card, table.isGm);
  const folds = actions.length > usual.length + 1;
  const shown = folds && !all ? usual : [...usual, ...actions.filter((action) => !usual.includes(action))];
  const about = (
    <div class="form-about">
      <h3>{read(card.title)}</h3>
      <Facts facts={card.facts} stacked={card.about != null} />
      <Sides card={card} characters={characters} />
    </div>
  );
  return (
    <CardView card={card} characters={characters} subject={card.about && <Subject table={table} seq={card.about} />}>
      {actions.length > 0 && (
        <div class="actions">
          <Actions table={table} actions={shown} terms={[card.facts, card.sides]} about={about} />
          {folds && (
            <button type="button" class="button quiet small" aria-expanded={all} onClick={() => setAll(!all)}>
              {all ? t("たたむ", "Fewer") : t("ほかの操作", "More actions")}
              <Icon name={all ? "minus" : "down"} />
            </button>
          )}
        </div>
      )}
    </CardView>
  );
}

/** The GM may do everything for everyone, so on a card that waits for others those buttons are folded away too. */
function usualActions({ actions = [], my_turn, resting }: Card, isGm: boolean): Action[] {
  const bystander = isGm && !my_turn && !resting;
  return actions.filter((action) => action.primary || !(action.rare || bystander));
}

function Subject({ table, seq }: { table: LiveTable; seq: number }) {
  const ledger = table.ledger.value;
  ledger.revision.value;
  const line = ledger.find(seq);
  return line ? <LineView line={line} seats={table.view.value.seats} mark={ledger.marks.get(line.seq)} /> : null;
}
