import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { language, theme, wide } from "../device/preferences";
import { Icon, IconButton } from "../ui/Icon";
import { Menu, type MenuItem } from "../ui/Menu";
import { copy } from "../ui/overlays";
import { Problem } from "../ui/Problem";
import { ReplaySealButton, TamperAlarm } from "../verification/ReplayVerification";
import { t } from "../words";
import type { ReplayContext } from "./context";
import { PlaybackControls } from "./PlaybackControls";
import type { Playback } from "./playback";
import { ReplayBoard } from "./ReplayBoard";
import { openReplayHelp } from "./ReplayHelp";
import { ReplayParty } from "./ReplayParty";
import { SearchPane } from "./SearchPane";
import { Stage } from "./Stage";
import { useShortcuts } from "./shortcuts";
import { Transcript } from "./Transcript";

type Pane = "log" | "table" | "search";

interface Props {
  context: ReplayContext;
  /** Extra menu items. A wide header also shows them as buttons. */
  items?: MenuItem[];
  searching?: boolean;
  banner?: ComponentChildren;
  /** The start of the header: the back button and the title. */
  children: ComponentChildren;
}

export function Replay({ context, items = [], searching, banner, children }: Props) {
  const { playback } = context;
  const [asked, setPane] = useState<Pane>(searching ? "search" : "log");
  const [character, setCharacter] = useState<string | null>(null);
  // Old logs have no checks, scenes or sheets.
  const hasBoard = !playback.recording.game.unverified;
  const pane = (wide.value || !hasBoard) && asked === "table" ? "log" : asked;
  const search = () => {
    setPane("search");
    document.querySelector<HTMLElement>(".search input")?.focus();
  };
  useShortcuts(playback, search);
  const hasPlayed = useRef(false);
  hasPlayed.current ||= playback.playing.value;
  const moment = playback.moment.value;

  return (
    <div
      class={`table replay ${hasBoard ? "" : "no-board"} ${playback.recording.verifier.faults.length ? "tampered" : ""} ${playback.isInStep.value ? "" : "out-of-step"}`}
      data-seq={playback.moment.value?.seq}
    >
      <header class="bar cloth">
        {children}
        <ReplaySealButton context={context} />
        {wide.value &&
          items.map(({ icon = "more", label, run }) => (
            <IconButton key={label} icon={icon} label={label} onClick={run} />
          ))}
        <Menu label={t("メニュー", "Menu")} items={() => [...items, ...usualItems(context)]}>
          <Icon name="menu" />
        </Menu>
      </header>
      <TamperAlarm context={context} />
      {banner}
      <Notices playback={playback} />
      <main>
        <PlaybackControls playback={playback} />
        <ReplayParty
          playback={playback}
          chosen={character}
          choose={(id) => {
            setCharacter(id === character && wide.value ? null : id);
            if (!wide.value) setPane("table");
            // The sheet is below the open checks, so scroll to it.
            requestAnimationFrame(() =>
              document.querySelector(".replay-board .gauges")?.scrollIntoView({ block: "center" }),
            );
          }}
        />
        <Panes playback={playback} pane={pane} setPane={setPane} />
        {pane !== "table" && (
          <div class="replay-page paper">
            {!wide.value && pane === "log" && hasPlayed.current && moment && <Stage moment={moment} />}
            {pane === "log" ? (
              <Transcript context={context} />
            ) : (
              <SearchPane context={context} onChosen={() => wide.value || setPane("log")} />
            )}
          </div>
        )}
        {hasBoard && (wide.value || pane === "table") && <ReplayBoard context={context} chosen={character} />}
      </main>
    </div>
  );
}

function Notices({ playback }: { playback: Playback }) {
  const seq = playback.unshown.value;
  return (
    <div class="replay-notices paper">
      <Problem text={playback.problem.value}>
        <button type="button" class="button small" onClick={() => playback.seek(playback.position.value)}>
          {t("もう一度試す", "Try again")}
        </button>
      </Problem>
      {seq && (
        <p class="replay-notice" role="status">
          {t(
            `#${seq} には表示できる行がありません（あなたには非公開、取り消し済み、または内部の記録）。その前後を表示しています。`,
            `#${seq} has no line to show you: it is private, was taken back, or is only a technical record. This is the log around it.`,
          )}
        </p>
      )}
    </div>
  );
}

function Panes({ playback, pane, setPane }: { playback: Playback; pane: Pane; setPane: (pane: Pane) => void }) {
  const open = Object.values(playback.moment.value?.view.cards ?? {}).filter((card) => !card.resting).length;
  const button = (key: Pane, label: ComponentChildren) => (
    <button type="button" aria-current={pane === key} onClick={() => setPane(key)}>
      {label}
    </button>
  );
  return (
    <nav class="tabs paper" aria-label={t("表示の切り替え", "Panes")}>
      {button("log", t("ログ", "Log"))}
      {!wide.value &&
        !playback.recording.game.unverified &&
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

function usualItems({ playback, linkTo }: ReplayContext): MenuItem[] {
  const isDark = document.documentElement.dataset.theme === "dark";
  return [
    {
      label: t("この場面へのリンクをコピー", "Copy a link to this moment"),
      icon: "link",
      run: () => copy(linkTo(playback.position.value)),
    },
    { label: t("リプレイの使い方", "How the replay works"), icon: "help", run: openReplayHelp },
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
