import { useMemo } from "preact/hooks";
import { openOffer } from "../actions/ActionForm";
import type { LiveTable } from "../live/table";
import { Icon } from "../ui/Icon";
import { isDoubleClick } from "../ui/input";
import type { Action, Character, Option } from "../wire/types";
import { read, t, term } from "../words";

/** A row for each of this seat's fighters, with a button for each foe: one tap attacks as the fighter last did. */
export function Attacks({ table, actions }: { table: LiveTable; actions: Action[] }) {
  const { characters, clock } = table.view.value;
  const played = Object.keys(characters).filter((id) => characters[id]?.character.owner);
  const playerCharacters = useMemo(() => new Set(played), [played.join()]);
  return (
    <ul class="attacks" aria-label={t("攻撃", "Attacks")}>
      {actions.map((action) => {
        const id = String(action.command.character);
        const attacker = characters[id]?.character;
        return (
          attacker && (
            <Attacker
              key={id}
              table={table}
              action={action}
              attacker={attacker}
              acted={!!clock.acted?.includes(id)}
              playerCharacters={playerCharacters}
            />
          )
        );
      })}
    </ul>
  );
}

interface AttackerProps {
  table: LiveTable;
  action: Action;
  attacker: Character;
  acted: boolean;
  playerCharacters: Set<string>;
}

/** It does not read `table.view`, so that a change to one character does not draw every row again. */
function Attacker({ table, action, attacker, acted, playerCharacters }: AttackerProps) {
  const { command, fields = [] } = action;
  const { name } = attacker;
  const targets = fields.find((field) => field.name === "target")?.options ?? [];
  const foes = targets.filter(({ value }) => playerCharacters.has(String(value)) !== playerCharacters.has(attacker.id));
  const using = command.using ? term(table.game.layout, String(command.using)) : "";
  const mustAsk = !using && fields.some((field) => field.name === "using");
  const how = [
    using,
    command.difficulty != null && t(`難易度${command.difficulty}`, `difficulty ${command.difficulty}`),
  ];

  function attack({ value: target }: Option, event: MouseEvent) {
    const aimed = { ...command, target };
    if (isDoubleClick(event) || table.outbox.holds(aimed)) return;
    const aimedFields = fields.map((field) => (field.name === "target" ? { ...field, default: target } : field));
    if (mustAsk) openOffer(table, { action: { ...action, fields: aimedFields } });
    else table.act(aimed, read(action.label));
  }

  return (
    <li class={acted ? "acted" : ""}>
      <button
        type="button"
        class="attacker"
        aria-haspopup="dialog"
        title={t("技能や相手を選んで攻撃", "Choose the skill or another target")}
        onClick={() => openOffer(table, { action })}
      >
        <b>{name}</b>
        <small>
          <span>{how.filter(Boolean).join(" · ") || t("攻撃", "Attack")}</span>
          <Icon name="edit" />
        </small>
      </button>
      <div class="targets">
        {(foes.length ? foes : targets).map((target) => (
          <button
            key={String(target.value)}
            type="button"
            class="button small"
            aria-label={t(`${name}が${read(target.label)}を攻撃`, `${name} attacks ${read(target.label)}`)}
            aria-busy={table.outbox.holds({ ...command, target: target.value })}
            onClick={(event) => attack(target, event)}
          >
            <Icon name="next" />
            <bdi>{read(target.label)}</bdi>
          </button>
        ))}
      </div>
    </li>
  );
}
