import { useEffect, useState } from "preact/hooks";
import type { ForecastAnswer } from "../live/questions";
import type { LiveTable } from "../live/table";
import type { Command } from "../wire/derived";

/** The odds of `command`, requested again when it or `terms` changes. The old odds are `stale` in the meantime. */
export function useForecast(table: LiveTable, command: Command | null, terms: unknown, delay = 0) {
  const question = command && JSON.stringify([command, terms]);
  const [answer, setAnswer] = useState<{ question: string; latest: ForecastAnswer } | null>(null);
  useEffect(() => {
    if (!command || !question) return;
    let withdraw = () => {};
    const timer = setTimeout(() => {
      withdraw = table.forecasts.ask(command, (latest) => setAnswer({ question, latest }));
    }, delay);
    return () => {
      clearTimeout(timer);
      withdraw();
    };
  }, [question]);
  const latest = question ? answer?.latest : undefined;
  return {
    forecasts: latest && "forecasts" in latest ? latest.forecasts : [],
    problem: latest && "problem" in latest ? latest.problem : null,
    stale: !!question && answer?.question !== question,
  };
}
