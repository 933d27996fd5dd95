import { forgetSeat, type HeldSeat, heldSeats, holdSeat, hostKey } from "../device/seats";
import { linkTo } from "../route";
import { Dice } from "../ui/Dice";
import { IconButton } from "../ui/Icon";
import { confirmThen, openDialog } from "../ui/overlays";
import { Problem } from "../ui/Problem";
import { useFetched } from "../ui/requests";
import { Seal } from "../ui/Seal";
import { api } from "../wire/api";
import type { Die, GameList } from "../wire/types";
import { dateOf, ROLES, read, t } from "../words";
import { HostDialog } from "./Host";
import { Lobby } from "./Lobby";
import { NewTable } from "./NewTable";

const A_STRAIGHT: Die[] = [9, 4, 5, 6].map((face) => ({ sides: 10, face, mark: face === 9 ? "plain" : "counted" }));

export function Home() {
  const { value: games, problem } = useFetched(() => api<GameList>("/api/games"));
  const seats = heldSeats.value;
  return (
    <Lobby>
      <div class="home">
        <div class="home-side">
          <div class="hero">
            <div class="hero-dice" aria-hidden="true">
              <Dice rows={[{ dice: A_STRAIGHT }]} />
              <Seal kind="witnessed" />
            </div>
            <h1>{t("その出目に、証を。", "Never take a roll on trust.")}</h1>
            <p>
              {t(
                "TRPGをその場で遊び、あとから見返せる卓。どのロールにも参加者のブラウザが立ち会い、出目をその場で検証します。",
                "A table for live role-playing that keeps the whole record. Everyone's browser witnesses and checks each roll, so nobody has to take the GM's word, or the server's.",
              )}
            </p>
          </div>
          <section class="panel paper stack">
            <h2>{t("参加している卓", "My tables")}</h2>
            {seats.length ? (
              <ul class="listed">
                {seats.map((seat) => (
                  <MyTable key={seat.token} seat={seat} />
                ))}
              </ul>
            ) : (
              <p class="hint">
                {t(
                  "まだありません。プレイヤーの方は、GMから届いた招待リンクを開いてください。アカウントは不要です。",
                  "None yet. To join one, open the invite link from your GM. You need no account.",
                )}
              </p>
            )}
          </section>
        </div>
        <section class="panel paper stack">
          <h2>{t("卓を開く", "Open a table")}</h2>
          <Problem text={problem} />
          {games && <NewTable games={games} />}
          {hostKey.value && (
            <button
              type="button"
              class="button quiet small"
              onClick={() => openDialog((close) => <HostDialog close={close} />)}
            >
              {t("ホスト：このサーバーの卓を管理", "Host: manage this server's tables")}
            </button>
          )}
        </section>
      </div>
    </Lobby>
  );
}

function MyTable({ seat }: { seat: HeldSeat }) {
  const forget = t("この端末から外す", "Forget on this device");
  const warning = t(
    `「${seat.title}」の席をこの端末から外します。戻るには、席のリンクかGM（GMならホスト）による再発行が必要です。`,
    `This device will no longer open “${seat.title}”. To come back you will need your seat's link, or a new one from the GM or the host.`,
  );
  return (
    <li>
      <a class="listed-main" href={linkTo({ table: seat.table })} onClick={() => holdSeat(seat)}>
        <b>{seat.title}</b>
        <span class="hint">
          {[seat.game && read(seat.game), `${seat.name} (${read(ROLES[seat.role])})`, dateOf(seat.usedAt)]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </a>
      <IconButton
        icon="close"
        label={`${forget}: ${seat.title}`}
        onClick={() => confirmThen(forget, warning, () => forgetSeat(seat))}
      />
    </li>
  );
}
