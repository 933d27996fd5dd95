// Where the live table leads into its past and its files.
import type { LiveTable } from "../live/table";
import { go } from "../route";
import { Icon, IconButton } from "../ui/Icon";
import type { Item } from "../ui/Menu";
import type { Line } from "../wire/types";
import { t } from "../words";
import { openHistory } from "./audit/History";
import { openStatistics } from "./audit/Statistics";
import { openWhy } from "./audit/Why";
import { openCharacterOut } from "./files/CharacterOut";
import { openExport } from "./files/Export";
import { openImport } from "./files/Import";
import { CAMPAIGN, openSessions } from "./Sessions";

export { useCharacterDrop } from "./files/Import";
export { ReplayScreen } from "./ReplayScreen";

export function archiveItems(table: LiveTable): Item[] {
  const search = () => go({ table: table.api.table, entry: String(table.trust.head), session: CAMPAIGN, search: "" });
  return [
    { label: t("セッションとリプレイ", "Sessions and replays"), icon: "play", run: () => openSessions(table) },
    { label: t("ログを検索", "Search the log"), icon: "search", run: search },
    { label: t("ダイスの統計", "Dice statistics"), icon: "chart", run: () => openStatistics(table) },
    { label: t("ログを書き出す", "Export the log"), icon: "download", run: () => openExport(table) },
  ];
}

export function whyItem(table: LiveTable, line: Line): Item {
  return { label: t("なぜこの結果？", "Why this result?"), icon: "help", run: () => openWhy(table, line.seq) };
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

export function SheetTools({ table, character }: { table: LiveTable; character: string }) {
  return (
    <>
      <IconButton
        icon="clock"
        label={t("数値の履歴", "History of its numbers")}
        onClick={() => openHistory(table, character)}
      />
      <IconButton
        icon="download"
        label={t("キャラクターを書き出す", "Copy or save this character")}
        onClick={() => openCharacterOut(table, character)}
      />
    </>
  );
}
