// From an action's fields and what was entered, to the command that is sent.
import { numberFrom } from "../ui/keys";
import type { Command, Field, Option } from "../wire/display";
import { read } from "../words";

export type Answers = Record<string, unknown>;

const isEmpty = (answer: unknown) => answer == null || (typeof answer === "string" && !answer.trim());

export function rowsOf(answer: unknown): Answers[] {
  return Array.isArray(answer) ? answer : [];
}

export function startingAnswers(fields: Field[], given: Answers = {}): Answers {
  const answers = { ...given };
  for (const field of fields) {
    const answer = given[field.name] ?? field.default;
    const { kind, columns = [], options = [], low = 0, optional } = field;
    if (kind === "rows") {
      const rows = rowsOf(answer);
      const missing = Array.from({ length: Math.max(0, low - rows.length) }, () => ({}));
      answers[field.name] = [...rows, ...missing].map((row) => startingAnswers(columns, row));
    } else if (kind === "choice" && !options.some(({ value }) => value === answer)) {
      answers[field.name] = optional ? null : options[0]?.value;
    } else {
      answers[field.name] = answer ?? (kind === "choices" ? [] : kind === "flag" ? false : null);
    }
  }
  return answers;
}

/** `base` with the answers written over it. An optional field that is empty is left out. */
export function filled<T extends Answers | Command>(base: T, fields: Field[], answers: Answers): T {
  const result: Answers = { ...base };
  for (const { name, kind = "text", optional, columns = [] } of fields) {
    const answer = answers[name];
    if (isEmpty(answer) && (optional || kind === "number" || kind === "choice")) delete result[name];
    else if (kind === "rows") result[name] = rowsOf(answer).map((row) => filled(row, columns, row));
    else if (kind === "number" && typeof answer === "string") result[name] = numberFrom(answer);
    else result[name] = answer ?? "";
  }
  return result as T;
}

/** The first field that must be answered and is not. */
export function firstMissing(fields: Field[], answers: Answers): Field | undefined {
  for (const field of fields) {
    const answer = answers[field.name];
    const inRow = rowsOf(field.kind === "rows" && answer).map((row) => firstMissing(field.columns ?? [], row));
    if (inRow.some(Boolean)) return inRow.find(Boolean);
    const short = Array.isArray(answer) ? answer.length < (field.low ?? 0) : isEmpty(answer);
    if (short && !field.optional) return field;
  }
}

/** A preset's words are the answer where the command has no name for them, as for a title. */
export function answerFor({ kind = "text" }: Field, option: Option): unknown {
  return kind === "text" && option.fills ? read(option.label) : option.value;
}

/** A row that begins with a choice, such as of a power or a character, takes one that no other row has. */
export function newRow(columns: Field[], rows: Answers[]): Answers {
  const [first] = columns;
  const free =
    first?.kind === "choice" && first.options?.find(({ value }) => rows.every((row) => row[first.name] !== value));
  return startingAnswers(columns, free ? { [first.name]: free.value } : {});
}
