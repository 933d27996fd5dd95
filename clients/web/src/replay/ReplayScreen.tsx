// The replay of a table on the server. The address says which session, and follows the current entry.

import { effect } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { openHistory } from "../audit/History";
import { openStatistics } from "../audit/Statistics";
import { openSummary } from "../audit/Summary";
import { openWhy } from "../audit/Why";
import { openLogExport } from "../files/LogExport";
import { LobbyPanel } from "../home/Lobby";
import type { LiveTable } from "../live/table";
import { linkItems } from "../old-logs/links";
import { ServerRecording } from "../recording/server-recording";
import { CAMPAIGN, go, linkTo, publicLinkTo, type Route, route } from "../route";
import { StoryScreen } from "../story/StoryScreen";
import { UpgradeBanner } from "../table/UpgradeBanner";
import { useTurnSignal } from "../table/useTurnSignal";
import { Icon, IconButton } from "../ui/Icon";
import { Loaded, Loading } from "../ui/Loaded";
import { useFetched } from "../ui/requests";
import type { SearchResults, SessionView } from "../wire/types";
import { dateOf, t } from "../words";
import type { ReplayContext } from "./context";
import { campaignName, sessionName } from "./labels";
import { Playback } from "./playback";
import { Replay } from "./Replay";
import { fetchSessions, openSessions } from "./Sessions";

/** In a longer span, only the entries on screen are checked until the reader asks for the rest. */
const MOST_AUTO_CHECKED = 5000;
const LINK_PAUSE_MS = 400;
const FOLLOW_PAUSE_MS = 1000;

export function ReplayScreen({ table }: { table: LiveTable }) {
  const place = route.value;
  // Fetch the sessions again for each route, because a link may lead into a session that began later.
  const answer = useFetched(async () => {
    const [sessions, link] = await Promise.all([fetchSessions(table), resolveLink(table, place)]);
    return { sessions, ...link };
  }, [place]);
  // Until the table has caught up, the end of its log is not known.
  if (!answer.value || table.status.value === "connecting") {
    return (
      <LobbyPanel title={table.view.value.title}>
        <Loaded answer={answer}>{() => <Loading />}</Loaded>
      </LobbyPanel>
    );
  }
  // The role is part of the key, because another role reads different entries.
  const session = sessionAt(answer.value.place, answer.value.sessions);
  if ("story" in answer.value.place) return <StoryScreen key={session?.number} table={table} session={session} />;
  return <SessionReplay key={`${table.role} ${session?.number}`} table={table} session={session} {...answer.value} />;
}

/** A link to a reveal, an edit or a secret roll leads to the line that stands for it, which may be in another session. */
async function resolveLink(table: LiveTable, place: Route): Promise<{ place: Route; isShown: boolean }> {
  const seq = Math.floor(Number(place.entry));
  if (!(seq > 0 && seq < 2 ** 53) || "search" in place || "story" in place) return { place, isShown: true };
  const [line] = (await table.api.json<SearchResults>(`/search?seq=${seq}`)).lines;
  return { place: line ? { ...place, entry: String(line.seq) } : place, isShown: !!line };
}

/** A link to an entry opens the session that holds it, if one does. */
function sessionAt({ session, entry }: Route, sessions: SessionView[]): SessionView | undefined {
  const seq = Number(entry);
  if (session) return sessions.find(({ number }) => String(number) === session);
  return sessions.find(({ first, last }) => first <= seq && seq <= (last ?? seq));
}

interface SessionReplayProps {
  table: LiveTable;
  place: Route;
  /** Whether a line shows the entry that `place` names. */
  isShown: boolean;
  sessions: SessionView[];
  /** Undefined for the whole campaign. */
  session: SessionView | undefined;
}

