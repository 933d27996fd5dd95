import { useCallback, useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ChatPane } from "../chat/ChatPane";
import { wide } from "../device/preferences";
import { type HeldSeat, holdSeat, refreshSeat } from "../device/seats";
import { useCharacterDrop } from "../files/drop";
import { LobbyPanel } from "../home/Lobby";
import { LiveTable } from "../live/table";
import { Party } from "../party/Party";
import { route } from "../route";
import { SeatBanners } from "../seats/SeatBanners";
import { LiveSheet } from "../sheet/LiveSheet";
import { Dialog } from "../ui/Dialog";
import { lazy } from "../ui/on-demand";
import { closeDialogs, toast } from "../ui/overlays";
import { Alarm } from "../verification/LiveVerification";
import { read, t } from "../words";
import { Board } from "./Board";
import { Closed } from "./Closed";
import { Header } from "./Header";
import { UpgradeBanner } from "./UpgradeBanner";
import { useTurnSignal } from "./useTurnSignal";

const ReplayScreen = lazy(async () => (await import("../replay/ReplayScreen")).ReplayScreen);

export function TableScreen({ held }: { held: HeldSeat }) {
  const table = useMemo(() => new LiveTable(held, ({ text }) => toast(read(text), "problem")), []);
  useLayoutEffect(() => {
    holdSeat(held);
    return table.connect();
  }, []);

  if (table.closing.value) return <Closed held={held} reason={table.closing.value} />;
  if (!table.view.value) {
    const lost = table.status.value === "lost";
    return (
      <LobbyPanel title={held.title}>
        <p role="status">
          {lost
            ? t("サーバーに接続できません。再接続しています…", "The server cannot be reached. Trying again…")
            : t("接続しています…", "Connecting…")}
        </p>
        <Alarm table={table} />
      </LobbyPanel>
    );
  }
  if (route.value.entry !== undefined || table.readOnly) return <ReplayScreen table={table} />;
  return <Play table={table} />;
}

function Play({ table }: { table: LiveTable }) {
  const view = table.view.value;
  const me = view.seats[table.seat];
  useEffect(() => {
    refreshSeat(table.held.token, {
      title: view.title,
      game: view.system?.name ?? table.game.title,
      ...(me && { name: me.name, role: me.role }),
    });
  }, [view.title, view.system, me]);
  // Close the dialogs when the role changes, because they show what the old role could read and do.
  useLayoutEffect(() => closeDialogs, [table.role]);
  useCharacterDrop(table);
  const turns = useTurnSignal(view, table.trust.faults.value.length > 0);

  const [picked, pick] = useState<string | undefined>(undefined);
  const chosen = picked && view.characters[picked] ? picked : undefined;
  const own = view.order.find((id) => view.characters[id]?.character.owner === table.seat);
  const sheet = wide.value
    ? (chosen ?? own ?? (table.role === "player" ? undefined : Object.keys(view.characters)[0]))
    : chosen;
  const choose = useCallback((character: string) => {
    pick(character);
    // On a wide screen the sheet is below the open checks, so scroll to it.
    requestAnimationFrame(() => document.querySelector(".board-scroll .gauges")?.scrollIntoView({ block: "nearest" }));
  }, []);

  return (
    <div class="table">
      <nav class="skips" aria-label={t("ショートカット", "Shortcuts")}>
        <Skip to=".board-scroll" label={t("判定へ移動", "Skip to the checks")} />
        <Skip to=".composer textarea, .watching" label={t("入力欄へ移動", "Skip to the chat box")} />
      </nav>
      <Header table={table} />
      <Alarm table={table} />
      <UpgradeBanner table={table} />
      <SeatBanners table={table} />
      <main>
        <Party table={table} chosen={sheet} choose={choose} />
        <Board table={table} sheet={sheet} />
        <ChatPane table={table} />
        <p class="sr-only" role="status">
          {turns > 0 && t("あなたの番です。", "It is your turn.")}
        </p>
      </main>
      {!wide.value && sheet && (
        <Dialog title={t("キャラクターシート", "Character sheet")} onClose={() => pick(undefined)}>
          <LiveSheet table={table} id={sheet} />
        </Dialog>
      )}
    </div>
  );
}

function Skip({ to, label }: { to: string; label: string }) {
  return (
    <button type="button" class="button paper" onClick={() => document.querySelector<HTMLElement>(to)?.focus()}>
      {label}
    </button>
  );
}
