import type { LiveTable } from "../live/table";
import { portraitOf } from "../pictures/usual-portrait";
import { Effects } from "../sheet/SheetView";
import { Avatar } from "../ui/Avatar";
import { Icon } from "../ui/Icon";
import type { CharacterView, Clock, Figure } from "../wire/types";
import { t } from "../words";
import { Condition, MemberNumbers } from "./MemberNumbers";

interface Props {
  table: LiveTable;
  id: string;
  shown: CharacterView | undefined;
  figure: Figure | undefined;
  /** The name of its player. */
  player: string | undefined;
  clock: Clock;
  inSight: boolean;
  isChosen: boolean;
  choose: (character: string) => void;
}

/**
 * One tile of the party. Of an NPC on stage, a player has only the figure: no numbers, and no sheet to open.
 * It does not read `table.view`, so that a change to one character does not draw all the others again.
 */
export function Member({ table, id, shown, figure, player, clock, inSight, isChosen, choose }: Props) {
  const seen = shown?.character ?? figure;
  if (!seen) return null;
  const { name } = seen;
  const initiative = shown?.character.initiative ?? 0;
  const fights = clock.combat && inSight;
  const acted = fights && !!clock.acted?.includes(id);
  const fallen = shown?.fallen || figure?.fallen;
  const backstage = shown?.character.hidden && !figure;
  const place = figure ? t("数値は非公開", "Numbers hidden") : backstage ? t("控え", "Backstage") : "NPC";
  const heading = (
    <>
      <b>{name}</b>
      <small class="wide-only">
        {(figure || backstage) && <Icon name={figure ? "lock" : "hidden"} />}
        {player ?? place}
      </small>
    </>
  );
  const states = [isChosen && "chosen", acted && "acted", fallen && "fallen", !inSight && "aside"];
  return (
    <li class={["member", ...states].filter(Boolean).join(" ")}>
      <Avatar name={name} color={seen.color} picture={shown ? portraitOf(shown.character) : figure?.portrait} />
      {shown ? (
        <button type="button" class="member-name" aria-current={isChosen} onClick={() => choose(id)}>
          {heading}
        </button>
      ) : (
        <span class="member-name">{heading}</span>
      )}
      <div class="member-turn">
        {shown && (fights || initiative !== 0) && (
          <span class="initiative" title={t("イニシアティブ", "Initiative")}>
            <span class="sr-only">{t("イニシアティブ", "Initiative")} </span>
            {initiative}
          </span>
        )}
        {fights && (
          <button
            type="button"
            class="acted-mark"
            aria-pressed={acted}
            aria-label={t(`${name}：行動済み`, `${name} has acted`)}
            title={t("行動済み", "Has acted")}
            disabled={!shown?.editable}
            onClick={() => table.act({ type: "mark_acted", character: id, acted: !acted })}
          >
            {acted && <Icon name="check" />}
          </button>
        )}
      </div>
      {shown ? <MemberNumbers shown={shown} layout={table.game.layout} /> : figure && <Condition figure={figure} />}
      {shown && fallen && <span class="sr-only">{t("戦闘不能", "Down")}</span>}
      <Effects effects={shown?.effects} />
    </li>
  );
}
