// The screens that a link opens: an invite, or a seat from another device.
import { useEffect } from "preact/hooks";
import { type HeldSeat, heldSeats, holdSeat, usualName } from "../device/seats";
import { go } from "../route";
import { Problem } from "../ui/Problem";
import { useFetched, useSubmit } from "../ui/requests";
import { TextField } from "../ui/TextField";
import { lobbyInput } from "../ui/unsent-input";
import { api } from "../wire/api";
import type { GameList, InviteInfo, NewSeat, SeatInfo } from "../wire/types";
import { ROLES, read, t } from "../words";
import { HomeLink, Lobby, LobbyPanel } from "./Lobby";

function enter(seat: Omit<HeldSeat, "usedAt">): void {
  holdSeat(seat);
  go({ table: seat.table }, "replace");
}

export function TakeSeat({ invite }: { invite: string }) {
  const { value, problem } = useFetched(() =>
    Promise.all([api<InviteInfo>("/api/invite", { token: invite }), api<GameList>("/api/games")]),
  );
  const unsentName = `join.${value?.[0].table}`;
  const taking = useSubmit(async (entered) => {
    if (!value) return;
    const [{ title, role }, name] = [value[0], entered("name")];
    const { table, seat, token } = await api<NewSeat>("/api/seats", { body: { invite, name } });
    usualName.value = name;
    lobbyInput.set(unsentName, undefined);
    enter({ table, seat, token, title, name, role });
  });
  if (problem) {
    return (
      <LobbyPanel title={t("この招待を開けません", "This invite cannot be opened")}>
        <Problem text={problem} />
        <HomeLink />
      </LobbyPanel>
    );
  }
  if (!value) return <Lobby>{null}</Lobby>;
  const [{ table, title, game, role }, { games }] = value;
  const played = games.find(({ name }) => name === game);
  const held = heldSeats.value.filter((seat) => seat.table === table);
  return (
    <LobbyPanel title={title}>
      {played && (
        <p>
          <b>{read(played.title)}</b>
          <br />
          <span class="hint">{read(played.blurb)}</span>
        </p>
      )}
      {held.map((seat) => (
        <button key={seat.token} type="button" class="button primary" onClick={() => enter(seat)}>
          {t(
            `${seat.name}（${read(ROLES[seat.role])}）として戻る`,
            `Return as ${seat.name} (${read(ROLES[seat.role])})`,
          )}
        </button>
      ))}
      <form class="stack" onSubmit={taking.onSubmit}>
        <TextField
          name="name"
          label={t("あなたの名前", "Your name")}
          initial={lobbyInput.get(unsentName) ?? (held.length ? "" : usualName.value)}
          changed={(text) => lobbyInput.set(unsentName, text)}
          mistake={taking.mistake}
        />
        <Problem text={taking.problem} />
        <button type="submit" class={`button ${held.length ? "" : "primary"}`} aria-busy={taking.busy}>
          {role === "spectator" ? t("見学する", "Watch this table") : t("プレイヤーとして参加", "Join as a player")}
        </button>
      </form>
    </LobbyPanel>
  );
}

export function OpenSeat({ token }: { token: string }) {
  const { value, problem } = useFetched(() => api<SeatInfo>("/api/seat", { token }));
  useEffect(() => {
    if (value) enter({ ...value, game: undefined, token });
  }, [value]);
  if (!problem) return <Lobby>{null}</Lobby>;
  return (
    <LobbyPanel title={t("この席を開けません", "This seat cannot be opened")}>
      <Problem text={problem} />
      <HomeLink />
    </LobbyPanel>
  );
}

export function NoSeat() {
  return (
    <LobbyPanel title={t("この端末には、この卓の席がありません", "This device has no seat at that table")}>
      <p>
        {t(
          "はじめての方は、GMに招待リンクをもらってください。別の端末で参加している場合は、そちらのメニューの「別の端末で開く」から席を移せます。",
          "Ask the GM for an invite link. If you already play on another device, choose “Open on another device” in its menu.",
        )}
      </p>
      <HomeLink />
    </LobbyPanel>
  );
}
