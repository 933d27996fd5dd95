import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { touchOnly } from "../device/preferences";
import { audienceOf, keyOf, voiceOf } from "../live/drafts";
import type { LiveTable } from "../live/table";
import { SendPictureButton } from "../pictures/openers";
import { useLiveTexts } from "../sheet/useTexts";
import { SystemButton } from "../systems/SystemButton";
import { Icon } from "../ui/Icon";
import { isComposing, keepFocus } from "../ui/input";
import { Problem } from "../ui/Problem";
import { read, t } from "../words";
import { HeadingPicker, PaletteList } from "./PaletteList";
import { linesOf, paletteSections, search, suggestions } from "./palette";
import { ReadersBand } from "./Readers";
import { UnsentLines } from "./UnsentLines";
import { lineIn, useLinePreview } from "./useLinePreview";
import { ExpressionPicker, VoicePicker, WhisperButtons } from "./Voice";

const VOICE_LOST = {
  ja: "その発言者はもう使えません。誰として発言するか選んでください。",
  en: "That voice is no longer yours. Choose whom to speak as.",
};
const USUAL_ROLLS = ["1D6", "2D6", "1D10", "1D20", "1D100", "S2D6"];
const MOST_LINES_WITHOUT_SEARCH = 12;

/** A touch keyboard has no Shift+Enter, so there Enter makes a new line. A keyboard attached to it has Ctrl+Enter. */
function sendsLine({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && (!touchOnly.value || ctrlKey || metaKey);
}

export function Composer({ table }: { table: LiveTable }) {
  const { drafts, voice } = table;
  const { text, audience } = drafts;
  const box = useRef<HTMLTextAreaElement>(null);
  const [list, setList] = useState<"typed" | "all" | "closed">("closed");
  const [active, setActive] = useState(-1);
  const [query, setQuery] = useState("");
  const scrolled = useRef(0);
  /** How many steps back the user has gone in the input history. */
  const back = useRef(0);

  const typed = useRef("");
  const { command, answer, preview, expectedRefusal, readers } = useLinePreview(table, typed);

  const own = voice.characters;
  const speaker = voice.character ?? (own.length === 1 && !table.isGm ? own[0] : undefined);
  const texts = useLiveTexts(table, speaker && table.view.value.characters[speaker.id]);
  const written = texts.value?.palette;
  const sections = useMemo(() => paletteSections(written), [written]);
  const palette = linesOf(sections);
  const usual = USUAL_ROLLS.filter((roll) => !palette.includes(roll));
  const whole = [
    ...sections,
    { heading: sections.some(({ heading }) => heading) ? t("ダイス", "Dice") : "", lines: usual },
  ];
  const everything = linesOf(whole);
  const shown =
    list === "all"
      ? search(whole, query)
      : [{ heading: "", lines: list === "typed" ? suggestions(palette, text) : [] }];
  const offered = linesOf(shown);
  const isListShown = list === "all" || offered.length > 0;

  useLayoutEffect(() => {
    const area = box.current;
    if (!area) return;
    area.style.height = "";
    if (text && area.scrollHeight > area.clientHeight) area.style.height = `${area.scrollHeight + 2}px`;
  }, [text]);

  useLayoutEffect(() => {
    back.current = scrolled.current = 0;
    setList("closed");
  }, [keyOf(audience), voice.current]);

  useEffect(() => {
    if (!isListShown) return;
    const elsewhere = ({ target }: Event) => (target as Element).closest(".composer") || setList("closed");
    addEventListener("pointerdown", elsewhere);
    return () => removeEventListener("pointerdown", elsewhere);
  }, [isListShown]);

  function put(now: string, then: typeof list = "closed") {
    drafts.write(now);
    setList(then);
    setActive(-1);
  }

  /** Puts a palette line in the box. Text that was not a search for that line is set aside. */
  function pick(line: string) {
    if (!everything.includes(text) && !suggestions([line], text).length) drafts.replace(line);
    put(line);
    box.current?.focus();
  }

  function send(asSpeech = false) {
    // Read the current draft, because a second Enter may come before the next render.
    const line = lineIn(table);
    if (!line) return;
    const draws = JSON.stringify(line) === JSON.stringify(command) && preview ? !!preview.draws : undefined;
    put("");
    back.current = 0;
    table.outbox.addLine(asSpeech ? { ...line, speech: true } : line, String(line.text), { draws });
  }

  /** Steps through the input history. Returns false at either end, or if that would overwrite a draft. */
  function recall(step: number): boolean {
    const history = ["", ...historyOf(table)];
    const next = history[back.current + step];
    if (text !== history[back.current] || next === undefined) return false;
    back.current += step;
    put(next);
    return true;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const isSearching = event.currentTarget !== box.current;
    const takesFirst = isSearching ? event.key === "Enter" : event.key === "Tab" && list === "typed";
    const chosen = offered[takesFirst ? Math.max(0, active) : active];
    if (step && offered.length)
      setActive((Math.max(active, step < 0 ? 0 : -1) + step + offered.length) % offered.length);
    else if (step && !isSearching) {
      if (!recall(-step)) return;
    } else if (chosen && !event.shiftKey && (event.key === "Enter" || event.key === "Tab")) pick(chosen);
    else if (sendsLine(event) && !isSearching) send();
    else if (event.key === "Escape" && isListShown) {
      setList("closed");
      box.current?.focus();
    } else return;
    event.preventDefault();
  }

  function onInput(now: string) {
    put(now, "typed");
    back.current = 0;
    typed.current = now;
  }

  function searchFor(words: string) {
    setQuery(words);
    setActive(-1);
  }

  const listControl = {
    "aria-autocomplete": "list",
    "aria-controls": offered.length ? "palette" : undefined,
    "aria-activedescendant": offered[active] ? `palette-${active}` : undefined,
    onKeyDown,
  } as const;
  const refusal = drafts.refusal;
  const { code, speech } = refusal ?? expectedRefusal ?? {};
  const remedies = (
    <>
      {code === "other_game" && <SystemButton table={table} />}
      {speech && (
        <button type="button" class="button small" onMouseDown={keepFocus} onClick={() => send(true)}>
          {t("発言として送る", "Send as speech")}
        </button>
      )}
    </>
  );
  return (
    <div class={`composer for-${readers.kind}`}>
      {isListShown && (
        <PaletteList
          sections={shown}
          active={active}
          choose={pick}
          scrolled={list === "all" && !query ? scrolled : undefined}
        >
          {list === "all" && everything.length > MOST_LINES_WITHOUT_SEARCH && (
            <div class="palette-tools">
              <input
                type="search"
                class="input"
                aria-label={t("パレットを検索", "Search the palette")}
                placeholder={t("パレットを検索", "Search the palette")}
                value={query}
                onInput={(event) => searchFor(event.currentTarget.value)}
                {...listControl}
              />
              <HeadingPicker sections={shown} />
            </div>
          )}
        </PaletteList>
      )}
      {list !== "closed" && (
        <Problem text={texts.problem}>
          <button type="button" class="button small" onClick={texts.refetch}>
            {t("パレットを再読み込み", "Load the palette again")}
          </button>
        </Problem>
      )}
      <UnsentLines table={table} focus={() => box.current?.focus()} />
      <Problem text={voice.isLost ? VOICE_LOST : refusal?.text}>{remedies}</Problem>
      {expectedRefusal && !refusal && (
        <div class="problem expected">
          <span>{read(expectedRefusal.text)}</span>
          {remedies}
        </div>
      )}
      <div class="composer-head">
        <ReadersBand table={table} readers={readers} answer={command ? (answer ?? null) : undefined} />
        {table.plays && (
          <div class="composer-tools">
            <VoicePicker table={table} />
            <ExpressionPicker table={table} />
            {audience.tab !== "gm" && <WhisperButtons table={table} />}
            <SendPictureButton table={table} />
            <button
              type="button"
              class="palette-button"
              aria-expanded={list === "all"}
              onClick={(event) => {
                setList(list === "all" ? "closed" : "all");
                searchFor("");
                // Focus the box for keyboard users, so the arrows work. On a phone, its keyboard would cover the list.
                if (!event.detail) box.current?.focus();
              }}
            >
              <Icon name="die" />
              <span class="tool-name">{t("パレット", "Palette")}</span>
            </button>
          </div>
        )}
      </div>
      <div class="composer-box">
        <textarea
          ref={box}
          class="input"
          rows={1}
          aria-label={t("発言またはダイス", "Message or dice")}
          aria-describedby="readers"
          placeholder={
            table.plays ? t("発言、または 2D6+1 など", "Say something, or roll 2D6+1") : t("発言", "Say something")
          }
          enterkeyhint={touchOnly.value ? "enter" : "send"}
          value={text}
          onInput={(event) => onInput(event.currentTarget.value)}
          {...listControl}
        />
        <button
          type="button"
          class="button primary"
          aria-label={t("送信", "Send")}
          onMouseDown={keepFocus}
          onClick={() => send()}
        >
          <Icon name={preview?.draws ? "die" : "send"} />
        </button>
      </div>
    </div>
  );
}

/**
 * Lines typed for the current audience, latest first. A private line must also match the voice, because a hidden NPC's
 * voice may be all that kept it private.
 */
function historyOf({ log, drafts, voice }: LiveTable): Set<string> {
  const here = log.value.typed.filter(
    ({ command, isPrivate }) =>
      drafts.isOpen(audienceOf(command)) && (!isPrivate || voiceOf(command) === voice.current),
  );
  return new Set(here.map(({ command }) => String(command.text)).reverse());
}
