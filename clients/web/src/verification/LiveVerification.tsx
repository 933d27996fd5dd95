// Shows what this browser has checked of the live table, and an alarm when a check fails.

import { useState } from "preact/hooks";
import type { LiveTable } from "../live/table";
import { type Finding, type Level, levelOf } from "../trust/findings";
import { Dialog } from "../ui/Dialog";
import { Icon, IconButton } from "../ui/Icon";
import { openDialog } from "../ui/overlays";
import { Seal, SealButton, type SealKind } from "../ui/Seal";
import { listed, read, t } from "../words";
import { Evidence } from "./Evidence";

const openVerification = (table: LiveTable) =>
  openDialog((close) => <VerificationDialog table={table} close={close} />);

const SEALS: Record<Level, SealKind> = { sound: "witnessed", weaker: "partial", broken: "broken" };

function wordsFor(level: Level): string {
  if (level === "broken") return t("検証に失敗", "Check failed");
  return level === "weaker" ? t("検証済み・注意あり", "Checked, with notes") : t("検証済み", "Log checked");
}

export function LiveSealButton({ table }: { table: LiveTable }) {
  const level = levelOf(table.trust.findings.value);
  return <SealButton kind={SEALS[level]} words={wordsFor(level)} open={() => openVerification(table)} />;
}

/** A fault interrupts once, and then stays across the top for as long as the page is open. */
export function Alarm({ table }: { table: LiveTable }) {
  const [seen, setSeen] = useState(false);
  const { faults, warnings } = table.trust;
  const [fault, doubt] = [
    faults.value[0],
    warnings.value.find(({ code }) => code === "restored") ?? warnings.value.at(-1),
  ];
  const details = (
    <button type="button" class="button small" onClick={() => openVerification(table)}>
      {t("詳しく", "Details")}
    </button>
  );
  if (fault) {
    return (
      <div class="banner alarm" role="alert">
        <Icon name="warning" />
        <p>
          <b>{t("このログは検証に失敗しました。", "This log failed its check.")}</b> #{fault.seq}: {read(fault.text)}
        </p>
        {details}
        {!seen && <VerificationDialog table={table} close={() => setSeen(true)} />}
      </div>
    );
  }
  if (!doubt) return null;
  return (
    <div class="banner doubt" role="alert">
      <Icon name="warning" />
      <p>
        {doubt.code !== "restored" && `#${doubt.seq}: `}
        {read(doubt.text)}
      </p>
      {doubt.code === "restored" && details}
      <IconButton icon="close" label={t("閉じる", "Dismiss")} onClick={() => table.trust.dismissWarnings()} />
    </div>
  );
}

function VerificationDialog({ table, close }: { table: LiveTable; close: () => void }) {
  const { findings, faults } = table.trust;
  const broken = faults.value.length > 0;
  const canAccept = faults.value.every(({ code }) => code === "history_differs" || code === "key_changed");
  function accept() {
    table.acceptHistory();
    close();
  }

  return (
    <Dialog
      title={
        broken ? t("このログは検証に失敗しました", "This log failed its check") : t("ログの検証", "Checks on this log")
      }
      onClose={close}
    >
      {broken ? (
        <div class="verdict broken">
          <Seal kind="broken" />
          <p>
            {t(
              "サーバーから届いた記録に、あってはならない食い違いがあります。原因がわかるまで、この卓の出目を信用しないでください。証拠を保存して、卓の全員に知らせてください。",
              "The server sent a record that does not hold together. Trust no roll at this table until you know why. Save the evidence, and tell everyone at the table.",
            )}
          </p>
        </div>
      ) : (
        <Summary table={table} />
      )}
      <Findings findings={findings.value} />
      <Evidence table={table} />
      {broken && canAccept && (
        <section class="field">
          <p class="hint">
            {t(
              "ホストの説明に納得できたら、今の履歴で続けられます。これまでの証明書は証拠として残ります。",
              "If you are satisfied with the host's account, you can go on from the history as it is now. Your receipt is kept as evidence.",
            )}
          </p>
          <button type="button" class="button" onClick={accept}>
            {t("今の履歴を受け入れる", "Accept this history")}
          </button>
        </section>
      )}
    </Dialog>
  );
}

function Summary({ table }: { table: LiveTable }) {
  table.log.value.revision.value;
  const { chain, head, oldest, findings } = table.trust;
  const first = oldest.value.seq + 1;
  const witnesses = Object.keys(chain?.standing.pledges ?? {}).map(
    (seat) => table.view.value.seats[seat]?.name ?? seat,
  );
  return (
    <div class="verdict">
      <Seal kind={SEALS[levelOf(findings.value)]} />
      <div class="stack">
        <p>
          <b>
            {t(
              `#${first}〜#${head} をこのブラウザで検証しました。`,
              `This browser has checked entries #${first} to #${head}.`,
            )}
          </b>{" "}
          {t(
            "記録は途切れなくつながり、読める出目はすべて、振る前に封印された乱数から正しく出ています。",
            "They form one unbroken chain, and every die that you can read follows from a seed that the server promised beforehand.",
          )}
        </p>
        {findings.value.length > 0 && (
          <p>
            {t(
              "ただし、下の点では証明が弱くなっています。どれも、不正がなくても起こることです。",
              "The proof is weaker at the points below. Each can happen with an honest server too.",
            )}
          </p>
        )}
        <p>
          {witnesses.length
            ? t(`いまの立会人：${listed(witnesses)}。`, `Witnesses now: ${listed(witnesses)}. `)
            : t("いま立会人はいません。", "There are no witnesses now. ")}
          {t(
            "立会人のブラウザは、ほかの人のロールに自分の乱数を混ぜます。全員の乱数がそろい、1人でも正直なら、ホストにも出目は選べません。",
            "Each witness's browser adds a random share to other people's rolls. With every share in and one honest witness, not even the host can choose the dice.",
          )}
        </p>
      </div>
    </div>
  );
}

function Findings({ findings }: { findings: Finding[] }) {
  if (!findings.length) return null;
  const worstFirst = findings.toSorted((a, b) => Number(b.fault) - Number(a.fault) || a.seq - b.seq);
  return (
    <ul class="findings">
      {worstFirst.map(({ seq, code, text, fault }) => (
        <li key={`${seq}:${code}`} class={fault ? "danger" : ""}>
          <b>#{seq}</b> {read(text)}
        </li>
      ))}
    </ul>
  );
}
