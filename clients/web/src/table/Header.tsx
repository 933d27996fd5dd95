import type { FunctionComponent } from "preact";
import { openStatistics } from "../audit/Statistics";
import { openLogExport } from "../files/LogExport";
import type { LiveTable } from "../live/table";
import { CAMPAIGN, openSessions } from "../replay/Sessions";
import { go } from "../route";
import { PeopleDialog } from "../seats/People";
import { openInvites, showOwnLink } from "../seats/SeatLinks";
import { PreferencesDialog } from "../settings/Preferences";
import { TableSettingsDialog } from "../settings/TableSettings";
import { Icon, IconButton } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { openDialog } from "../ui/overlays";
import { Logo } from "../ui/Seal";
import { LiveSealButton } from "../verification/LiveVerification";
import { read, t } from "../words";
import { HelpDialog } from "./Help";

export function Header({ table }: { table: LiveTable }) {
  const { title, session } = table.view.value;
  const open = (Shown: FunctionComponent<{ table: LiveTable; close: () => void }>) => () =>
    openDialog((close) => <Shown table={table} close={close} />);
  const search = () => go({ table: table.api.table, entry: String(table.trust.head), session: CAMPAIGN, search: "" });
  const online = table.presence.online.value.length;
  return (
    <header class="bar cloth">
      <a class="brand" href="/#" aria-label={t("ホーム", "Home")}>
        <Logo />
      </a>
      <div class="bar-title">
        <h1>{title}</h1>
        <p>
          <ConnectionStatus table={table} />
          {read(table.game.title)}
          {session && ` · ${t(`第${session.number}回`, `Session ${session.number}`)}`}
          {session?.title && t(`「${session.title}」`, `: ${session.title}`)}
        </p>
      </div>
      <LiveSealButton table={table} />
      <button type="button" class="bar-button" aria-haspopup="dialog" onClick={open(PeopleDialog)}>
        <Icon name="people" />
        <span class="sr-only">{t("参加者：", "People: ")}</span>
        {online}
        <span class="sr-only">{t("人がオンライン", " online")}</span>
      </button>
      <span class="wide-only">
        <IconButton icon="help" label={t("ヘルプ", "Help")} onClick={open(HelpDialog)} />
      </span>
      <Menu
        label={t("メニュー", "Menu")}
        items={() => [
          table.isGm && { label: t("招待する", "Invite people"), icon: "invite", run: () => openInvites(table) },
          table.isGm && { label: t("卓の設定", "Table settings"), icon: "edit", run: open(TableSettingsDialog) },
          { label: t("セッションとリプレイ", "Sessions and replays"), icon: "play", run: () => openSessions(table) },
          { label: t("ログを検索", "Search the log"), icon: "search", run: search },
          { label: t("ダイスの統計", "Dice statistics"), icon: "chart", run: () => openStatistics(table) },
          { label: t("ログを書き出す", "Export the log"), icon: "download", run: () => openLogExport(table) },
          { label: t("別の端末で開く", "Open on another device"), icon: "phone", run: () => showOwnLink(table) },
          { label: t("表示と通知", "Preferences"), icon: "settings", run: open(PreferencesDialog) },
          { label: t("ヘルプ", "Help"), icon: "help", run: open(HelpDialog) },
          { label: t("ホーム", "Home"), icon: "home", run: () => go({}) },
        ]}
      >
        <Icon name="menu" />
      </Menu>
    </header>
  );
}

function ConnectionStatus({ table }: { table: LiveTable }) {
  const live = table.status.value === "live";
  return (
    <span class={`connection ${live ? "live" : ""}`} role="status">
      <span class={`dot ${live ? "on" : ""}`} />
      <span class={live ? "sr-only" : ""}>
        {live ? t("接続中", "Connected") : t("再接続しています…", "Reconnecting…")}
      </span>
    </span>
  );
}
