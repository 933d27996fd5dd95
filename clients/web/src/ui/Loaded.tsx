import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Text } from "../wire/types";
import { t } from "../words";
import { Problem } from "./Problem";
import { useFetched } from "./requests";

export interface Answer<T> {
  value?: T;
  problem?: Text;
  again(): void;
}

/** Asks whenever `inputs` change. The last answer stands until the next has come. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [attempt, setAttempt] = useState(0);
  return { ...useFetched(ask, [...inputs, attempt]), again: () => setAttempt((before) => before + 1) };
}

export function Loaded<T>({ answer, children }: { answer: Answer<T>; children: (value: T) => ComponentChildren }) {
  if (answer.value !== undefined) return <>{children(answer.value)}</>;
  if (!answer.problem) return <Waiting />;
  return (
    <Problem text={answer.problem}>
      <button type="button" class="button small" onClick={answer.again}>
        {t("再試行", "Try again")}
      </button>
    </Problem>
  );
}

export function Waiting() {
  return (
    <p class="hint awaited" role="status">
      {t("読み込み中…", "Loading…")}
    </p>
  );
}
