// The lines that a ruling will write, shown before it is sent.
import { useRef } from "preact/hooks";
import type { PreviewAnswer } from "../live/questions";
import type { LiveTable } from "../live/table";
import { LineView } from "../log/LineView";
import type { Command } from "../wire/derived";
import type { Line } from "../wire/types";
import { t } from "../words";
import { usePreview } from "./usePreview";

const ANY_REASON = "…";

/** The reason cannot affect the result, so typing it requests no new preview. A new `attempt` does. */
export function useRulingPreview(
  table: LiveTable,
  command: Command | null,
  attempt: number,
): PreviewAnswer | undefined {
  return usePreview(table, command && { ...command, reason: ANY_REASON }, attempt);
}

interface Props {
  table: LiveTable;
  /** Undefined while the server is being asked. */
  lines: Line[] | undefined;
  reason: string;
}

export function RulingPreview({ table, lines, reason }: Props) {
  const last = useRef<Line[]>([]);
  last.current = lines ?? last.current;
  const title = t("ログに書き込まれる内容", "What this will write in the log");
  return (
    <section class={`ruling-preview ${lines ? "" : "stale"}`} aria-label={title} aria-busy={!lines}>
      <h3>{title}</h3>
      {last.current.map((line) => (
        <LineView
          key={line.seq}
          line={line.said === ANY_REASON ? { ...line, said: reason } : line}
          seats={table.view.value.seats}
        />
      ))}
      {!lines && <p class="hint">{t("確認しています…", "Working it out…")}</p>}
    </section>
  );
}
