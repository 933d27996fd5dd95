import type { DiceRow, Die, Line, Outcome, Text } from "../wire/types";
import { OUTCOMES, read, t } from "../words";
import { Icon } from "./Icon";

const MOST_SHOWN = 40;
const ROUND = "M20 2a18 18 0 100 36 18 18 0 000-36z";
const SHAPES: Record<number, [outline: string, facets?: string]> = {
  4: ["M20 2l18.5 33h-37z"],
  6: ["M10 3h20a7 7 0 017 7v20a7 7 0 01-7 7H10a7 7 0 01-7-7V10a7 7 0 017-7z"],
  8: ["M20 1l19 19-19 19L1 20z"],
  10: ["M20 1l18 14v11L20 39 2 26V15z", "M20 1L7 25l13 7 13-7zM2 26l5-1M38 26l-5-1M20 32v7"],
  12: ["M20 1.5L38.5 15l-7 22h-23l-7-22z"],
  20: ["M20 1l17 9.5v19L20 39 3 29.5v-19z", "M20 5L6 29h28z"],
};
// The pips of each face, as cells of a 3 × 3 grid.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const NUMERALS = "0 I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX XXI".split(" ");

function described(name: string, mark: Die["mark"]): string {
  if (mark === "counted") return name + t("（採用）", " (counts)");
  if (mark === "dropped") return name + t("（除外）", " (dropped)");
  return mark === "bad" ? name + t("（不利）", " (against you)") : name;
}

function DieFace({ sides, face, mark = "plain", symbol }: Die) {
  const name = symbol ?? `d${sides}: ${face}`;
  const [outline, facets] = SHAPES[sides] ?? [ROUND];
  const pips = sides === 6 && PIPS[face - 1];
  return (
    <svg class={`die ${mark}`} viewBox="0 0 40 44" role="img" aria-label={described(name, mark)}>
      <path class="die-body" d={outline} />
      {facets && <path class="die-facets" d={facets} />}
      {pips ? (
        pips.map((index) => (
          <circle
            key={index}
            class={face === 1 ? "ace" : ""}
            cx={11.5 + (index % 3) * 8.5}
            cy={11.5 + Math.floor(index / 3) * 8.5}
            r={face === 1 ? 5.5 : 3.1}
          />
        ))
      ) : (
        <text x="20" y={sides === 4 ? 30 : 26} font-size={Math.min(17, 46 / String(face).length)}>
          {symbol ?? face}
        </text>
      )}
      {mark === "counted" && <path class="die-note" d="M11 42.5h18" />}
      {mark === "bad" && <path class="die-note" d="M9 43l3.7-2 3.6 2 3.7-2 3.7 2 3.6-2 3.7 2" />}
    </svg>
  );
}

/** Each card has a star of its own, with more or sharper rays. */
function star(face: number): string {
  const [rays, waist] = [4 + (face % 8), 2.5 + 1.75 * (Math.floor(face / 8) % 3)];
  const points = Array.from({ length: 2 * rays }, (_, index) => {
    const [angle, reach] = [(Math.PI * index) / rays, index % 2 ? waist : 11];
    return `${(12 + reach * Math.sin(angle)).toFixed(1)},${(12 - reach * Math.cos(angle)).toFixed(1)}`;
  });
  return points.join(" ");
}

function TarotCard({ name, die: { face, mark = "plain" } }: { name: string; die: Die }) {
  return (
    <span class={`tarot ${mark}`} role="img" aria-label={described(name, mark)}>
      <b>{NUMERALS[face] ?? "·"}</b>
      {mark === "counted" || mark === "bad" ? (
        <Icon name={mark === "bad" ? "fumble" : "critical"} />
      ) : (
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
          <polygon points={star(face)} />
        </svg>
      )}
      <span>{name}</span>
    </span>
  );
}

export function Dice({ rows = [] }: { rows?: DiceRow[] | undefined }) {
  let room = MOST_SHOWN;
  const shown = rows.flatMap((row) => {
    const dice = row.dice.slice(0, room);
    room -= dice.length;
    return dice.length ? [{ ...row, dice }] : [];
  });
  const hidden = rows.reduce((sum, row) => sum + row.dice.length, room - MOST_SHOWN);
  if (!shown.length) return null;
  return (
    <div class="dice">
      {shown.map(({ dice, label }, row) => (
        <div key={row} class="dice-row">
          {dice.map((die, index) =>
            die.card ? (
              <TarotCard key={`${index}:${die.face}`} name={read(die.card)} die={die} />
            ) : (
              <DieFace key={`${index}:${die.face}`} {...die} />
            ),
          )}
          {label && <span class="dice-label">{read(label)}</span>}
        </div>
      ))}
      {hidden > 0 && <span class="dice-label">{t(`ほか${hidden}個`, `and ${hidden} more`)}</span>}
    </div>
  );
}

export function OutcomeBadge({ outcome, grade }: { outcome: Outcome; grade?: Text | undefined }) {
  return (
    <span class={`outcome ${outcome}`}>
      <Icon name={outcome} />
      {read(grade ?? OUTCOMES[outcome])}
    </span>
  );
}

type RollResult = Pick<Line, "total" | "outcome" | "grade">;

export function Result({ of: { total, outcome, grade }, original }: { of: RollResult; original?: boolean }) {
  if (total == null && !outcome) return null;
  return (
    <div class={`result ${original ? "original" : ""}`}>
      {original && <span class="sr-only">{t("裁定前：", "Before the ruling:")}</span>}
      {total != null && Number.isSafeInteger(total) && <b class="total">{total}</b>}
      {outcome && <OutcomeBadge outcome={outcome} grade={grade} />}
    </div>
  );
}
