interface Props {
  name: string;
  label: string;
  initial?: string;
  placeholder?: string;
  secret?: boolean;
  changed?: (text: string) => void;
}

/** A required line of text, read from its form on submission. */
export function TextField({ name, label, initial, placeholder, secret, changed }: Props) {
  const shared = { class: "input", name, placeholder, defaultValue: initial, required: true, autocomplete: "off" };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: it holds one of two
    <label class="field">
      <span class="label">{label}</span>
      {secret ? (
        <input {...shared} type="password" />
      ) : (
        <input {...shared} maxLength={100} pattern=".*\S.*" onInput={(event) => changed?.(event.currentTarget.value)} />
      )}
    </label>
  );
}
