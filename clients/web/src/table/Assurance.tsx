// What this browser has checked, and the alarm when something does not hold.
import { useState } from "preact/hooks";
import { saveFile } from "../device/files";
import type { LiveTable } from "../live/table";
import type { Finding } from "../trust/findings";
import { Dialog } from "../ui/Dialog";
import { Icon, IconButton } from "../ui/Icon";
import { openDialog, toast } from "../ui/overlays";
import { Seal } from "../ui/Seal";
import { reasonOf } from "../wire/api";
import { listed, read, t } from "../words";

const openAssurance = (table: LiveTable) => openDialog((close) => <AssuranceDialog table={table} close={close} />);

export function SealButton({ table }: { table: LiveTable }) {
  const broken = table.trust.faults.value.length > 0;
  const words = broken ? t("検証に失敗", "Check failed") : t("検証済み", "Log checked");
  return (
    <button
      type="button"
      class="seal-button"
      aria-label={words}
      aria-haspopup="dialog"
      onClick={() => openAssurance(table)}
    >
      <Seal impression={broken ? "broken" : "witnessed"} />
      <span class="roomy">{words}</span>
    </button>
  );
}

/** A fault interrupts once, and then stays across the top for as long as the page is open. */
export function Alarm({ table }: { table: LiveTable }) {
  const [seen, setSeen] = useState(false);
  const { faults, news } = table.trust;
  const [fault, doubt] = [faults.value[0], news.value.at(-1)];
  const details = (
    <button type="button" class="button small" onClick={() => openAssurance(table)}>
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
        {!seen && <AssuranceDialog table={table} close={() => setSeen(true)} />}
      </div>
    );
  }
  if (!doubt) return null;
  return (
    <div class="banner doubt" role="alert">
      <Icon name="warning" />
      <p>
        #{doubt.seq}: {read(doubt.text)}
      </p>
      <IconButton icon="close" label={t("閉じる", "Dismiss")} onClick={() => (news.value = [])} />
    </div>
  );
}

function AssuranceDialog({ table, close }: { table: LiveTable; close: () => void }) {
  const { findings, faults, receipts } = table.trust;
  const broken = faults.value.length > 0;
  const receipt = receipts.held.value;
  const name = `takuroku-${table.held.table}`;
  const saveReceipt = () =>
    saveFile(`${name}-receipt.json`, new Blob([JSON.stringify(receipt)], { type: "application/json" }));

  async function saveArchive() {
    try {
      saveFile(`${name}.jsonl`, await (await table.api.request("/archive")).blob());
    } catch (error) {
      toast(read(reasonOf(error)), "problem");
    }
  }

  function startOver() {
    saveReceipt();
    receipts.release();
    toast(
      t("レシートを保存しました。ページを再読み込みしてください。", "The receipt is saved. Reload the page to go on."),
    );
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
          <Seal impression="broken" />
          <p>
            {t(
              "サーバーから届いた記録に、あってはならない食い違いがあります。原因がわかるまで、この卓の出目を信用しないでください。レシートとアーカイブを保存して、卓の全員に知らせてください。",
              "The server sent a record that does not hold together. Trust no roll at this table until you know why. Save your receipt and the archive, and tell everyone at the table.",
            )}
          </p>
        </div>
      ) : (
        <Standing table={table} />
      )}
      <Findings findings={findings.value} />
      <section class="field">
        <h3>{t("自分で確かめる", "Check it yourself")}</h3>
        <p class="hint">
          {t(
            "このページ自体もホストが配信しています。ホストに頼らず確かめるには、下の2つを保存してコマンドを実行してください。レシートは、あなたが見た履歴へのサーバーの署名です。",
            "The host also serves this page. For a check that owes nothing to the host, save these two files and run the command. The receipt is the server's signature on the history that you saw.",
          )}
        </p>
        <code class="command">takuroku verify ARCHIVE --receipt RECEIPT</code>
        <div class="row">
          <button type="button" class="button" onClick={saveArchive}>
            <Icon name="download" />
            {t("アーカイブ", "Archive")}
          </button>
          <button type="button" class="button" disabled={!receipt} onClick={saveReceipt}>
            <Icon name="download" />
            {t("レシート", "Receipt")}
            {receipt && <span class="hint">#{receipt.checkpoint.seq}</span>}
          </button>
        </div>
        <p class="hint">
          {t(
            "アーカイブには、あなたが読める秘話やシークレットダイスも入ります。",
            "The archive holds the whispers and secret rolls that you can read.",
          )}
        </p>
      </section>
      {receipts.disputed.value && (
        <section class="field">
          <p class="hint">
            {t(
              "ホストが古いバックアップから復元した場合も、この警告が出ます。説明に納得できたら、今の履歴で続けられます。",
              "This also happens when the host restores an older backup. If you are satisfied with their account, you can go on from the history as it is now.",
            )}
          </p>
          <button type="button" class="button" onClick={startOver}>
            {t("レシートを保存して、今の履歴を受け入れる", "Save my receipt and accept this history")}
          </button>
        </section>
      )}
    </Dialog>
  );
}

function Standing({ table }: { table: LiveTable }) {
  table.ledger.value.revision.value;
  const { chain, head, oldest } = table.trust;
  const first = oldest.value.seq + 1;
  const witnesses = Object.keys(chain?.standing.pledges ?? {}).map(
    (seat) => table.view.value.seats[seat]?.name ?? seat,
  );
  return (
    <div class="verdict">
      <Seal impression="witnessed" />
      <div class="stack">
        <p>
          <b>
            {t(
              `#${first}〜#${head} をこのブラウザで検証しました。`,
              `This browser has checked entries #${first} to #${head}.`,
            )}
          </b>{" "}
          {t(
            "記録は途切れなくつながり、読める出目はすべて、サーバーが事前に約束した乱数から正しく導かれています。",
            "They form one unbroken chain, and every die that you can read follows from a seed that the server promised beforehand.",
          )}
        </p>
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
