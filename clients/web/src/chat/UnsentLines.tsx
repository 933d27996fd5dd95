import { type ChatAudience, keyOf } from "../live/drafts";
import type { LiveTable } from "../live/table";
import { IconButton } from "../ui/Icon";
import { read, t } from "../words";
import { chosenReaders } from "./Readers";

/** Names the tab instead of saying "everyone", because a text such as `/w` may have fewer readers. */
function labelOf(table: LiveTable, audience: ChatAudience): string {
  const tab = table.view.value.tabs.find(({ key }) => key === audience.tab);
  return tab && !audience.whisper.length ? read(tab.label) : chosenReaders(table, audience).words;
}

/** Lists unsent lines, and this tab's drafts for other audiences. Each has a button that reopens its audience. */
export function UnsentLines({ table, focus }: { table: LiveTable; focus?: () => void }) {
  const { drafts } = table;
  const lines = drafts.unsent;
  const others = drafts.written.filter((to) => to.tab === drafts.tab.value && !drafts.isOpen(to) && drafts.canOpen(to));
  if (!lines.length && !others.length) return null;
  const button = (label: string, run: () => void) => (
    <button
      type="button"
      class="button small"
      onClick={() => {
        run();
        focus?.();
      }}
    >
      {label}
    </button>
  );
  return (
    <div class="unsent">
      {lines.map((line) => (
        <div key={line.id} role={line.problem && "alert"}>
          <p>
            <b>{t("未送信", "Not sent")}</b> · {labelOf(table, line)}
            <q>{line.text}</q>
            {line.problem && <small>{read(line.problem.text)}</small>}
          </p>
          {drafts.canOpen(line) && button(t("入力欄に戻す", "Put back"), () => drafts.putBack(line))}
          {drafts.isRetired(line) &&
            table.plays &&
            button(t("メインの入力欄へ", "Put in Main"), () => drafts.putBack({ ...line, tab: "main" }))}
          <IconButton icon="trash" label={t("破棄", "Discard")} onClick={() => drafts.discard(line)} />
        </div>
      ))}
      {others.map((to) => (
        <div key={keyOf(to)}>
          <p>
            <b>{t("下書き", "Draft")}</b> · {labelOf(table, to)}
          </p>
          {button(t("続きを書く", "Go on writing"), () => drafts.choose({ whisper: to.whisper }))}
        </div>
      ))}
    </div>
  );
}
