import { useState } from "preact/hooks";
import { saveFile } from "../device/files";
import { language } from "../device/preferences";
import type { LiveTable } from "../live/table";
import { SessionSelect } from "../replay/Sessions";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { openDialog, toast } from "../ui/overlays";
import { Problem } from "../ui/Problem";
import { Switch } from "../ui/Switch";
import { reasonOf } from "../wire/api";
import type { Text } from "../wire/types";
import { t } from "../words";

const formats = (): [format: string, name: string, use: string][] => [
  [
    "html",
    t("リプレイ（HTML）", "Replay (HTML)"),
    t("1ファイルで再生でき、オフラインで出目も検証します。", "One file that replays, and checks its own dice offline."),
  ],
  [
    "ccfolia",
    t("ココフォリア形式", "CCFOLIA log"),
    t("ココフォリアのログを読む整形ツール向け。", "For the tools that read CCFOLIA's logs."),
  ],
  ["markdown", "Markdown", t("ブログやWikiに貼る文章。", "Text for a blog or a wiki.")],
  ["csv", "CSV", t("表計算ソフト向け。1エントリが1行です。", "For a spreadsheet, with a row for each entry.")],
  [
    "archive",
    t("アーカイブ", "Archive"),
    t(
      "署名つきの原本。検証や別サーバーへの取り込み用で、必ず最初のエントリから含みます。",
      "The signed original, to verify or to import elsewhere. It always starts at the first entry.",
    ),
  ],
];

export function openLogExport(table: LiveTable, session?: number): void {
  openDialog((close) => <LogExport table={table} first={session} close={close} />);
}

function LogExport({ table, first, close }: { table: LiveTable; first: number | undefined; close: () => void }) {
  const [session, setSession] = useState(first);
  const [format, setFormat] = useState("html");
  const [written, setWritten] = useState<string>(language.value);
  const [secrets, setSecrets] = useState(false);
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Text | null>(null);

  async function save(event: Event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    setProblem(null);
    try {
      const query = { format, session: String(session ?? ""), language: written, secrets: String(secrets) };
      const response = await table.api.request(`/export?${new URLSearchParams(query)}`);
      const name = /filename="([^"]+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "takuroku";
      saveFile(name, await response.blob());
      close();
      toast(t(`${name} を保存しました。`, `Saved ${name}.`));
    } catch (error) {
      setProblem(reasonOf(error));
      setBusy(false);
    }
  }

  return (
    <Dialog title={t("ログを書き出す", "Export the log")} onClose={close}>
      <form class="stack" onSubmit={save}>
        <div class="export-scope">
          <SessionSelect table={table} chosen={session} choose={setSession} />
          <label class="field">
            <span class="label">{t("言語", "Language")}</span>
            <select
              class="input"
              value={written}
              disabled={format === "archive"}
              onChange={(event) => setWritten(event.currentTarget.value)}
            >
              <option value="ja">日本語</option>
              <option value="en">English</option>
            </select>
          </label>
        </div>
        {table.role !== "spectator" && (
          <Switch
            label={t("自分が読める秘密も含める", "Include the secrets that I can read")}
            on={secrets}
            set={(on) => void setSecrets(on)}
          />
        )}
        <fieldset class="field">
          <legend>{t("形式", "Format")}</legend>
          {formats().map(([value, name, use]) => (
            <label key={value} class={`tile ${value === format ? "chosen" : ""}`}>
              <input type="radio" name="format" checked={value === format} onChange={() => setFormat(value)} />
              <b>{name}</b>
              <span class="hint">{use}</span>
            </label>
          ))}
        </fieldset>
        <footer class="dialog-foot">
          <p class={`export-readers ${secrets ? "secret" : ""}`} role="status">
            <Icon name={secrets ? "lock" : "people"} />
            {secrets
              ? t(
                  "秘話、シークレットダイス、非公開シートを含みます。公開しないでください。",
                  "With whispers, secret rolls and hidden sheets. Do not publish it.",
                )
              : t(
                  "見学者が読める内容だけなので、公開できます。",
                  "Only what a spectator may read, so it is safe to publish.",
                )}
          </p>
          <Problem text={problem} />
          <button type="submit" class="button primary" aria-busy={busy}>
            <Icon name="download" />
            {busy ? t("作成中…", "Writing…") : t("保存", "Save")}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
