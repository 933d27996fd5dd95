import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LiveTable } from "../live/table";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { closeDialogs, openDialog, toast } from "../ui/overlays";
import { Problem } from "../ui/Problem";
import { typedAt } from "../ui/unsent-input";
import { t } from "../words";
import { DraftView } from "./ImportPreview";
import { Intake, keyOf, type Source } from "./importer";

const CCFOLIA_PIECE = /^\s*\{.*"kind"\s*:\s*"character"/s;

const PASTED = "import.pasted";
/** A longer text is not stored, as it could crowd out all else that the browser keeps. */
const MOST_KEPT_CHARACTERS = 100_000;

/** What has been read and matched outlasts its dialog, which a stray tap can close. */
const intakes = new WeakMap<LiveTable, Intake>();
/** The intake of the dialog that is open. What is dropped or pasted goes to it. */
let open: Intake | null = null;

export function openImport(table: LiveTable, files: Blob[] = []): void {
  if (open) open.take(files);
  else openDialog((close) => <Import table={table} files={files} close={close} />);
}

/** As in CCFOLIA, a character may be pasted or dropped anywhere on the table. */
export function useCharacterDrop(table: LiveTable): void {
  useEffect(() => {
    const takes = (event: DragEvent) => table.plays && !!event.dataTransfer?.types.includes("Files");
    const leaving = new AbortController();
    const options = { signal: leaving.signal };
    addEventListener("dragover", (event) => takes(event) && event.preventDefault(), options);
    addEventListener(
      "drop",
      (event) => {
        if (!takes(event)) return;
        event.preventDefault();
        openImport(table, [...(event.dataTransfer?.files ?? [])]);
      },
      options,
    );
    addEventListener(
      "paste",
      (event) => {
        const text = event.clipboardData?.getData("text") ?? "";
        if (!table.plays || event.defaultPrevented || !CCFOLIA_PIECE.test(text)) return;
        event.preventDefault();
        openImport(table, [new Blob([text])]);
      },
      options,
    );
    return () => leaving.abort();
  }, [table]);
}

function Import({ table, files, close }: { table: LiveTable; files: Blob[]; close: () => void }) {
  const intake = intakes.get(table) ?? new Intake(table);
  intakes.set(table, intake);
  const summary = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    open = intake;
    if (files.length) intake.take(files);
    return () => {
      open = null;
    };
  }, []);
  const [sources, busy, wanted] = [intake.sources.value, intake.busy.value, intake.wanted.length];
  const found = sources.reduce((sum, { drafts }) => sum + drafts.length, 0);
  // What had the focus has gone by then.
  useEffect(() => summary.current?.focus(), [found]);

  async function confirm() {
    await intake.confirm();
    if (intake.wanted.length) return;
    intake.take([]);
    typedAt(table).set(PASTED, undefined);
    // On a slow link the user may have left for another form by now.
    if (open) closeDialogs();
    toast(t("キャラクターを追加しました。", "Added to the table."));
  }

  return (
    <Dialog title={t("キャラクターを取り込む", "Bring in a character")} onClose={close}>
      {sources.map((source, place) => (
        <Trouble key={place} source={source} />
      ))}
      {!found && <Chooser table={table} intake={intake} />}
      {found > 0 && (
        <>
          <p ref={summary} class="hint" tabIndex={-1}>
            {t(
              `${found}人を読み取りました。各項目の取り込み先を確認してください。`,
              `Found ${found} ${found === 1 ? "character" : "characters"}. Check where each value goes.`,
            )}
          </p>
          {sources.map(({ drafts }, source) =>
            drafts.map((draft, place) => (
              <DraftView
                key={keyOf(source, place)}
                table={table}
                intake={intake}
                draft={draft}
                source={source}
                place={place}
                alone={found === 1}
              />
            )),
          )}
          <footer class="dialog-foot">
            <button type="button" class="button" onClick={() => intake.take([])}>
              {t("選び直す", "Start over")}
            </button>
            <button type="button" class="button primary" disabled={!wanted} aria-busy={busy} onClick={confirm}>
              {found === 1
                ? t("卓に追加", "Add to the table")
                : t(`${wanted}人を卓に追加`, `Add ${wanted} to the table`)}
            </button>
          </footer>
        </>
      )}
    </Dialog>
  );
}

function Trouble({ source: { file, problem } }: { source: Source }) {
  const named = problem &&
    file instanceof File && { ja: `${file.name}：${problem.ja}`, en: `${file.name}: ${problem.en}` };
  return <Problem text={named || problem} />;
}

function Chooser({ table, intake }: { table: LiveTable; intake: Intake }) {
  const [text, setText] = useState(() => typedAt(table).get<string>(PASTED) ?? "");
  function write(now: string) {
    setText(now);
    typedAt(table).set(PASTED, now && now.length <= MOST_KEPT_CHARACTERS ? now : undefined);
  }
  const busy = intake.busy.value;
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        intake.take([new Blob([text])]);
      }}
    >
      <label class="dropzone" aria-busy={busy}>
        <Icon name="upload" />
        <b>
          {busy
            ? t("読み取り中…", "Reading…")
            : t("ファイルを選ぶか、ここにドロップ", "Choose a file, or drop it here")}
        </b>
        <span class="hint">
          {t(
            "ココフォリアのJSON、ユドナリウムのXML・zip、卓録のファイル",
            "CCFOLIA JSON, Udonarium XML or zip, or a Takuroku file",
          )}
        </span>
        <input
          type="file"
          multiple
          onChange={({ currentTarget: input }) => {
            intake.take([...(input.files ?? [])]);
            input.value = "";
          }}
        />
      </label>
      <label class="field">
        <span class="label">{t("または、コピーしたデータを貼り付け", "Or paste what you copied")}</span>
        <textarea
          class="input source"
          rows={3}
          spellcheck={false}
          placeholder='{"kind":"character","data":…}'
          value={text}
          onInput={(event) => write(event.currentTarget.value)}
        />
      </label>
      <footer class="dialog-foot">
        <button type="submit" class="button primary" disabled={!text.trim()} aria-busy={busy}>
          {t("読み取る", "Read it")}
        </button>
      </footer>
    </form>
  );
}

export function ImportOffer({ table }: { table: LiveTable }) {
  return (
    <button type="button" class="tile" onClick={() => openImport(table)}>
      <Icon name="upload" />
      <b>{t("ファイルから取り込む", "Bring in from a file")}</b>
      <span class="hint">
        {t("ココフォリア、ユドナリウム、卓録のキャラクター", "A character from CCFOLIA, Udonarium or Takuroku")}
      </span>
    </button>
  );
}
