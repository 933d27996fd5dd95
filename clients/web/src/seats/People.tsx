import { openForm } from "../actions/ActionForm";
import type { LiveTable } from "../live/table";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Menu, type MenuItem } from "../ui/Menu";
import { confirmThen } from "../ui/overlays";
import type { Seat } from "../wire/types";
import { ROLES, read, t } from "../words";
import { openInvites, renewSeatLink, showOwnLink } from "./SeatLinks";

const RANKS = { gm: 0, player: 1, spectator: 2 };

export function seated(table: LiveTable): Seat[] {
  const seats = Object.values(table.view.value.seats).filter(({ removed }) => !removed);
  return seats.sort((a, b) => RANKS[a.role] - RANKS[b.role]);
}

export function OnlineDot({ online }: { online: boolean }) {
  const words = online ? t("オンライン", "online") : t("オフライン", "offline");
  return <span class={`dot ${online ? "on" : ""}`} role="img" aria-label={words} title={words} />;
}

export function PeopleDialog({ table, close }: { table: LiveTable; close: () => void }) {
  const { online, spectators } = table.presence;
  return (
    <Dialog title={t("参加者", "People")} onClose={close} size="small">
      <ul class="listed">
        {seated(table).map((seat) => (
          <li key={seat.id}>
            {seat.role !== "spectator" && <OnlineDot online={online.value.includes(seat.id)} />}
            <span class="listed-main">
              <b>{seat.name}</b>
              <span class="hint">
                {read(seat.role === "gm" ? table.game.gm_title : ROLES[seat.role])}
                {seat.id === table.seat && t("（あなた）", " (you)")}
              </span>
            </span>
            {(table.isGm || seat.id === table.seat) && !table.readOnly && (
              <Menu
                label={t(`${seat.name}の操作`, `Actions for ${seat.name}`)}
                items={() => (seat.id === table.seat ? ownItems(table, seat) : gmItems(table, seat))}
              />
            )}
          </li>
        ))}
      </ul>
      {spectators.value > 0 && (
        <p class="hint">{t(`いま${spectators.value}人が見学中です。`, `${spectators.value} watching now.`)}</p>
      )}
      {table.isGm && (
        <footer class="dialog-foot">
          <button type="button" class="button primary" onClick={() => openInvites(table)}>
            <Icon name="invite" />
            {t("招待する", "Invite people")}
          </button>
        </footer>
      )}
    </Dialog>
  );
}

function ownItems(table: LiveTable, { name }: Seat): MenuItem[] {
  const label = { ja: "名前を変える", en: "Change my name" };
  const fields = [{ name: "name", label: { ja: "名前", en: "Name" }, default: name }];
  return [
    {
      label: read(label),
      icon: "edit",
      run: () => openForm(table, { label, command: { type: "rename_seat" }, fields }),
    },
    { label: t("別の端末で開く", "Open on another device"), icon: "phone", run: () => showOwnLink(table) },
  ];
}

function gmItems(table: LiveTable, { id: seat, name, role }: Seat): MenuItem[] {
  const asked = (label: string, warning: string, type: string) => ({
    label,
    run: () => confirmThen(label, warning, () => table.act({ type, seat }, label)),
  });
  const watches = role === "spectator";
  const change = watches ? t("プレイヤーにする", "Make a player") : t("見学者にする", "Make a spectator");
  const handOver = t(
    `${name}がGMになり、これまでのシークレットダイスやGM専用タブも読めるようになります。あなたはプレイヤーになります。`,
    `${name} becomes the GM, and can read every secret roll, hidden sheet and GM's note. You become a player.`,
  );
  const removal = t(
    `${name}はすぐに切断され、この席には戻れません。`,
    `${name} is disconnected at once, and cannot return to this seat.`,
  );
  return [
    {
      label: t("新しいリンクを発行", "Issue a new link"),
      icon: "link",
      run: () => renewSeatLink(table.api, seat, name),
    },
    {
      label: change,
      icon: "people",
      run: () => table.act({ type: "change_role", seat, role: watches ? "player" : "spectator" }, change),
    },
    { ...asked(t("GMを引き継ぐ", "Hand over the table"), handOver, "hand_over"), icon: "flag" },
    { ...asked(t("退席させる", "Remove from the table"), removal, "remove_seat"), icon: "trash", danger: true },
  ];
}
