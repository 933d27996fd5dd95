import { useState } from "preact/hooks";
import { isComposing } from "../ui/keys";

interface Props {
  label: string;
  value: string | number;
  /** Without it, the value is only shown. Resolves once the server has answered. */
  save?: ((typed: string) => Promise<unknown>) | undefined;
  kind?: "number" | "text" | "long";
  placeholder?: string;
}

/** A value that reads as text and is edited where it stands. Enter or leaving it saves, and Escape gives up. */
export function InPlace({ label, value, save, kind = "text", placeholder }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  if (!save) return <span class={`in-place ${kind}`}>{value}</span>;

  const shared = {
    class: `in-place ${kind}`,
    "aria-label": label,
    placeholder,
    value: typed ?? String(value),
    onInput: (event: { currentTarget: { value: string } }) => setTyped(event.currentTarget.value),
    onBlur: commit,
    onKeyDown(event: KeyboardEvent) {
      if (isComposing(event)) return;
      if (event.key === "Enter" && kind !== "long") commit();
      if (event.key === "Escape" && typed !== null) {
        event.preventDefault();
        setTyped(null);
      }
    },
  };

  async function commit() {
    if (typed === null) return;
    const changed = typed !== String(value) && !(kind === "number" && !placeholder && !typed.trim());
    const saved = changed ? await save?.(typed) : true;
    // A long text that was refused stays, as it may be much work.
    if (saved || kind !== "long") setTyped((now) => (now === typed ? null : now));
  }

  if (kind === "long") return <textarea {...shared} rows={Math.min(10, shared.value.split("\n").length + 1)} />;
  return (
    <input {...shared} autocomplete="off" onFocus={(event) => kind === "number" && event.currentTarget.select()} />
  );
}