function SessionReplay(props: SessionReplayProps) {
  const { table, place, session } = props;
  const id = table.api.table;
  const entry = Math.floor(Number(place.entry)) || 0;
  const { context, recording, stop } = useMemo(() => createPlayback(props, entry), []);
  const { playback } = context;
  const turns = useTurnSignal(table.view.value, table.trust.faults.value.length > 0);
  const title = useRef<HTMLHeadingElement>(null);

  useLayoutEffect(() => {
    playback.followLink(entry, props.isShown);
    if (place.search) playback.search.narrow(Object.fromEntries(new URLSearchParams(place.search)));
  }, [place]);
  useEffect(() => {
    title.current?.focus();
    const stops = [
      follow(table, recording, playback, session),
      keepInAddress(playback, id, session),
      table.trust.faults.subscribe((faults) => faults.forEach(recording.verifier.add)),
    ];
    return () => {
      for (const each of [...stops, stop]) each();
    };
  }, []);

  const items = [
    {
      label: t("読み物として読む", "Read it as a story"),
      icon: "book" as const,
      run: () =>
        go({ table: id, entry: String(session?.first ?? 1), session: String(session?.number ?? CAMPAIGN), story: "" }),
    },
    { label: t("セッション一覧", "Sessions"), icon: "clock" as const, run: () => openSessions(table) },
    {
      label: t("セッションのまとめ", "Summary"),
      icon: "critical" as const,
      run: () => openSummary(table, session?.number),
    },
    {
      label: t("ダイスの統計", "Dice statistics"),
      icon: "chart" as const,
      run: () => openStatistics(table, session?.number),
    },
    {
      label: t("ログを書き出す", "Export the log"),
      icon: "download" as const,
      run: () => openLogExport(table, session?.number),
    },
    ...linkItems(id),
  ];
  return (
    <Replay context={context} items={items} searching={"search" in place} banner={<UpgradeBanner table={table} />}>
      {table.readOnly ? (
        <IconButton icon="home" label={t("ホーム", "Home")} onClick={() => go({})} />
      ) : (
        <IconButton icon="back" label={t("卓に戻る", "Back to the table")} onClick={() => go({ table: id })} />
      )}
      <div class="bar-title">
        <h1 ref={title} tabIndex={-1}>
          <button type="button" aria-haspopup="dialog" onClick={() => openSessions(table)}>
            <span>{session ? sessionName(session) : campaignName()}</span>
            <Icon name="down" />
          </button>
        </h1>
        <p>
          {[
            table.readOnly ? t("閲覧専用", "Read-only") : t("リプレイ", "Replay"),
            table.view.value.title,
            session && !session.undated && dateOf(session.started_at),
          ]
            .filter(Boolean)
            .join(" · ")}
        </p>
      </div>
      {turns > 0 && !table.readOnly && (
        <button type="button" class="turn" onClick={() => go({ table: id })}>
          {t("あなたの番", "Your turn")}
        </button>
      )}
    </Replay>
  );
}

function createPlayback({ table, sessions, session }: SessionReplayProps, entry: number) {
  const recording = new ServerRecording(
    table,
    sessions.map(({ first }) => first),
  );
  const first = session?.first ?? 1;
  const playback = new Playback(recording, { first, last: session?.last ?? Math.max(first, table.trust.head) }, entry);
  const leaving = new AbortController();
  const checkAll = () => recording.checkAll(playback.span.peek(), leaving.signal).catch(playback.fail);
  if (playback.span.peek().last - first < MOST_AUTO_CHECKED) checkAll();
  const widen = () => {
    const search = String(new URLSearchParams({ ...playback.search.filter.peek() }));
    go({ table: table.api.table, entry: String(playback.position.peek()), session: CAMPAIGN, search });
  };
  const context: ReplayContext = {
    playback,
    checkAll,
    linkTo: (seq) => publicLinkTo({ table: table.api.table, entry: String(seq) }),
    why: (seq) => openWhy(table, seq),
    ...(session && { scope: { name: sessionName(session), widen } }),
    sheetTools: (character) => (
      <IconButton
        icon="clock"
        label={t("数値の履歴", "History of its numbers")}
        onClick={() => openHistory(table, character)}
      />
    ),
  };
  const stop = () => {
    leaving.abort();
    playback.close();
  };
  return { context, recording, stop };
}

/** Follows live play, which lengthens an open span, and can change old lines by a ruling, reveal or erasure. */
function follow(
  table: LiveTable,
  recording: ServerRecording,
  playback: Playback,
  session: SessionView | undefined,
): () => void {
  let [known, waits, timer, work] = [table.trust.head, false, 0, Promise.resolve()];
  async function catchUp() {
    const head = table.trust.head;
    if (head <= known) return;
    const isOpen = !session || table.view.peek().session?.number === session.number;
    const ended = async () =>
      session?.last ?? (await fetchSessions(table)).find(({ number }) => number === session?.number)?.last;
    const last = isOpen ? head : Math.min(head, (await ended()) ?? head);
    await playback.follow(last, await recording.changedSince(known, head));
    known = head;
  }
  const stop = effect(() => {
    table.log.value.revision.value;
    if (waits) return;
    waits = true;
    timer = setTimeout(() => {
      waits = false;
      work = work.then(catchUp).catch(playback.fail);
    }, FOLLOW_PAUSE_MS);
  });
  return () => {
    stop();
    clearTimeout(timer);
  };
}

/** Keeps the position in the address. `go` would make the replay seek, and browsers rate-limit history updates. */
function keepInAddress(playback: Playback, table: string, session: SessionView | undefined): () => void {
  return effect(() => {
    const entry = String(playback.position.value);
    const [before, link] = [route.peek(), linkTo({ table, entry, ...(session ? {} : { session: CAMPAIGN }) })];
    const timer = setTimeout(() => route.peek() === before && history.replaceState(null, "", link), LINK_PAUSE_MS);
    return () => clearTimeout(timer);
  });
}
