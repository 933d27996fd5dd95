import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { language, theme, wide } from "../device/preferences";
import { Icon, IconButton } from "../ui/Icon";
import { type Item, Menu } from "../ui/Menu";
import { copy } from "../ui/overlays";
import { Problem } from "../ui/Problem";
import { TamperAlarm, VerdictButton } from "../verification/ReplayVerification";
import { t } from "../words";
import type { Setting } from "./context";
import { Transport } from "./PlaybackControls";
import { Board } from "./ReplayBoard";
import { openGuide } from "./ReplayHelp";
import { Party } from "./ReplayParty";
import { SearchPane } from "./SearchPane";
import { useShortcuts } from "./shortcuts";
import { Transcript } from "./Transcript";

type Pane = "log" | "table" | "search";

interface Props {
  setting: Setting;
  /** What else can be opened from here. A wide header also has them as buttons. */
  items?: Item[];
  searching?: boolean;
  /** The start of the header: the way out, and the title. */
  children: ComponentChildren;
}

export function Replay({ setting, items = [], searching, children }: Props) {
  const { player } = setting;
  const [asked, setPane] = useState<Pane>(searching ? "search" : "log");
  const [character, setCharacter] = useState<string | null>(null);
  const pane = wide.value && asked === "table" ? "log" : asked;
  const search = () => {
    setPane("search");
    document.querySelector<HTMLElement>(".finder input")?.focus();
  };
  useShortcuts(player, search);

  return (
    <div
      class={`table replay ${player.recording.inspection.faults.length ? "tampered" : ""}`}
      data-seq={player.moment.value?.seq}
    >
      <header class="bar cloth">
        {children}
        <VerdictButton setting={setting} />
        {wide.value &&
          items.map(({ icon = "more", label, run }) => (
            <IconButton key={label} icon={icon} label={label} onClick={run} />
          ))}
        <Menu label={t("メニュー", "Menu")} items={() => [...items, ...usualItems(setting)]}>
          <Icon name="menu" />
        </Menu>
      </header>
      <TamperAlarm setting={setting} />
      <main>
        <Transport player={player} />
        <Party
          player={player}
          chosen={character}
          choose={(id) => {
            setCharacter(id === character && wide.value ? null : id);
            if (!wide.value) setPane("table");
            // The sheet lies under the open checks.
            requestAnimationFrame(() => document.querySelector(".then .gauges")?.scrollIntoView({ block: "center" }));
          }}
        />
        <Panes player={player} pane={pane} setPane={setPane} />
        {pane !== "table" && (
          <div class="replay-page paper">
            <Problem text={player.problem.value}>
              <button type="button" class="button small" onClick={() => player.seek(player.position.value)}>
                {t("再試行", "Try again")}
              </button>
            </Problem>
            {pane === "log" ? (
              <Transcript setting={setting} />
            ) : (
              <SearchPane setting={setting} onChosen={() => wide.value || setPane("log")} />
            )}
          </div>
        )}
        {(wide.value || pane === "table") && <Board setting={setting} chosen={character} />}
      </main>
    </div>
  );
}

function Panes({ player, pane, setPane }: Pick<Setting, "player"> & { pane: Pane; setPane: (pane: Pane) => void }) {
  const open = Object.values(player.moment.value?.view.cards ?? {}).filter((card) => !card.resting).length;
  const button = (key: Pane, label: ComponentChildren) => (
    <button type="button" aria-current={pane === key} onClick={() => setPane(key)}>
      {label}
    </button>
  );
  return (
    <nav class="tabs paper" aria-label={t("表示の切り替え", "Panes")}>
      {button("log", t("ログ", "Log"))}
      {!wide.value &&
        button(
          "table",
          <>
            {t("判定とシート", "Checks & sheets")}
            {open > 0 && <span class="count">{open}</span>}
          </>,
        )}
      {button(
        "search",
        <>
          <Icon name="search" />
          {t("検索", "Search")}
        </>,
      )}
    </nav>
  );
}

function usualItems({ player, linkTo }: Setting): Item[] {
  const isDark = document.documentElement.dataset.theme === "dark";
  return [
    {
      label: t("この場面へのリンクをコピー", "Copy a link to this moment"),
      icon: "link",
      run: () => copy(linkTo(player.position.value)),
    },
    { label: t("リプレイの使い方", "How the replay works"), icon: "help", run: openGuide },
    {
      label: t("English", "日本語"),
      icon: "book",
      run: () => (language.value = language.value === "ja" ? "en" : "ja"),
    },
    {
      label: isDark ? t("ライトテーマ", "Light theme") : t("ダークテーマ", "Dark theme"),
      icon: "settings",
      run: () => (theme.value = isDark ? "light" : "dark"),
    },
  ];
}
