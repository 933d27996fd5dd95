import { useId, useLayoutEffect, useState } from "preact/hooks";
import { same } from "../trust/draws";
import { Chip } from "../ui/Chip";
import { Icon, IconButton } from "../ui/Icon";
import { numberFrom } from "../ui/input";
import { Notice } from "../ui/Notice";
import { optionsOf } from "../ui/options";
import type { Field, Option } from "../wire/types";
import { read, t } from "../words";
import { type Answers, answerFor, type Mistake, newRow, rowsOf, startingAnswers } from "./answers";

const MOST_CHIPS = 24;
const FEW_SUGGESTIONS = 8;
const FEW_PRESETS = 3;

interface Props {
  field: Field;
  answer: unknown;
  /** The form's current mistake. Its path is relative to this group of fields. */
  mistake: Mistake | null;
  /** Receives this field's answer, and any answers that a preset fills in for other fields. */
  change: (answers: Answers) => void;
}

interface InputProps extends Props {
  /** Ties the input to its label and to its mistake. */
  control: { id: string };
}

/** The usual fields, and the rare ones folded under them. */
export function Fields({
  fields,
  answers,
  ...shared
}: { fields: Field[]; answers: Answers } & Omit<Props, "field" | "answer">) {
  const input = (field: Field) => (
    <FieldInput key={field.name} field={field} answer={answers[field.name]} {...shared} />
  );
  const rare = fields.filter((field) => field.rare);
  // Start unfolded if a rare field has been changed, so that the user sees every answer that is sent.
  const [unfolded] = useState(() => {
    const usual = startingAnswers(rare);
    return rare.some(({ name }) => !same(answers[name], usual[name]) || rowsOf(answers[name]).length > 0);
  });
  return (
    <>
      {fields.filter((field) => !field.rare).map(input)}
      {rare.length > 0 && (
        <details class="rare" open={unfolded}>
          <summary>{t("詳細設定", "More options")}</summary>
          <div class="stack">{rare.map(input)}</div>
        </details>
      )}
    </>
  );
}

function FieldInput(props: Props) {
  const { field, answer, mistake, change } = props;
  const id = useId();
  const mine = mistake?.field === field.name ? mistake : null;
  useLayoutEffect(() => {
    const box = mine && document.getElementById(`${id}-mistake`)?.closest(".field");
    box?.closest("details")?.setAttribute("open", "");
    box?.querySelector<HTMLElement>("input, textarea, select")?.focus({ preventScroll: true });
    box?.scrollIntoView({ block: "center" });
  }, [mine?.text]);

  const control = { id, "aria-invalid": !!mine, "aria-describedby": mine ? `${id}-mistake` : undefined };
  const chosen = field.options?.filter(({ value }) => [answer].flat().includes(value));
  const under = (
    <>
      {mine && <Notice id={`${id}-mistake`} icon="warning" text={read(mine.text)} />}
      {chosen?.map(({ value, shows }) => shows && <Notice key={value} icon="lock" text={read(shows)} />)}
      {field.hint && <p class="hint">{read(field.hint)}</p>}
    </>
  );
  if (field.kind === "flag") {
    return (
      <div class="field flag">
        <label class="switch">
          <input
            {...control}
            type="checkbox"
            checked={!!answer}
            onChange={(event) => change({ [field.name]: event.currentTarget.checked })}
          />
          {read(field.label)}
        </label>
        {under}
      </div>
    );
  }
  if (field.kind === "choice" || field.kind === "choices" || field.kind === "rows") {
    return (
      <fieldset class={`field ${field.kind}`} aria-describedby={control["aria-describedby"]}>
        <legend>{read(field.label)}</legend>
        {field.kind === "rows" ? <Rows {...props} /> : <Choices {...props} />}
        {under}
      </fieldset>
    );
  }
  const Input = field.kind === "number" ? NumberInput : TextInput;
  return (
    <div class={`field ${field.kind ?? "text"}`}>
      <label class="label" for={id}>
        {read(field.label)}
        {field.optional && <small>{t("（任意）", " (optional)")}</small>}
      </label>
      <div class="entry">
        <Input {...props} control={control} />
        <Suggestions {...props} />
      </div>
      {under}
    </div>
  );
}

const choose = ({ field, change }: Props, option: Option) =>
  change({ ...option.fills, [field.name]: answerFor(field, option) });

function TextInput({ field, answer, change, control }: InputProps) {
  // A suggestion reads in the viewer's language, and is sent as the value that it stands for.
  const known = field.options?.find((option) => !option.fills && option.value === answer);
  const [typed, setTyped] = useState<{ text: string; answer: unknown } | null>(null);
  const shared = {
    ...control,
    class: "input",
    value: typed && typed.answer === answer ? typed.text : known ? read(known.label) : String(answer ?? ""),
    onInput({ currentTarget: { value: text } }: { currentTarget: { value: string } }) {
      const meant = field.options?.find((option) => read(option.label) === text);
      const now = meant ? answerFor(field, meant) : text;
      setTyped({ text, answer: now });
      change({ [field.name]: now });
    },
  };
  return field.kind === "long_text" ? <textarea {...shared} rows={3} /> : <input {...shared} autocomplete="off" />;
}

