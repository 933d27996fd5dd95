import type { FunctionComponent } from "preact";
import { archiveItems } from "../archive";
import type { LiveTable } from "../live/table";
import { go } from "../route";
import { Icon, IconButton } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { openDialog } from "../ui/overlays";
import { Logo } from "../ui/Seal";
import { read, t } from "../words";
import { SealButton } from "./Assurance";
import { HelpDialog } from "./Help";
import { PeopleDialog } from "./People";
import { PreferencesDialog } from "./Preferences";
import { SettingsDialog } from "./Settings";
import { openInvites, showOwnLink } from "./seat-links";

export function Header({ table }: { table: LiveTable }) {
  const { title, session } = table.view.value;
  const open = (Shown: FunctionComponent<{ table: LiveTable; close: () => void }>) => () =>
    openDialog((close) => <Shown table={table} close={close} />);
  const online = table.presence.online.value.length;
  return (
    <header class="bar cloth">
      <a class="brand" href="/#" aria-label={t("ホーム", "Home")}>
        <Logo />
      </a>
      <div class="bar-title">
        <h1>{title}</h1>
        <p>
          <Connection table={table} />
          {read(table.game.title)}
          {session && ` · ${t(`第${session.number}回`, `Session ${session.number}`)}`}
          {session?.title && t(`「${session.title}」`, `: ${session.title}`)}
        </p>
      </div>
      <SealButton table={table} />
      <button type="button" class="bar-button" aria-haspopup="dialog" onClick={open(PeopleDialog)}>
        <Icon name="people" />
        <span class="unseen">{t("参加者：", "People: ")}</span>
        {online}
        <span class="unseen">{t("人がオンライン", " online")}</span>
      </button>
      <span class="roomy">
        <IconButton icon="help" label={t("ヘルプ", "Help")} onClick={open(HelpDialog)} />
      </span>
      <Menu
        label={t("メニュー", "Menu")}
        items={() => [
          table.isGm && { label: t("招待する", "Invite people"), icon: "invite", run: () => openInvites(table) },
          table.isGm && { label: t("卓の設定", "Table settings"), icon: "edit", run: open(SettingsDialog) },
          ...archiveItems(table),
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

function Connection({ table }: { table: LiveTable }) {
  const live = table.status.value === "live";
  return (
    <span class={`connection ${live ? "live" : ""}`} role="status">
      <span class={`dot ${live ? "on" : ""}`} />
      <span class={live ? "unseen" : ""}>
        {live ? t("接続中", "Connected") : t("再接続しています…", "Reconnecting…")}
      </span>
    </span>
  );
}
