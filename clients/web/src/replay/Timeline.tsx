import { useMemo, useState } from "preact/hooks";
import type { Span } from "../recording/recording";
import type { Line } from "../wire/types";
import { t } from "../words";
import { asSentence } from "./labels";
import type { Playback } from "./playback";

const WIDTH = 1000;
const SNAP_PX = 6;
/** Good rolls stand above the track and bad ones hang below it, so no outcome is told by colour alone. */
export const STROKES = {
  session: "0v40",
  critical: "20v-17",
  success: "20v-11",
  intermediate: "15v10",
  roll: "17v6",
  failure: "20v11",
  fumble: "20v17",
  check: "20h.01",
  dispute: "2v36",
};

/** An entry's position along the timeline, from 0 to 1. */
const along = (seq: number, { first, last }: Span) => (seq - first) / Math.max(1, last - first);

function shapeOf({ kind, outcome }: Line): string {
  return kind === "roll" ? (outcome ?? kind) : kind;
}

export function Timeline({ playback }: { playback: Playback }) {
  const [span, position, landmarks] = [playback.span.value, playback.position.value, playback.landmarks.all.value];
  const [near, setNear] = useState<Line | undefined>();
  const paths = useMemo(
    () =>
      Object.entries(STROKES).map(([shape, stroke]) => {
        const seqs =
          shape === "session"
            ? playback.recording.sessionStarts.filter((seq) => seq > span.first && seq <= span.last)
            : landmarks.flatMap((line) => (shapeOf(line) === shape ? [line.seq] : []));
        const places = new Set(seqs.map((seq) => Math.round(along(seq, span) * WIDTH)));
        return <path key={shape} class={`at-${shape}`} d={[...places].map((x) => `M${x} ${stroke}`).join("")} />;
      }),
    [landmarks, span],
  );

  function point({ clientX, pointerType, buttons, currentTarget }: PointerEvent) {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const away = ({ seq }: Line) => Math.abs(left + along(seq, span) * width - clientX);
    const close = pointerType === "mouse" && !buttons ? landmarks.filter((line) => away(line) < SNAP_PX) : [];
    setNear(close.sort((a, b) => away(a) - away(b))[0]);
  }

  const place = (seq: number) => ({ "--along": String(along(seq, span)) });
  return (
    <div
      class={`timeline ${span.last - span.first > 200 ? "crowded" : ""}`}
      style={place(position)}
      onPointerMove={point}
      onPointerLeave={() => setNear(undefined)}
    >
      <svg class="marks" viewBox={`0 0 ${WIDTH} 40`} preserveAspectRatio="none" aria-hidden="true">
        {paths}
      </svg>
      <input
        type="range"
        min={span.first}
        max={span.last}
        value={position}
        aria-label={t("タイムライン", "Timeline")}
        aria-valuetext={t(`${span.last}件中${position}件目`, `Entry ${position} of ${span.last}`)}
        onKeyDown={() => setNear(undefined)}
        onInput={(event) => playback.seek(near?.seq ?? event.currentTarget.valueAsNumber)}
      />
      {near && (
        <p class="timeline-tip paper" style={place(near.seq)} aria-hidden="true">
          <b>#{near.seq}</b> {asSentence(near)}
        </p>
      )}
    </div>
  );
}
