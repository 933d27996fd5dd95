import { useId, useState } from "preact/hooks";
import { Icon, IconButton } from "../ui/Icon";
import { numberFrom } from "../ui/keys";
import type { Field, Option } from "../wire/display";
import { read, t } from "../words";
import { type Answers, answerFor, newRow, rowsOf } from "./answers";

const MOST_CHIPS = 24;
const FEW_SUGGESTIONS = 8;
const FEW_PRESETS = 3;

interface Props {
  field: Field;
  answer: unknown;
  /** Takes this field's answer, and whatever a preset puts in the others. */
  change: (answers: Answers) => void;
}

/** The usual fields, and the rare ones folded under them. */
export function Fields({ fields, answers, change }: { fields: Field[]; answers: Answers; change: Props["change"] }) {
  const input = (field: Field) => (
    <FieldInput key={field.name} field={field} answer={answers[field.name]} change={change} />
  );
  const rare = fields.filter((field) => field.rare);
  return (
    <>
      {fields.filter((field) => !field.rare).map(input)}
      {rare.length > 0 && (
        <details class="rare">
          <summary>{t("詳細設定", "More options")}</summary>
          <div class="stack">{rare.map(input)}</div>
        </details>
      )}
    </>
  );
}

function FieldInput(props: Props) {
  const { field, answer, change } = props;
  const id = useId();
  const hint = field.hint && <p class="hint">{read(field.hint)}</p>;
  if (field.kind === "flag") {
    return (
      <div class="field flag">
        <label class="switch">
          <input
            type="checkbox"
            checked={!!answer}
            onChange={(event) => change({ [field.name]: event.currentTarget.checked })}
          />
          {read(field.label)}
        </label>
        {hint}
      </div>
    );
  }
  if (field.kind === "choice" || field.kind === "choices" || field.kind === "rows") {
    return (
      <fieldset class={`field ${field.kind}`}>
        <legend>{read(field.label)}</legend>
        {field.kind === "rows" ? <Rows {...props} /> : <Choices {...props} />}
        {hint}
      </fieldset>
    );
  }
  return (
    <div class={`field ${field.kind ?? "text"}`}>
      <label class="label" for={id}>
        {read(field.label)}
        {field.optional && <small>{t("（任意）", " (optional)")}</small>}
      </label>
      <div class="entry">
        {field.kind === "number" ? <NumberInput {...props} id={id} /> : <TextInput {...props} id={id} />}
        <Suggestions {...props} />
      </div>
      {hint}
    </div>
  );
}

const choose = ({ field, change }: Props, option: Option) =>
  change({ ...option.fills, [field.name]: answerFor(field, option) });

function TextInput({ field, answer, change, id }: Props & { id: string }) {
  // A suggestion reads in the viewer's language, and is sent as the value that it stands for.
  const known = field.options?.find((option) => !option.fills && option.value === answer);
  const [typed, setTyped] = useState<{ text: string; answer: unknown } | null>(null);
  const shared = {
    id,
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

function NumberInput({ field: { name, label, low, high }, answer, change, id }: Props & { id: string }) {
  const step = (by: number) => () => {
    const now = Number(numberFrom(String(answer ?? ""))) || 0;
    change({ [name]: Math.min(high ?? Number.POSITIVE_INFINITY, Math.max(low ?? Number.NEGATIVE_INFINITY, now + by)) });
  };
  return (
    <div class="stepper">
      <IconButton icon="minus" label={t(`${label.ja}を減らす`, `Less: ${label.en}`)} onClick={step(-1)} />
      <input
        id={id}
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
      : options.filter((option, place) => place < few || isChosen(option) || option.value === field.default);
  return (
    <>
      {shown.map((option) => (
        <button
          key={option.value}
          type="button"
          class={`chip ${isChosen(option) ? "chosen" : ""}`}
          aria-pressed={isChosen(option)}
          onClick={() => choose(props, option)}
        >
          {read(option.label)}
        </button>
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
        {optional && <option value={-1}>—</option>}
        {options.map((option, place) => (
          <option key={place} value={place}>
            {read(option.label)}
          </option>
        ))}
      </select>
    );
  }
  return (
    <div class="chips">
      {optional && !many && (
        <label class={`chip ${answer == null ? "chosen" : ""}`}>
          <input type="radio" name={group} checked={answer == null} onChange={() => change({ [name]: null })} />
          {t("指定なし", "None")}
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
          </label>
        );
      })}
    </div>
  );
}

function Rows({ field, answer, change }: Props) {
  const { name, columns = [], low = 0, high = Number.POSITIVE_INFINITY } = field;
  const rows = rowsOf(answer);
  const set = (now: Answers[]) => change({ [name]: now });
  return (
    <>
      {rows.map((row, place) => (
        <div key={place} class="form-row">
          <Fields fields={columns} answers={row} change={(answers) => set(rows.with(place, { ...row, ...answers }))} />
          {rows.length > low && (
            <IconButton
              icon="close"
              label={t(`${place + 1}行目を削除`, `Remove row ${place + 1}`)}
              onClick={() => set(rows.toSpliced(place, 1))}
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