function NumberInput({ field: { name, label, low, high }, answer, change, control }: InputProps) {
  const step = (by: number) => () => {
    const now = Number(numberFrom(String(answer ?? ""))) || 0;
    change({ [name]: Math.min(high ?? Number.POSITIVE_INFINITY, Math.max(low ?? Number.NEGATIVE_INFINITY, now + by)) });
  };
  return (
    <div class="stepper">
      <IconButton icon="minus" label={t(`${label.ja}を減らす`, `Less: ${label.en}`)} onClick={step(-1)} />
      <input
        {...control}
        class="input"
        // The numeric keypad of some phones has no minus sign.
        inputMode={low != null && low >= 0 ? "numeric" : "text"}
        autocomplete="off"
        value={String(answer ?? "")}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => change({ [name]: event.currentTarget.value })}
      />
      <IconButton icon="plus" label={t(`${label.ja}を増やす`, `More: ${label.en}`)} onClick={step(1)} />
    </div>
  );
}

function Suggestions(props: Props) {
  const { field, answer } = props;
  const [all, setAll] = useState(false);
  const options = field.options ?? [];
  const few = options.some((option) => option.fills) ? FEW_PRESETS : FEW_SUGGESTIONS;
  const isChosen = (option: Option) => String(answerFor(field, option)) === String(answer);
  const shown =
    all || options.length <= few + 2
      ? options
      : options.filter((option, index) => index < few || isChosen(option) || option.value === field.default);
  return (
    <>
      {shown.map((option) => (
        <Chip key={option.value} chosen={isChosen(option)} choose={() => choose(props, option)}>
          {read(option.label)}
        </Chip>
      ))}
      {shown.length < options.length && (
        <button type="button" class="chip quiet" onClick={() => setAll(true)}>
          {t(`ほか${options.length - shown.length}件`, `${options.length - shown.length} more`)}
        </button>
      )}
    </>
  );
}

function Choices(props: Props) {
  const { field, answer, change } = props;
  const { name, options = [], optional, high = Number.POSITIVE_INFINITY } = field;
  const group = useId();
  const many = field.kind === "choices";
  const chosen: unknown[] = many && Array.isArray(answer) ? answer : [answer];

  function toggle(option: Option) {
    const isOn = chosen.includes(option.value);
    if (many) change({ [name]: isOn ? chosen.filter((value) => value !== option.value) : [...chosen, option.value] });
    else choose(props, option);
  }

  if (!many && options.length > MOST_CHIPS) {
    const pick = (option?: Option) => (option ? choose(props, option) : change({ [name]: null }));
    return (
      <select
        class="input"
        aria-label={read(field.label)}
        value={options.findIndex(({ value }) => value === answer)}
        onChange={(event) => pick(options[Number(event.currentTarget.value)])}
      >
        {(optional || answer == null) && <option value={-1}>—</option>}
        {optionsOf(options, (option, index) => [index, read(option.label)])}
      </select>
    );
  }
  return (
    <div class="chips">
      {optional && !many && (
        <label class={`chip ${answer == null ? "chosen" : ""}`}>
          <input type="radio" name={group} checked={answer == null} onChange={() => change({ [name]: null })} />
          {t("指定なし", "Not set")}
        </label>
      )}
      {options.map((option) => {
        const isOn = chosen.includes(option.value);
        return (
          <label key={option.value} class={`chip ${isOn ? "chosen" : ""}`}>
            <input
              type={many ? "checkbox" : "radio"}
              name={group}
              checked={isOn}
              disabled={many && !isOn && chosen.length >= high}
              onChange={() => toggle(option)}
            />
            {many && <Icon name={isOn ? "check" : "plus"} />}
            {read(option.label)}
            {option.shows && <Icon name="lock" />}
          </label>
        );
      })}
    </div>
  );
}

function Rows({ field, answer, mistake, change }: Props) {
  const { name, columns = [], low = 0, high = Number.POSITIVE_INFINITY } = field;
  const rows = rowsOf(answer);
  const set = (now: Answers[]) => change({ [name]: now });
  const inRow = (index: number) => {
    const row = `${name}.${index}.`;
    return mistake?.field?.startsWith(row) ? { ...mistake, field: mistake.field.slice(row.length) } : null;
  };
  return (
    <>
      {rows.map((row, index) => (
        <div key={index} class="form-row">
          <Fields
            fields={columns}
            answers={row}
            mistake={inRow(index)}
            change={(answers) => set(rows.with(index, { ...row, ...answers }))}
          />
          {rows.length > low && (
            <IconButton
              icon="close"
              label={t(`${index + 1}行目を削除`, `Remove row ${index + 1}`)}
              onClick={() => set(rows.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      {rows.length < high && (
        <button type="button" class="chip quiet" onClick={() => set([...rows, newRow(columns, rows)])}>
          <Icon name="plus" />
          {t("もう1つ追加", "Add another")}
        </button>
      )}
    </>
  );
}
