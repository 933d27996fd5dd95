// Stores a form's answers until the server has accepted them.
import type { LiveTable } from "../live/table";
import { unsentInputOf } from "../ui/unsent-input";
import type { Command } from "../wire/derived";
import type { Action, Field } from "../wire/types";
import { type Answers, rowsOf } from "./answers";
import { identity } from "./offers";

const CARRY_OVER_HOURS = 12;
const WRITTEN = ["text", "long_text", "rows"];

type Form = Pick<Action, "command" | "fields">;

function names(form: Form) {
  const { purpose, check } = identity(form);
  const prefix = `form.${purpose}.`;
  return { prefix, own: prefix + check };
}

/** The storage name of a form's answers. It falls back to the same form in a closed check, such as a voided one. */
function source(table: LiveTable, form: Form): string {
  const [typed, { prefix, own }] = [unsentInputOf(table), names(form)];
  const isClosed = (name: string) => !(name.slice(prefix.length) in table.view.value.cards);
  return typed.get(own) ? own : (typed.recent(prefix, CARRY_OVER_HOURS).findLast(isClosed) ?? own);
}

export function unsentAnswers(table: LiveTable, form: Form): Answers | undefined {
  const name = source(table, form);
  const answers = unsentInputOf(table).get<Answers>(name);
  if (!answers || name === names(form).own) return answers;
  // Another check has different numbers, so only text and rows carry over.
  const written = form.fields?.filter(({ name, kind = "text" }) => name in answers && WRITTEN.includes(kind));
  return written?.length ? Object.fromEntries(written.map(({ name }) => [name, answers[name]])) : undefined;
}

/** Passing `undefined` deletes the stored answers. */
export function keepAnswers(table: LiveTable, form: Form, answers: Answers | undefined): void {
  const typed = unsentInputOf(table);
  typed.set(source(table, form), undefined);
  typed.set(names(form).own, answers && withoutHidden(form.fields ?? [], answers));
}

/** A hidden NPC must be chosen anew each time, or a restored form would be one tap from naming it. */
function withoutHidden(fields: Field[], answers: Answers): Answers {
  const kept = { ...answers };
  for (const { name, kind, options = [], columns = [] } of fields) {
    const answer = answers[name];
    const isHidden = (chosen: unknown) => options.some(({ value, shows }) => shows && value === chosen);
    if (kind === "rows" && answer) kept[name] = rowsOf(answer).map((row) => withoutHidden(columns, row));
    else if (Array.isArray(answer)) kept[name] = answer.filter((chosen) => !isHidden(chosen));
    else if (isHidden(answer)) kept[name] = null;
  }
  return kept;
}

/** For a form whose subject is gone, such as the edit of an erased message. */
export function forgetForm(table: LiveTable, command: Command): void {
  keepAnswers(table, { command }, undefined);
}
