// Validates a form's answers, and turns them into the command to send.
import { numberFrom } from "../ui/input";
import { labelled, numberMistake } from "../ui/mistakes";
import type { Command, Problem } from "../wire/derived";
import type { Field, Option, Text } from "../wire/types";
import { read } from "../words";

export type Answers = Record<string, unknown>;

export interface Mistake {
  /** The path of the field to show it at, such as `sides.1.modifier`. */
  field?: string;
  text: Text;
}

const NOTHING_CHANGES: Text = {
  ja: "このままでは何も変わりません。内容を変えるか、閉じてください。",
  en: "That would change nothing. Change something, or close the form.",
};

const isEmpty = (answer: unknown) => answer == null || (typeof answer === "string" && !answer.trim());

export function rowsOf(answer: unknown): Answers[] {
  return Array.isArray(answer) ? answer : [];
}

/** An answer for each field: the one given, or its default. A choice that is not on offer is dropped. */
export function startingAnswers(fields: Field[], given: Answers = {}): Answers {
  const answers: Answers = {};
  for (const { name, kind, default: usual, columns = [], options = [], low = 0 } of fields) {
    const answer = name in given ? given[name] : usual;
    const isOffered = (chosen: unknown) => options.some(({ value }) => value === chosen);
    if (kind === "rows") {
      const rows = rowsOf(answer);
      const missing = Array.from({ length: Math.max(0, low - rows.length) }, () => ({}));
      answers[name] = [...rows, ...missing].map((row) => startingAnswers(columns, row));
    } else if (kind === "choice") answers[name] = isOffered(answer) ? answer : null;
    else if (kind === "choices") answers[name] = Array.isArray(answer) ? answer.filter(isOffered) : [];
    else answers[name] = answer ?? (kind === "flag" ? false : null);
  }
  return answers;
}

/** `base` with the answers written over it. An optional field that is empty is left out. */
export function filled<T extends Answers | Command>(base: T, fields: Field[], answers: Answers): T {
  const result: Answers = { ...base };
  for (const { name, kind = "text", optional, columns = [] } of fields) {
    const answer = answers[name];
    if (isEmpty(answer) && (optional || kind === "number" || kind === "choice")) delete result[name];
    else if (kind === "rows") result[name] = rowsOf(answer).map((row) => filled({}, columns, row));
    else if (kind === "number" && typeof answer === "string") result[name] = numberFrom(answer);
    else result[name] = answer ?? "";
  }
  return result as T;
}

/** The first answer that is missing, or is not a number that its field allows. */
export function firstMistake(fields: Field[], answers: Answers): Mistake | undefined {
  for (const field of fields) {
    const { name, label, kind, columns = [], low = 0, optional } = field;
    const answer = answers[name];
    for (const [index, row] of rowsOf(kind === "rows" && answer).entries()) {
      const inRow = firstMistake(columns, row);
      if (inRow) return { ...inRow, field: `${name}.${index}.${inRow.field}` };
    }
    if (Array.isArray(answer) ? answer.length < low : isEmpty(answer)) {
      if (optional) continue;
      const few = labelled(label, { ja: `${low}つ以上選んでください。`, en: `Choose at least ${low}.` });
      const ja = `「${label.ja}」を${kind === "choice" ? "選んで" : "入力して"}ください。`;
      return { field: name, text: Array.isArray(answer) ? few : { ja, en: `“${label.en}” is needed.` } };
    }
    const wrong = kind === "number" && numberMistake(answer, field);
    if (wrong) return { field: name, text: labelled(label, wrong) };
  }
}

/** Attaches a refusal to the field that it is about, and prefixes the field's label. */
export function mistakeOf(fields: Field[], { code, field: path = "", text }: Problem): Mistake {
  const [name, row, column] = path.split(".");
  const field = fields.find((field) => field.name === name);
  if (!field) return { text: code === "no_change" ? NOTHING_CHANGES : text };
  const inRow = field.columns?.find(({ name }) => name === column);
  return { field: inRow ? `${name}.${row}.${column}` : name, text: labelled((inRow ?? field).label, text) };
}

/** The answer that an option gives. In a text field such as a title, a preset gives its label. */
export function answerFor({ kind = "text" }: Field, option: Option): unknown {
  return kind === "text" && option.fills ? read(option.label) : option.value;
}

/** If a row's first column is a choice, a new row starts with the first option that is neither used nor hidden. */
export function newRow(columns: Field[], rows: Answers[]): Answers {
  const [first] = columns;
  const free =
    first?.kind === "choice" &&
    first.options?.find(({ value, shows }) => !shows && rows.every((row) => row[first.name] !== value));
  return startingAnswers(columns, free ? { [first.name]: free.value } : {});
}
