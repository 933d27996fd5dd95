import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LiveTable } from "../live/table";
import { same } from "../trust/draws";
import { Dialog } from "../ui/Dialog";
import { openDialog, toast } from "../ui/overlays";
import { Problem } from "../ui/Problem";
import type { Action, Text } from "../wire/display";
import { read, t } from "../words";
import { type Answers, filled, firstMissing, startingAnswers } from "./answers";
import { Fields } from "./FieldInput";
import { hasOdds, Odds } from "./Odds";
import { useForecast } from "./useForecast";

const TYPING_PAUSE_MS = 120;

interface Props {
  table: LiveTable;
  action: Action;
  onClose: () => void;
  /** Whatever else the odds depend on. */
  terms?: unknown;
  /** What the form is about. */
  children?: ComponentChildren;
}

/** Asks an action's questions, with the odds of the answers so far. */
export function ActionForm({ table, action, onClose, terms, children }: Props) {
  const fields = action.fields ?? [];
  const [given, setGiven] = useState<Answers>({});
  const [refusal, setRefusal] = useState<Text | null>(null);
  const [busy, setBusy] = useState(false);
  const answers = { ...startingAnswers(fields), ...given };
  const command = filled(action.command, fields, answers);
  const missing = firstMissing(fields, answers);
  const { forecasts, problem, stale } = useForecast(table, action.forecasts ? command : null, terms, TYPING_PAUSE_MS);

  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    // A form that begins with something to write is ready for it.
    form.current?.querySelector<HTMLElement>(":scope > :is(.text, .long_text):first-child .input:only-child")?.focus();
  }, []);

  async function submit(event: Event) {
    event.preventDefault();
    if (busy) return;
    if (missing)
      return setRefusal({ ja: `「${missing.label.ja}」を入力してください。`, en: `“${missing.label.en}” is needed.` });
    setBusy(true);
    const defaults = fields.filter(({ name, implied }) => same(command[name], implied)).map(({ name }) => name);
    const refused = await table.send(command, read(action.label), { draws: forecasts.some(hasOdds), defaults });
    setBusy(false);
    if (!refused || refused.code === "no_change") onClose();
    else if (form.current) setRefusal(refused.text);
    // The form has gone meanwhile, as when its check moved on.
    else toast(read(refused.text), "problem");
  }

  function change(changed: Answers) {
    setGiven((before) => ({ ...before, ...changed }));
    setRefusal(null);
  }

  return (
    <Dialog title={read(action.label)} onClose={onClose}>
      {children}
      <form ref={form} class="form" onSubmit={submit}>
        <Fields fields={fields} answers={answers} change={change} />
        <footer class="dialog-foot">
          {forecasts.length > 0 && (
            <section class={`forecasts ${stale ? "stale" : ""}`} aria-label={t("確率", "Odds")} tabIndex={0}>
              {forecasts.map((forecast, place) => (
                <Odds key={place} forecast={forecast} />
              ))}
            </section>
          )}
          {stale && !forecasts.length && !problem && (
            <p class="hint forecasts">{t("確率を計算しています…", "Working out the odds…")}</p>
          )}
          {!refusal && problem && !missing && <p class="hint forecasts">{read(problem.text)}</p>}
          <Problem text={refusal} />
          <button type="submit" class="button primary" aria-busy={busy}>
            {read(action.label)}
            {action.cost && <span class="cost">{read(action.cost)}</span>}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

/** For the forms that the page makes itself. */
export function openForm(table: LiveTable, action: Action, about?: ComponentChildren): void {
  openDialog((close) => (
    <ActionForm table={table} action={action} onClose={close}>
      {about}
    </ActionForm>
  ));
}
