import { useEffect, useMemo, useState } from "preact/hooks";
import { isTooLarge } from "../live/outbox";
import type { PreviewAnswer } from "../live/questions";
import type { LiveTable } from "../live/table";
import type { Command } from "../wire/derived";

const TYPING_PAUSE_MS = 150;

/** What the server would do with exactly this command, at the table as it is now. Undefined while that is unknown. */
export function usePreview(table: LiveTable, command: Command | null, attempt = 0): PreviewAnswer | undefined {
  const isLive = table.status.value === "live";
  const question = useMemo(
    () => (command && isLive && !isTooLarge(command) ? { command } : null),
    [JSON.stringify(command), isLive, table.view.value, attempt],
  );
  const [last, setLast] = useState<{ question: unknown; answer: PreviewAnswer } | null>(null);
  useEffect(() => {
    if (!question) return;
    let withdraw = () => {};
    const timer = setTimeout(() => {
      withdraw = table.previews.ask(question.command, (answer) => setLast({ question, answer }));
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      withdraw();
    };
  }, [question]);
  return last?.question === question ? last.answer : undefined;
}
