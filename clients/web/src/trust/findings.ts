// The findings that checking can report. The Python client and `takuroku verify` read the same catalogue.
import catalogue from "../../../../events/takuroku_events/log/findings.json";
import type { Text } from "../wire/types";
import type { Doubt } from "./own-hashes";

export type Code = keyof typeof catalogue;
/** `broken` is what no honest server could do. `weaker` is what an honest one can cause too, but proves less. */
export type Level = "sound" | "weaker" | "broken";

export interface Finding {
  seq: number;
  code: Code;
  text: Text;
  fault: boolean;
  /** If given, the finding holds only while this does. */
  doubt?: Doubt | undefined;
}

type Values = Record<string, string | number>;
export type Report = (seq: number, code: Code, values?: Values, doubt?: Doubt) => void;

export function finding(seq: number, code: Code, values: Values = {}, doubt?: Doubt): Finding {
  const { ja, en, level } = catalogue[code];
  const fill = (words: string) => words.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  return { seq, code, text: { ja: fill(ja), en: fill(en) }, fault: level === "broken", doubt };
}

/** Whether a finding needs no banner, because people already see it on the roll or in a refusal. */
export function isQuiet({ code }: Finding): boolean {
  return "quiet" in catalogue[code];
}

export function levelOf(findings: Finding[]): Level {
  return findings.some(({ fault }) => fault) ? "broken" : findings.length ? "weaker" : "sound";
}
