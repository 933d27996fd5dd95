import type { Writing } from "../live/draft";
import type { LiveTable } from "../live/table";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { openDialog } from "../ui/overlays";
import type { Character } from "../wire/view";
import { listed, ROLES, read, t } from "../words";

export function ownCharacters(table: LiveTable): Character[] {
  const { characters } = table.view.value;
  const mine = (owner?: string) => (owner ? owner === table.seat : table.isGm);
  return Object.values(characters).flatMap(({ character, editable }) =>
    editable && mine(character.owner) ? [character] : [],
  );
}

/** Who is speaking: a character's id, "self" or "narration". Out-of-character tabs are for speaking as oneself. */
export function voiceOf(table: LiveTable, { voice, tab }: Writing): string {
  const own = ownCharacters(table);
  const valid = voice === "self" || (voice === "narration" && table.isGm) || own.some(({ id }) => id === voice);
  if (tab === "chatter") return "self";
  if (voice && valid) return voice;
  return (!table.isGm && own[0]?.id) || "self";
}

export function VoicePicker({ table, voice }: { table: LiveTable; voice: string }) {
  return (
    <select
      class="voice"
      aria-label={t("発言者", "Speak as")}
      value={voice}
      disabled={table.draft.tab.value === "chatter"}
      onChange={(event) => table.draft.set({ voice: event.currentTarget.value })}
    >
      <option value="self">{table.view.value.seats[table.seat]?.name}</option>
      {table.isGm && <option value="narration">{t("ナレーション", "Narration")}</option>}
      {ownCharacters(table).map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function WhisperButton({ table, to }: { table: LiveTable; to: string[] }) {
  const { seats } = table.view.value;
  const names = listed(to.map((seat) => seats[seat]?.name ?? ""));
  return (
    <span class={`whisper ${to.length ? "on" : ""}`}>
      <button
        type="button"
        aria-haspopup="dialog"
        onClick={() => openDialog((close) => <Recipients table={table} close={close} />)}
      >
        <Icon name="lock" />
        <span>{to.length ? t(`${names}への秘話`, `Whisper to ${names}`) : t("秘話", "Whisper")}</span>
      </button>
      {to.length > 0 && (
        <button
          type="button"
          aria-label={t("秘話をやめる", "Stop whispering")}
          onClick={() => table.draft.set({ whisper: [] })}
        >
          <Icon name="close" />
        </button>
      )}
    </span>
  );
}

function Recipients({ table, close }: { table: LiveTable; close: () => void }) {
  const { whisper } = table.draft.writing.value;
  const listens = (id: string, role: string, removed?: boolean) =>
    whisper.includes(id) || (role !== "spectator" && !removed);
  const others = Object.values(table.view.value.seats).filter(
    ({ id, role, removed }) => id !== table.seat && listens(id, role, removed),
  );
  const toggle = (id: string) =>
    table.draft.set({ whisper: whisper.includes(id) ? whisper.filter((seat) => seat !== id) : [...whisper, id] });
  return (
    <Dialog title={t("秘話の相手", "Whisper to")} onClose={close} size="small">
      <p class="hint">
        {others.length
          ? t(
              "あなたと選んだ人だけが読めます。選ばなければGMにも見えません。",
              "Only you and those you choose can read it: not even the GM, unless chosen.",
            )
          : t("まだほかの参加者がいません。", "Nobody else is at the table yet.")}
      </p>
      <div>
        {others.map(({ id, name, role }) => (
          <label key={id} class="switch">
            <input type="checkbox" checked={whisper.includes(id)} onChange={() => toggle(id)} />
            {name} <span class="tag">{read(ROLES[role])}</span>
          </label>
        ))}
      </div>
      <footer class="dialog-foot">
        <button type="button" class="button primary" onClick={close}>
          {t("決定", "Done")}
        </button>
      </footer>
    </Dialog>
  );
}
