import { Actions } from "../actions/Actions";
import type { LiveTable } from "../live/table";
import { OnlineDot, seated } from "../seats/People";
import { Icon } from "../ui/Icon";
import type { Clock } from "../wire/types";
import { read, t } from "../words";
import { Member } from "./Member";
import { openNewCharacter } from "./NewCharacter";
import { inPartyOrder } from "./order";

interface Props {
  table: LiveTable;
  chosen: string | undefined;
  choose: (character: string) => void;
}

/** Every character at a glance. */
export function Party({ table, chosen, choose }: Props) {
  const { seats, characters, figures, order, turn_order, clock, restore_actions } = table.view.value;
  const online = table.presence.online.value;
  const time = timeInGame(clock);
  return (
    <section class={`party cloth ${clock.combat ? "in-combat" : ""}`} aria-label={t("キャラクター", "Characters")}>
      <h2 class={time ? "clock" : "wide-only"}>{time || t("キャラクター", "Characters")}</h2>
      <ul class="members">
        {inPartyOrder(table.view.value).map((id) => (
          <Member
            key={id}
            table={table}
            id={id}
            shown={characters[id]}
            figure={figures[id]}
            player={seats[characters[id]?.character.owner ?? ""]?.name}
            clock={clock}
            inSight={turn_order.includes(id)}
            isChosen={id === chosen}
            choose={choose}
          />
        ))}
      </ul>
      {table.plays && (
        <button
          type="button"
          class="button small add-member"
          aria-label={t("キャラクターを追加", "Add a character")}
          onClick={() => openNewCharacter(table)}
        >
          <Icon name="plus" />
          <span class={order.length ? "wide-only" : ""}>{t("キャラクターを追加", "Add a character")}</span>
        </button>
      )}
      <span class="restore">
        <Actions table={table} actions={restore_actions.slice(0, 1)} small />
      </span>
      <ul class="party-people" aria-label={t("参加者", "People")}>
        {seated(table).map(
          ({ id, name, role }) =>
            role !== "spectator" && (
              <li key={id}>
                <OnlineDot online={online.includes(id)} />
                <bdi>{name}</bdi>
                {role === "gm" && <small>{read(table.game.gm_title)}</small>}
              </li>
            ),
        )}
      </ul>
    </section>
  );
}

function timeInGame({ combat, round, turn }: Clock): string {
  if (combat) return t(`戦闘 第${round}ラウンド`, `Combat, round ${round}`);
  return [turn && t(`${turn}ターン経過`, `Turn ${turn}`), round && t(`第${round}ラウンド`, `Round ${round}`)]
    .filter(Boolean)
    .join(" · ");
}
