// Who changed each number on a sheet, when and why; and the ledger of the game's points.

import { useState } from "preact/hooks";
import type { LiveTable } from "../live/table";
import { replayLink } from "../replay/Sessions";
import { Chip } from "../ui/Chip";
import { Dialog } from "../ui/Dialog";
import { Icon, IconButton } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { optionsOf } from "../ui/options";
import { openDialog } from "../ui/overlays";
import { useFetched } from "../ui/requests";
import type { HistoryStep, NumberHistory, PointsLedger, SheetHistory } from "../wire/types";
import { dateOf, read, t, timeOf } from "../words";
import { openWhy } from "./Why";

type Value = HistoryStep["after"];
type ChangeList = Pick<NumberHistory, "label" | "steps" | "earlier">;

const POINTS = "points";

export function openHistory(table: LiveTable, character: string): void {
  openDialog((close) => <HistoryDialog table={table} character={character} close={close} />);
}

function HistoryDialog({ table, character, close }: { table: LiveTable; character: string; close: () => void }) {
  const answer = useFetched(() => table.api.json<SheetHistory>(`/history/${encodeURIComponent(character)}`));
  const name = answer.value?.name;
  return (
    <Dialog title={name ? t(`${name}の履歴`, `History of ${name}`) : t("履歴", "History")} onClose={close}>
      <Loaded answer={answer}>{(past) => <NumberPicker table={table} past={past} />}</Loaded>
    </Dialog>
  );
}

function NumberPicker({ table, past: { numbers, ledger } }: { table: LiveTable; past: SheetHistory }) {
  const all = [...(ledger ? [{ ...ledger, key: POINTS, value: ledger.balance }] : []), ...numbers];
  const moved = all.filter(({ key, steps }) => key === POINTS || steps.length > 1);
  const [key, choose] = useState((moved[0] ?? all[0])?.key);
  const list = all.find((each) => each.key === key);
  return (
    <>
      <div class="chips history-choice">
        {moved.map((each) => (
          <Chip key={each.key} chosen={each.key === key} choose={() => choose(each.key)}>
            {read(each.label)}
          </Chip>
        ))}
        <select
          class="input"
          aria-label={t("数値を選ぶ", "Choose a number")}
          value={moved.some((each) => each.key === key) ? "" : key}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          <option value="" disabled>
            {t("ほかの数値…", "Other numbers…")}
          </option>
          {optionsOf(
            all.filter((each) => !moved.includes(each)),
            (each) => [each.key, read(each.label)],
          )}
        </select>
      </div>
      {key === POINTS && ledger && <PointsSummary ledger={ledger} />}
      {list && <ValueChart steps={list.steps} />}
      {list && <ChangeTable table={table} list={list} explains={key === POINTS} />}
    </>
  );
}

function PointsSummary({ ledger }: { ledger: PointsLedger }) {
  const terms = [
    [t("初期値", "At first"), ledger.opening],
    [t("獲得", "Gained"), `+${ledger.gained}`],
    [t("消費", "Spent"), `−${ledger.spent}`],
    [t("残り", "Left"), ledger.balance],
  ];
  return (
    <div class="points-summary">
      <dl>
        {terms.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p class={ledger.adds_up ? "holds" : "fails"}>
        <Icon name={ledger.adds_up ? "check" : "warning"} />{" "}
        {ledger.adds_up
          ? t("収支はシートの値と一致します。", "It adds up to what is on the sheet.")
          : t("収支がシートの値と合いません。", "It does not add up to what is on the sheet.")}
      </p>
    </div>
  );
}

/** The chart is hidden from screen readers, because the table below it has the same values. */
function ValueChart({ steps }: { steps: HistoryStep[] }) {
  const values = steps.flatMap(({ after }) => (typeof after === "number" ? [after] : []));
  if (values.length < 3) return null;
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const height = (value: number) => (high - value) / (high - low);
  const path = `M0 ${height(values[0] ?? 0)}${values.map((value) => `V${height(value)}h1`).join("")}`;
  return (
    <svg class="value-chart" viewBox={`0 0 ${values.length} 1`} preserveAspectRatio="none" aria-hidden="true">
      <path class="value-chart-area" d={`${path}V${height(0)}H0z`} />
      <path d={path} />
    </svg>
  );
}

function ChangeTable({ table, list, explains }: { table: LiveTable; list: ChangeList; explains: boolean }) {
  return (
    <>
      <table class="figures changes">
        <caption class="sr-only">{read(list.label)}</caption>
        <thead>
          <tr>
            <th scope="col">{t("誰が・いつ・なぜ", "Who, when and why")}</th>
            <th scope="col">{t("増減", "Change")}</th>
            <th scope="col">{t("値", "Value")}</th>
          </tr>
        </thead>
        <tbody>
          {list.steps.toReversed().map(({ seq, at, who, before, after, reason, void: isVoid }) => (
            <tr key={seq}>
              <td>
                <span class="said">{reason ? read(reason) : t("シートで変更", "changed on the sheet")}</span>
                {isVoid && <span class="tag voided">{t("無効", "void")}</span>}
                {explains && before !== null && (
                  <IconButton
                    icon="help"
                    label={t(`#${seq} の詳細`, `Why? #${seq}`)}
                    onClick={() => openWhy(table, seq)}
                  />
                )}
                <span class="hint">
                  <bdi>{who}</bdi> · {dateOf(at)} {timeOf(at)} · <a {...replayLink(table, seq)}>#{seq}</a>
                </span>
              </td>
              <td>{isVoid ? <s>{changeOf(before, after)}</s> : changeOf(before, after)}</td>
              <td>
                <b>{after ?? "–"}</b>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {list.earlier > 0 && (
        <p class="hint">
          {t(
            `これより前の${list.earlier}件は、ログの検索で探せます。`,
            `Search the log for the ${list.earlier} changes before these.`,
          )}
        </p>
      )}
    </>
  );
}

function changeOf(before: Value, after: Value): string {
  if (typeof before !== "number" || typeof after !== "number") return before ? `${before} →` : "";
  const change = Number((after - before).toFixed(6));
  return change > 0 ? `+${change}` : `−${-change}`;
}
