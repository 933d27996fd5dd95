// The reading view: a session, or the campaign, as the story that would be exported.
import { language } from "../device/preferences";
import { fetchExport } from "../files/exports";
import { openLogExport } from "../files/LogExport";
import type { LiveTable } from "../live/table";
import { campaignName, sessionName } from "../replay/labels";
import { openSessions } from "../replay/Sessions";
import { CAMPAIGN, go } from "../route";
import { UpgradeBanner } from "../table/UpgradeBanner";
import { Icon, IconButton } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { Menu } from "../ui/Menu";
import { useFetched } from "../ui/requests";
import type { SessionView } from "../wire/types";
import { t } from "../words";
import { StoryView } from "./StoryView";

export function StoryScreen({ table, session }: { table: LiveTable; session: SessionView | undefined }) {
  const id = table.api.table;
  const story = useFetched(async () => {
    const choices = { format: "story", language: language.value, session: session ? [session.number] : [] };
    return (await fetchExport(table, choices)).content.text();
  }, [language.value]);
  const replay = () => go({ table: id, entry: String(session?.first ?? 1), ...(session ? {} : { session: CAMPAIGN }) });
  const items = () => [
    { label: t("リプレイを再生", "Play the replay"), icon: "play" as const, run: replay },
    {
      label: t("内容を選んで書き出す", "Choose what is in it, and export"),
      icon: "download" as const,
      run: () => openLogExport(table, session?.number),
    },
    { label: t("印刷", "Print"), icon: "note" as const, run: () => setTimeout(print) },
  ];
  return (
    <div class="story-screen paper">
      <div class="story-top">
        <header class="bar cloth">
          <IconButton icon="back" label={t("卓に戻る", "Back to the table")} onClick={() => go({ table: id })} />
          <div class="bar-title">
            <button type="button" aria-haspopup="dialog" onClick={() => openSessions(table)}>
              {session ? sessionName(session) : campaignName()} <Icon name="down" />
            </button>
          </div>
          <Menu label={t("メニュー", "Menu")} items={items}>
            <Icon name="menu" />
          </Menu>
        </header>
        <UpgradeBanner table={table} />
      </div>
      <Loaded answer={story}>{(html) => <StoryView html={html} />}</Loaded>
    </div>
  );
}
