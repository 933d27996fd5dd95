import { useEffect, useState } from "preact/hooks";
import type { Foreseen } from "../live/questions";
import type { LiveTable } from "../live/table";
import type { Command } from "../wire/derived";

/** The odds of `command`, asked for again when it or `terms` changes. Until the new ones come, the old are `stale`. */
export function useForecast(table: LiveTable, command: Command | null, terms: unknown, delay = 0) {
  const question = command && JSON.stringify([command, terms]);
  const [answer, setAnswer] = useState<{ question: string; foreseen: Foreseen } | null>(null);
  useEffect(() => {
    if (!command || !question) return;
    let withdraw = () => {};
    const timer = setTimeout(() => {
      withdraw = table.forecasts.ask(command, (foreseen) => setAnswer({ question, foreseen }));
    }, delay);
    return () => {
      clearTimeout(timer);
      withdraw();
    };
  }, [question]);
  const foreseen = question ? answer?.foreseen : undefined;
  return {
    forecasts: foreseen && "forecasts" in foreseen ? foreseen.forecasts : [],
    problem: foreseen && "problem" in foreseen ? foreseen.problem : null,
    stale: !!question && answer?.question !== question,
  };
}
