import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LiveTable } from "../live/table";
import { Icon } from "../ui/Icon";
import { isComposing } from "../ui/keys";
import { Problem } from "../ui/Problem";
import type { Command } from "../wire/display";
import { t } from "../words";
import { looksLikeRoll, paletteLines, suggestions } from "./palette";
import { ownCharacters, VoicePicker, voiceOf, WhisperButton } from "./Voice";

const USUAL_ROLLS = ["1D6", "2D6", "1D10", "1D20", "1D100", "S2D6"];

export function Composer({ table, tab }: { table: LiveTable; tab: string }) {
  const { draft } = table;
  const writing = draft.writing.value;
  const { text } = writing;
  const whisper = table.plays ? writing.whisper : [];
  const box = useRef<HTMLTextAreaElement>(null);
  const [list, setList] = useState<"typed" | "all" | "closed">("closed");
  const [active, setActive] = useState(-1);
  /** How many lines back in the history the box is. */
  const back = useRef(0);

  const voice = voiceOf(table, writing);
  const own = ownCharacters(table);
  const speaker = own.find(({ id }) => id === voice);
  const palette = paletteLines((speaker ?? (own.length === 1 && !table.isGm ? own[0] : undefined))?.palette);
  const everything = [...new Set([...palette, ...USUAL_ROLLS])];
  const offered = list === "all" ? everything : list === "typed" ? suggestions(palette, text) : [];

  useLayoutEffect(() => {
    const area = box.current;
    if (!area) return;
    area.style.height = "";
    if (text && area.scrollHeight > area.clientHeight) area.style.height = `${area.scrollHeight + 2}px`;
  }, [text]);

  useEffect(() => {
    if (!offered.length) return;
    const elsewhere = ({ target }: Event) => (target as Element).closest(".composer") || setList("closed");
    addEventListener("pointerdown", elsewhere);
    return () => removeEventListener("pointerdown", elsewhere);
  }, [offered.length > 0]);

  function put(now: string, then: typeof list = "closed") {
    draft.set({ text: now });
    setList(then);
    setActive(-1);
  }

  async function send() {
    // Read anew: a second Enter may come before the box is drawn again.
    const line = draft.writing.value.text;
    if (!line.trim()) return;
    const command: Command = { type: "say", text: line, tab };
    if (speaker) command.character = speaker.id;
    if (voice === "narration") command.narration = true;
    if (whisper.length) command.whisper = whisper;
    put("");
    back.current = 0;
    draft.refusal.value = null;
    const problem = await table.send(command, line, { draws: looksLikeRoll(line) });
    if (problem) draft.refuse(command, problem);
  }

  /** False if the key is the text's own, as when it moves between lines or would overwrite a draft. */
  function recall(step: number): boolean {
    const history = ["", ...new Set(table.ledger.value.typed.map((line) => line.text).reverse())];
    const next = history[back.current + step];
    if (text !== history[back.current] || next === undefined) return false;
    back.current += step;
    put(next);
    return true;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const chosen = offered[event.key === "Tab" && list === "typed" ? Math.max(0, active) : active];
    if (step && offered.length)
      setActive((Math.max(active, step < 0 ? 0 : -1) + step + offered.length) % offered.length);
    else if (step) {
      if (!recall(-step)) return;
    } else if (chosen && !event.shiftKey && (event.key === "Enter" || event.key === "Tab")) put(chosen);
    else if (event.key === "Enter" && !event.shiftKey) send();
    else if (event.key === "Escape" && offered.length) setList("closed");
    else return;
    event.preventDefault();
  }

  function onInput(now: string) {
    put(now, "typed");
    back.current = 0;
    if (!draft.refusal.value?.aside) draft.refusal.value = null;
    // That someone is whispering is nobody else's business.
    if (now && !whisper.length && tab !== "gm") table.presence.typingHere();
  }

  const refusal = draft.refusal.value;
  const aside = refusal?.aside;
  return (
    <div class={`composer ${whisper.length || tab === "gm" ? "secret" : ""}`}>
      <Suggestions
        lines={offered}
        active={active}
        choose={(line) => {
          put(line);
          box.current?.focus();
        }}
      />
      <Problem text={refusal?.problem.text}>
        {aside && (
          <button type="button" class="button small" onClick={() => draft.swap()}>
            {t("もう一方の入力に切り替え", "Swap with the other line")}
          </button>
        )}
      </Problem>
      {table.plays && (
        <div class="composer-tools">
          <VoicePicker table={table} voice={voice} />
          <WhisperButton table={table} to={whisper} />
          <button
            type="button"
            class="palette-button"
            aria-expanded={list === "all"}
            onClick={(event) => {
              setList(list === "all" ? "closed" : "all");
              // From the keyboard, the arrows then move through it. On a phone that would raise the keys over it.
              if (!event.detail) box.current?.focus();
            }}
          >
            <Icon name="die" />
            {t("パレット", "Palette")}
          </button>
        </div>
      )}
      <div class="composer-box">
        <textarea
          ref={box}
          class="input"
          rows={1}
          aria-label={t("発言またはダイス", "Message or dice")}
          aria-autocomplete="list"
          aria-controls={offered.length ? "palette" : undefined}
          aria-activedescendant={offered[active] ? `palette-${active}` : undefined}
          placeholder={
            table.plays ? t("発言、または 2D6+1 など", "Say something, or roll 2D6+1") : t("発言", "Say something")
          }
          enterkeyhint="send"
          value={text}
          onInput={(event) => onInput(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button
          type="button"
          class="button primary"
          aria-label={t("送信", "Send")}
          onMouseDown={keepFocus}
          onClick={send}
        >
          <Icon name="send" />
        </button>
      </div>
    </div>
  );
}

const keepFocus = (event: Event) => event.preventDefault();

function Suggestions({ lines, active, choose }: { lines: string[]; active: number; choose: (line: string) => void }) {
  useLayoutEffect(() => {
    document.getElementById(`palette-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  if (!lines.length) return null;
  return (
    <div id="palette" class="palette" role="listbox" aria-label={t("パレット", "Palette")}>
      {lines.map((line, place) => (
        <button
          key={line}
          id={`palette-${place}`}
          type="button"
          role="option"
          aria-selected={place === active}
          onMouseDown={keepFocus}
          onClick={() => choose(line)}
        >
          {line}
        </button>
      ))}
    </div>
  );
}
