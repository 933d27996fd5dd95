import { whyItem } from "../archive";
import { openForm } from "../cards/ActionForm";
import { forgetForm } from "../cards/unsent";
import { subjectOf } from "../live/ledger";
import type { LiveTable } from "../live/table";
import { linkTo } from "../route";
import { type Item, Menu } from "../ui/Menu";
import { confirmThen, copy } from "../ui/overlays";
import type { Change, Field, Line } from "../wire/display";
import { OUTCOMES, t } from "../words";
import { LineView } from "./LineView";

const REASON: Field = { name: "reason", label: { ja: "理由", en: "Reason" } };

const BY_THE_RULES = {
  ja: "達成値だけを変えると、結果はルールで判定し直されます。",
  en: "Give only a total, and the rules judge it anew.",
};

/** What this seat can do about a line. The server has the last word on each. */
export function LineMenu({ table, line }: { table: LiveTable; line: Line }) {
  const items = () => {
    const isTalk = table.ledger.value.messages.has(line.seq);
    const isDisputable = table.ledger.value.disputable.has(line.seq);
    const link = linkTo({ table: table.held.table, entry: String(line.seq) });
    return [
      (isDisputable || line.kind === "roll") && whyItem(table, line),
      ...(isTalk && !table.readOnly ? talkItems(table, line) : []),
      isSecret(line) &&
        table.plays &&
        (isTalk || line.kind === "roll") &&
        !is(line, "retracted") &&
        revealItem(table, line),
      ...(isDisputable && table.plays && !isSecret(line) && !is(line, "voided") ? disputeItems(table, line) : []),
      { label: t("リンクをコピー", "Copy link"), icon: "link" as const, run: () => copy(link) },
    ];
  };
  return <Menu label={t(`#${line.seq} の操作`, `Actions for #${line.seq}`)} items={items} tabIndex={-1} />;
}

const is = (line: Line, how: Change["how"]) => !!line.changes?.some((change) => change.how === how);
const isSecret = (line: Line) => !!line.private && !is(line, "revealed");

function revealItem(table: LiveTable, line: Line): Item {
  const label = t("全員に公開", "Reveal to everyone");
  const warning = t("見学者を含む全員が読めるようになります。", "Everyone, spectators too, will be able to read it.");
  return {
    label,
    icon: "open",
    run: () => confirmThen(label, warning, () => table.act({ type: "reveal", seq: line.seq }, label)),
  };
}

function talkItems(table: LiveTable, line: Line): (Item | false)[] {
  const seq = subjectOf(line);
  const isMine = (seq === line.seq ? line : table.ledger.value.original(seq))?.by === table.seat;
  const stands = !is(line, "retracted");
  const [retract, erase] = [t("取り消す", "Retract"), t("完全に消去", "Erase for good")];
  const text: Field = { name: "text", label: { ja: "発言", en: "Message" }, kind: "long_text", default: line.said };
  const warning = t(
    "本文をサーバーの記録から削除します。消去したことは記録に残り、元には戻せません。",
    "Its text is deleted from the server's record. The log shows that something was erased, and it cannot be brought back.",
  );
  const amend = { type: "amend_message", seq };
  async function takeBack(type: string, label: string) {
    if (await table.act({ type, seq }, label)) forgetForm(table, amend);
  }
  return [
    isMine &&
      stands && {
        label: t("編集", "Edit"),
        icon: "edit",
        run: () =>
          openForm(table, {
            label: { ja: "発言を編集", en: "Edit the message" },
            command: amend,
            fields: [text],
          }),
      },
    (isMine || table.isGm) &&
      stands && { label: retract, icon: "undo", run: () => takeBack("retract_message", retract) },
    (isMine || table.isGm) && {
      label: erase,
      icon: "trash",
      danger: true,
      run: () => confirmThen(erase, warning, () => takeBack("erase_message", erase)),
    },
  ];
}

function disputeItems(table: LiveTable, line: Line): (Item | false)[] {
  const item = (ja: string, en: string, icon: Item["icon"], type: string, fields: Field[]): Item => ({
    label: t(ja, en),
    icon,
    run: () =>
      openForm(
        table,
        { label: { ja, en }, command: { type, seq: subjectOf(line) }, fields },
        <div class="form-about">
          <LineView line={line} seats={table.view.value.seats} />
        </div>,
      ),
  });
  const options = Object.entries(OUTCOMES).map(([value, label]) => ({ value, label }));
  return [
    item("異議を申し立てる", "Challenge", "flag", "challenge", [REASON]),
    table.isGm &&
      line.kind !== "points" &&
      item("訂正する", "Correct", "edit", "correct", [
        {
          name: "outcome",
          label: { ja: "結果", en: "Outcome" },
          kind: "choice",
          options,
          optional: true,
          hint: BY_THE_RULES,
        },
        { name: "total", label: { ja: "達成値", en: "Total" }, kind: "number", optional: true },
        REASON,
      ]),
    table.isGm &&
      item("無効にする", "Void", "undo", "void", [
        REASON,
        { name: "roll_again", label: { ja: "振り直させる", en: "Order a new roll" }, kind: "flag" },
      ]),
  ];
}
