// The band above the chat box: who will read the line, and what it will do.
import type { ChatAudience } from "../live/drafts";
import type { PreviewAnswer } from "../live/questions";
import type { LiveTable } from "../live/table";
import { Icon, type IconName } from "../ui/Icon";
import type { Preview } from "../wire/types";
import { listed, read, t } from "../words";

export interface Readers {
  kind: "everyone" | "whisper" | "gm" | "secret" | "unknown";
  words: string;
}

const ICONS: Record<Readers["kind"], IconName> = {
  everyone: "people",
  whisper: "whisper",
  gm: "lock",
  secret: "hidden",
  unknown: "help",
};

/** The readers that the tab and the whisper setting imply. The text can only narrow them. */
export function chosenReaders(table: LiveTable, { tab, whisper }: ChatAudience): Readers {
  return readersOf(table, tab === "gm" ? { gm: true } : whisper.length ? { seats: whisper } : undefined);
}

export function readersOf(table: LiveTable, to: Preview["to"]): Readers {
  if (!to) return { kind: "everyone", words: t("全員に公開", "To everyone") };
  const { seats = [], gm } = to;
  if (gm && !seats.length) return { kind: "gm", words: t("GMのみ", "GM only") };
  if (gm) {
    const words = table.isGm
      ? t("シークレット：あなたのみ", "Secret: only you")
      : t("シークレット：あなたとGMのみ", "Secret: you and the GM");
    return { kind: "secret", words };
  }
  const others = seats.filter((seat) => seat !== table.seat);
  const names = listed(others.map((seat) => table.view.value.seats[seat]?.name ?? "?"));
  return { kind: "whisper", words: names ? t(`${names}への秘話`, `Whisper to ${names}`) : t("あなたのみ", "Only you") };
}

export const unknownReaders = (): Readers => ({ kind: "unknown", words: t("宛先は未確認", "Readers not checked") });

interface Props {
  table: LiveTable;
  readers: Readers;
  /** Left out while the box is empty, and null until the server has answered. */
  answer?: PreviewAnswer | null | undefined;
}

export function ReadersBand({ table, readers, answer }: Props) {
  const effect = answer === undefined ? null : effectOf(answer, table.status.value === "live");
  return (
    <div id="readers" class="readers">
      <Icon name={ICONS[readers.kind]} />
      <b aria-live="polite">{readers.words}</b>
      {effect && (
        <span key={effect.kind} class={`effect ${effect.kind}`}>
          {effect.icon && <Icon name={effect.icon} />}
          <span>{effect.words}</span>
        </span>
      )}
    </div>
  );
}

function effectOf(answer: PreviewAnswer | null, isLive: boolean): { kind: string; words: string; icon?: IconName } {
  if (!isLive) return { kind: "offline", icon: "clock", words: t("接続後に送信", "Sent once online") };
  if (!answer) return { kind: "waiting", words: t("確認中…", "Checking…") };
  if ("problem" in answer) return { kind: "refused", icon: "warning", words: t("送れません", "Can't be sent") };
  if (answer.draws) return { kind: "rolls", icon: "die", words: t("ダイスを振る", "Rolls dice") };
  const account = answer.lines?.find(({ text }) => text)?.text;
  return account ? { kind: "acts", words: read(account) } : { kind: "speaks", words: t("発言", "Speech") };
}
