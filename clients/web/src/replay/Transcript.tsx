import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Waiting } from "../ui/Loaded";
import { dateOf, t } from "../words";
import { stretchOf } from "./chunk-cache";
import type { Setting } from "./context";
import type { Moment } from "./playback";
import { Passage } from "./ReplayLine";

const MARGIN_PX = 900;
const ROOM_PX = 56;
const MOST_LINES = 250;
/** How many stretches stay on each side of a line that was moved to. */
const REACH = 2;

/** The log around the current entry. It draws a few stretches, and slides them along as the reader scrolls. */
export function Transcript({ setting }: { setting: Setting }) {
  const moment = setting.player.moment.value;
  return moment ? <Stretches setting={setting} moment={moment} /> : <Waiting />;
}

function Stretches({ setting, moment }: { setting: Setting; moment: Moment }) {
  const { player } = setting;
  const { reel, recording } = player;
  const { first, last } = player.span.value;
  const box = useRef<HTMLDivElement>(null);
  const [, redraw] = useState({});
  const here = stretchOf(moment.seq);
  const held = useRef({
    from: here,
    to: here,
    seq: moment.seq,
    /** What the view does about the current line: centres it, keeps it in sight, or has been scrolled away. */
    aim: "centre" as "centre" | "sight" | "free",
    anchor: null as { row: HTMLElement; top: number } | null,
    top: 0,
    widening: false,
  }).current;

  if (held.seq !== moment.seq) {
    const isFar = here < held.from - 1 || here > held.to + 1;
    [held.from, held.to] = isFar ? [here, here] : [Math.min(held.from, here), Math.max(held.to, here)];
    held.aim = isFar ? "centre" : "sight";
    [held.from, held.to] = [Math.max(held.from, here - REACH), Math.min(held.to, here + REACH)];
    held.seq = moment.seq;
  }
  const lines = Array.from({ length: held.to - held.from + 1 }, (_, place) => reel.get(held.from + place)?.lines ?? [])
    .flat()
    .filter(({ seq }) => seq >= first && seq <= last);

  /** Not all browsers keep the reader's place when lines come and go above it. */
  function hold(view: HTMLElement) {
    const { anchor } = held;
    if (anchor?.row.isConnected) view.scrollTop += anchor.row.offsetTop - anchor.top;
    const row = view.querySelector<HTMLElement>(".is-now");
    if (!row || held.aim === "free") return;
    const lowest = row.offsetTop - ROOM_PX;
    const highest = row.offsetTop + row.offsetHeight + ROOM_PX - view.clientHeight;
    const isOutOfSight =
      row.offsetTop > view.scrollTop + 2 * view.clientHeight || lowest < view.scrollTop - view.clientHeight;
    const wanted = held.aim === "centre" || isOutOfSight ? (lowest + highest) / 2 : view.scrollTop;
    view.scrollTop = Math.min(lowest, Math.max(highest, wanted));
  }

  async function widen(view: HTMLElement) {
    const row = [...view.querySelectorAll<HTMLElement>(".passage")].find((row) => row.offsetTop >= view.scrollTop);
    held.anchor = row ? { row, top: row.offsetTop } : null;
    held.top = view.scrollTop;
    const { from, to } = held;
    const [above, below] = [view.scrollTop, view.scrollHeight - view.scrollTop - view.clientHeight];
    const up = above < MARGIN_PX && from > stretchOf(first);
    if (held.widening || player.problem.value || !(up || (below < MARGIN_PX && to < stretchOf(last)))) return;
    held.widening = true;
    const loaded = await reel.load(up ? from - 1 : to + 1).catch(player.fail);
    held.widening = false;
    if (loaded && from === held.from && to === held.to) {
      const spare = lines.length > MOST_LINES && to > from ? 1 : 0;
      [held.from, held.to] = up ? [from - 1, to - spare] : [from + spare, to + 1];
    }
    redraw({});
  }

  function arrange() {
    if (!box.current) return;
    hold(box.current);
    widen(box.current);
  }

  const latest = useRef(arrange);
  latest.current = arrange;
  useLayoutEffect(arrange);
  useEffect(() => {
    const observer = new ResizeObserver(() => latest.current());
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  // Marks come as the check goes on.
  recording.inspection.progress.value;
  recording.inspection.findings.value;
  player.problem.value;
  return (
    <section
      ref={box}
      class={`transcript ${player.playing.value ? "playing" : ""}`}
      aria-label={t("ログ", "Log")}
      tabIndex={0}
      onScroll={({ currentTarget: view }) => {
        if (Math.abs(view.scrollTop - held.top) > 1) held.aim = "free";
        widen(view);
      }}
    >
      <div class="ruled">
        {lines.map((line, place) => {
          const before = lines[place - 1];
          const isNewDay =
            before && before.at.slice(0, 13) !== line.at.slice(0, 13) && dateOf(before.at) !== dateOf(line.at);
          return (
            <Fragment key={line.seq}>
              {isNewDay && <p class="day">{dateOf(line.at)}</p>}
              <Passage
                setting={setting}
                line={line}
                mark={recording.inspection.markOf(line.seq)}
                when={line.seq === moment.line?.seq ? "now" : line.seq > moment.seq ? "later" : "earlier"}
              />
            </Fragment>
          );
        })}
      </div>
    </section>
  );
}
