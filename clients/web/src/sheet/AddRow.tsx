import { useId, useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { t } from "../words";

interface Props {
  label: string;
  suggestions?: string[];
  add: (name: string) => Promise<boolean>;
}

export function AddRow({ label, suggestions = [], add }: Props) {
  const [name, setName] = useState("");
  const list = useId();

  async function submit(event: Event) {
    event.preventDefault();
    if (name.trim() && (await add(name.trim()))) setName("");
  }

  return (
    <form class="add-row" onSubmit={submit}>
      <Icon name="plus" />
      <input
        class="in-place"
        aria-label={label}
        placeholder={label}
        list={list}
        maxLength={100}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
      {name.trim() && (
        <button type="submit" class="button small">
          {t("追加", "Add")}
        </button>
      )}
    </form>
  );
}
