import { Meter } from "../../sheet/Resources";
import { Effects } from "../../sheet/SheetView";
import { Avatar } from "../../ui/Avatar";
import type { CharacterView, Layout } from "../../wire/view";
import { read, t, term } from "../../words";
import type { Player } from "./player";

const MOST_RESOURCES = 4;

interface Props {
  player: Player;
  chosen: string | null;
  choose: (character: string) => void;
}

/** Everyone's numbers at the current entry. It looks like the live table's strip, and has nothing to change. */
export function Party({ player, chosen, choose }: Props) {
  const view = player.moment.value?.view;
  const round = view?.clock.combat && view.clock.round;
  return (
    <section class="party cloth" aria-label={t("キャラクター", "Characters")}>
      <h2 class={round ? "clock" : "roomy"}>
        {round ? t(`戦闘 第${round}ラウンド`, `Combat, round ${round}`) : t("キャラクター", "Characters")}
      </h2>
      {view?.order.length === 0 && <p class="hint">{t("この時点ではまだいません。", "Nobody is here yet.")}</p>}
      <ul class="members">
        {view?.order.map((id) => {
          const shown = view.characters[id];
          if (!shown) return null;
          const { name, color, owner = "" } = shown.character;
          return (
            <li key={id} class={`member ${id === chosen ? "chosen" : ""}`}>
              <Avatar name={name} color={color} />
              <button type="button" class="member-name" aria-pressed={id === chosen} onClick={() => choose(id)}>
                <b>{name}</b>
                <small class="roomy">{view.seats[owner]?.name ?? "NPC"}</small>
              </button>
              <Numbers shown={shown} layout={player.recording.game.layout} />
              <Effects effects={shown.effects} />
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** A number is keyed by its value, so that it flashes when it changes. */
function Numbers({ shown: { character }, layout }: { shown: CharacterView; layout: Layout }) {
  const { sheet, owner, points = 0 } = character;
  const resources = Object.entries(sheet.resources ?? {}).slice(0, MOST_RESOURCES);
  return (
    <div class="member-numbers">
      {resources.map(([label, resource]) => (
        <span key={label} class="member-number">
          <small>{term(layout, label)}</small>
          <b key={resource.value}>{resource.value ?? 0}</b>
          <Meter resource={resource} />
        </span>
      ))}
      {layout.points && (owner || points > 0) && (
        <span class="member-number points">
          <small>{read(layout.points)}</small>
          <b key={points}>{points}</b>
        </span>
      )}
    </div>
  );
}
