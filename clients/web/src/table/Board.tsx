import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Actions } from "../actions/Actions";
import { LiveCard } from "../cards/LiveCard";
import { wide } from "../device/preferences";
import type { LiveTable } from "../live/table";
import { openNewCharacter, ReadyMades } from "../party/NewCharacter";
import { SceneButton } from "../pictures/openers";
import { Scene } from "../pictures/Scene";
import { openInvites } from "../seats/SeatLinks";
import { LiveSheet } from "../sheet/LiveSheet";
import { Icon } from "../ui/Icon";
import { lazy } from "../ui/on-demand";
import type { Card } from "../wire/types";
import { t } from "../words";

const FEW_ACTIONS = 3;

const Attacks = lazy(async () => (await import("../fights/Attacks")).Attacks);

const rank = ({ my_turn, resting }: Card) => (resting ? 2 : my_turn ? 0 : 1);

/** The board: the actions to start, the open checks with this seat's first, and on a wide screen the chosen sheet. */
export function Board({ table, sheet }: { table: LiveTable; sheet: string | undefined }) {
  const view = table.view.value;
  const cards = Object.entries(view.cards).sort(
    ([a, first], [b, second]) => rank(first) - rank(second) || Number(b) - Number(a),
  );
  const mine = cards.flatMap(([id, card]) => (card.my_turn ? [id] : []));
  const [folded, setFolded] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  const known = useRef(mine);
  useEffect(() => {
    if (mine.some((id) => !known.current.includes(id))) {
      setFolded(false);
      // Don't scroll while someone is editing a sheet.
      if (!document.activeElement?.matches(".sheet .in-place")) box.current?.scrollTo({ top: 0 });
    }
    known.current = mine;
  }, [mine.join()]);
  // A phone's board may be shorter than a card, so keep the button that the table is waiting for in sight.
  const awaited = view.cards[Number(mine[0])]?.actions?.[0];
  useEffect(() => {
    const button = box.current?.querySelector(".my-turn .actions > .button");
    if (wide.value || !box.current || !button) return;
    const sizes = new ResizeObserver(() => button.scrollIntoView({ block: "nearest" }));
    sizes.observe(box.current);
    sizes.observe(button);
    return () => sizes.disconnect();
  }, [mine.join(), awaited?.label.en, wide.value]);

  // A phone has room for the scene or for a result, and shows whichever is newer.
  const beforeScene = useMemo(() => cards.map(([id]) => id), [view.scene?.title, view.scene?.picture]);
  const isBusy = cards.some(([id, card]) => !card.resting || !(wide.value || beforeScene.includes(id)));
  const hidden = folded && !wide.value && cards.length > 0;
  const { session_actions: session, clock_actions: clock } = view;
  const actions = Object.values(view.actions);
  const tableActions = (view.clock.combat ? [...clock, ...session] : [...session, ...clock]).map((action) => ({
    ...action,
    primary: false,
  }));
  const attacks = Object.values(view.attacks);
  // While a card waits for this seat, a phone shows only the titles of those that wait for others.
  const brief = !wide.value && mine.length > 0;
  const drawn = (some: typeof cards) =>
    some.map(([id, card]) => <LiveCard key={id} table={table} card={card} brief={brief && !card.my_turn} />);
  // A player's latest decided check is not folded away, because they may still act on it.
  const latest = table.isGm ? undefined : cards.find(([, card]) => card.resting && card.actions?.length);
  const resting = cards.filter((pair) => pair[1].resting && pair !== latest);
  const grouped = resting.length > 1;
  const state = hidden ? "folded" : mine.length ? "my-turn" : cards.length ? "idle" : "";
  return (
    <section class={`board cloth ${state}`} aria-label={t("判定", "Checks")}>
      <h2 class="sr-only">{t("判定", "Checks")}</h2>
      <div ref={box} class="board-scroll" tabIndex={0}>
        {actions.length + tableActions.length > 0 && (
          <div class="board-actions">
            <Actions
              table={table}
              actions={actions}
              small={!wide.value || view.clock.combat || actions.length > FEW_ACTIONS}
            />
            <span class="table-actions">
              {table.isGm && <SceneButton table={table} />}
              <Actions table={table} actions={tableActions} small />
            </span>
          </div>
        )}
        <Scene scene={view.scene} banner={!hidden && isBusy} />
        {attacks.length > 0 && <Attacks table={table} actions={attacks} />}
        {drawn(grouped ? cards.filter((pair) => !resting.includes(pair)) : cards)}
        {grouped && (
          <details class="decided">
            <summary>{t(`結果が出た判定（${resting.length}）`, `Decided checks (${resting.length})`)}</summary>
            {drawn(resting)}
          </details>
        )}
        {!cards.length && !attacks.length && <NextStep table={table} />}
        {wide.value && sheet && <LiveSheet table={table} id={sheet} />}
      </div>
      {!wide.value && cards.length > 0 && (
        <button type="button" class="fold" aria-expanded={!hidden} onClick={() => setFolded(!folded)}>
          <Icon name="down" />
          {hidden
            ? t(`判定を表示（${cards.length}）`, `Show checks (${cards.length})`)
            : t(`判定をたたむ（${cards.length}）`, `Hide checks (${cards.length})`)}
        </button>
      )}
    </section>
  );
}

/** Says what to do next when no check is open. */
function NextStep({ table }: { table: LiveTable }) {
  const { seats, characters, actions } = table.view.value;
  const all = Object.values(characters).map(({ character }) => character);
  if (table.isGm && !Object.values(seats).some(({ role, removed }) => role === "player" && !removed)) {
    return (
      <div class="card paper">
        <h3>{t("卓の準備ができました", "Your table is ready")}</h3>
        <p>
          {t(
            "リンクかQRコードでプレイヤーを招待しましょう。アカウントは要りません。",
            "Bring your players in with a link or a QR code. They need no account.",
          )}
        </p>
        <button type="button" class="button primary" onClick={() => openInvites(table)}>
          <Icon name="invite" />
          {t("プレイヤーを招待", "Invite players")}
        </button>
      </div>
    );
  }
  if (table.plays && !table.isGm && !all.some(({ owner }) => owner === table.seat)) {
    // The ready-made characters are not written for any dice system.
    const hasReady = table.game.ready_made.length > 0 && !table.view.value.system;
    return (
      <div class="card paper first-character">
        <h3>
          {hasReady
            ? t("キャラクターを選びましょう", "Choose your character")
            : t("キャラクターを作りましょう", "Make your character")}
        </h3>
        {hasReady && <ReadyMades table={table} />}
        <button type="button" class={`button ${hasReady ? "" : "primary"}`} onClick={() => openNewCharacter(table)}>
          {t("作る・取り込む", "Make or import")}
        </button>
      </div>
    );
  }
  if (!wide.value || table.view.value.scene) return null;
  let words = t("判定が始まると、ここにカードが出ます。", "When a check begins, its card appears here.");
  if (table.isGm && Object.keys(actions).length)
    words = t(
      "進行中の判定はありません。上のボタンから始められます。",
      "No check is open. Start one with the buttons above.",
    );
  else if (table.isGm && !all.length)
    words = t(
      "プレイヤーがキャラクターを選ぶのを待っています。",
      "Waiting for the players to choose their characters.",
    );
  else if (!table.game.layout.points)
    words = t("ダイスは入力欄に 2D6+1 のように打って振ります。", "To roll, type something like 2D6+1 in the chat box.");
  return <p class="no-checks">{words}</p>;
}
