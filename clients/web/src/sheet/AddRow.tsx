import { useEffect, useId, useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { labelled } from "../ui/mistakes";
import { Notice } from "../ui/Notice";
import { useUnsentInput } from "../ui/unsent-input";
import type { Problem } from "../wire/derived";
import type { Text } from "../wire/types";
import { read, t } from "../words";

interface Props {
  /** The storage name of the unsent text. */
  name: string;
  label: string;
  /** The names that are already in the list. */
  present: string[];
  suggestions?: string[];
  add: (name: string) => Promise<Problem | null>;
}

export const ALREADY_THERE: Problem = {
  code: "no_change",
  text: { ja: "すでにあります。", en: "That is already there." },
};

export function AddRow({ name, label, present, suggestions = [], add }: Props) {
  const { kept = "", latest, keep } = useUnsentInput<string>(`add.${name}`);
  const [problem, setProblem] = useState<Text | null>(null);
  const [list, notice] = [useId(), useId()];

  // A name is kept until the table has answered, as the tab may close first.
  const sent = useUnsentInput<string[]>(`adding.${name}`);
  const [onTheirWay, setOnTheirWay] = useState<string[]>([]);
  const unanswered = (sent.kept ?? []).filter((typed) => !onTheirWay.includes(typed));
  function forget(typed: string) {
    const others = sent.latest()?.filter((other) => other !== typed);
    sent.keep(others?.length ? others : undefined);
  }
  useEffect(() => {
    for (const typed of unanswered) if (present.includes(typed)) forget(typed);
  });

  async function send(typed: string) {
    setOnTheirWay((names) => [...names, typed]);
    sent.keep([...new Set([...(sent.latest() ?? []), typed])]);
    const refused = await add(typed);
    forget(typed);
    setOnTheirWay((names) => names.filter((other) => other !== typed));
    if (!refused) return;
    setProblem(labelled(typed, (refused.code === "no_change" ? ALREADY_THERE : refused).text));
    if (!latest()) keep(typed);
  }

  function submit(event: Event) {
    event.preventDefault();
    const typed = latest()?.trim();
    if (!typed) return;
    // Clear the box now, so that the next name can be typed while this one is in flight.
    keep(undefined);
    send(typed);
  }

  return (
    <>
      <form class="add-row" onSubmit={submit}>
        <Icon name="plus" />
        <input
          class="in-place"
          aria-label={label}
          aria-describedby={problem ? notice : undefined}
          placeholder={label}
          list={list}
          maxLength={100}
          value={kept}
          onInput={(event) => {
            keep(event.currentTarget.value || undefined);
            setProblem(null);
          }}
        />
        <datalist id={list}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
        {kept.trim() && (
          <button type="submit" class="button small">
            {t("追加", "Add")}
          </button>
        )}
      </form>
      {problem && <Notice id={notice} icon="warning" text={read(problem)} />}
      {unanswered.map((typed) => (
        <Notice
          key={typed}
          icon="edit"
          text={t(`${typed}：まだ追加していません。`, `${typed}: Not added yet.`)}
          choices={[
            [t("追加", "Add"), () => send(typed)],
            [t("入力を破棄", "Discard"), () => forget(typed)],
          ]}
        />
      ))}
    </>
  );
}
