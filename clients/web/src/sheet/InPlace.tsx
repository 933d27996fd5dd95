import { useEffect, useId, useMemo, useRef, useState } from "preact/hooks";
import { digestOf } from "../trust/hashes";
import { isComposing, numberFrom } from "../ui/input";
import { failure, labelled, numberMistake } from "../ui/mistakes";
import { Notice, useNotice } from "../ui/Notice";
import { toast } from "../ui/overlays";
import { useUnsentInput } from "../ui/unsent-input";
import type { Problem } from "../wire/derived";
import type { Text } from "../wire/types";
import { read, t } from "../words";

/** Resolves to the refusal, if any. For a long text, `seen` is the hash of the version that was edited. */
export type Save = (value: string | number | null, seen?: string) => Promise<Problem | null>;

interface Props {
  /** The storage name of the unsaved text. */
  name: string;
  label: string;
  value: string | number;
  /** Omit it for a read-only value. */
  save?: Save | undefined;
  kind?: "number" | "text" | "long";
  /** A number with a placeholder may be left empty. */
  placeholder?: string;
  fractions?: boolean;
}

const textHash = (text: string) => digestOf("", text);

/** A value that looks like text and is edited in place. It is saved on Enter, or when it loses the focus. */
export function InPlace(props: Props) {
  const { name, value, save, kind = "text" } = props;
  return save ? <Editable key={name} {...props} save={save} /> : <span class={`in-place ${kind}`}>{value}</span>;
}

function Editable({ name, label, value, save, kind = "text", placeholder, fractions }: Props & { save: Save }) {
  const { kept, latest, keep } = useUnsentInput<{ text: string; seen?: string }>(name);
  const [problem, setProblem] = useState<Text | null>(null);
  const [focused, setFocused] = useState(false);
  // The text in flight: the ref is for handling late answers, and the state is for rendering.
  const sent = useRef<string | null>(null);
  const [sending, setSending] = useState(false);
  const id = useId();
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);

  const saved = String(value);
  const savedHash = useMemo(() => (kind === "long" ? textHash(saved) : undefined), [kind, saved]);
  const differs = !!kept && kept.text !== saved && !sending;
  const conflict = differs && kept.seen !== savedHash;

  useEffect(() => {
    // Drop stored text that equals the saved value, as when it was sent just before a reload.
    if (kept && !differs && !sending && !focused) discard();
  });

  function discard() {
    keep(undefined);
    setProblem(null);
  }

  async function commit(seen = kept?.seen) {
    const text = latest()?.text;
    if (text === undefined || text === sent.current) return;
    const empty = kind === "number" && !text.trim();
    if (empty && !placeholder) return discard();
    const mistake = kind === "number" && !empty && numberMistake(text, { fractions });
    setProblem(mistake || null);
    if (mistake) return;

    const from = seen && sent.current !== null ? textHash(sent.current) : seen;
    sent.current = text;
    setSending(true);
    const refused = failure(await save(empty ? null : kind === "number" ? numberFrom(text) : text, from));
    // The sheet may have been closed meanwhile. The text is kept, but its writer must hear that it was not saved.
    if (refused && !input.current) toast(read(labelled(label, refused.text)), "problem");
    const now = latest();
    if (!refused && now) keep(now.text === text ? undefined : { ...now, seen: seen && textHash(text) });
    if (sent.current !== text) return;
    sent.current = null;
    setSending(false);
    if (refused && refused.code !== "edit_conflict") setProblem(refused.text);
  }

  function notice() {
    const giveUp: [string, () => void] = [t("入力を破棄", "Discard"), discard];
    if (conflict) {
      const text = t(
        `${label}：編集している間に、ほかの人が次のように書き換えました。あなたの入力は未保存です。`,
        `${label}: Someone else changed this while you were editing, so yours is not saved. Theirs reads:`,
      );
      const mine: typeof giveUp = [t("自分の内容で上書き", "Save mine over it"), () => commit(savedHash)];
      return (
        <Notice id={id} icon="warning" text={text} choices={[mine, [t("相手の内容にする", "Take theirs"), discard]]}>
          <blockquote tabIndex={0}>{saved || t("（空欄）", "(empty)")}</blockquote>
        </Notice>
      );
    }
    if (problem && kept)
      return <Notice id={id} icon="warning" text={read(labelled(label, problem))} choices={[giveUp]} />;
    if (!differs || focused) return null;
    const text = t(`${label}：まだ保存していません。`, `${label}: Not saved yet.`);
    return <Notice id={id} icon="edit" text={text} choices={[[t("保存", "Save"), () => commit()], giveUp]} />;
  }
  const shown = notice();
  useNotice(id, shown);

  const shared = {
    ref: input,
    class: `in-place ${kind} ${shown ? "unsaved" : ""}`,
    "aria-label": label,
    "aria-invalid": conflict || (!!problem && !!kept),
    "aria-describedby": shown ? id : undefined,
    placeholder,
    value: kept?.text ?? saved,
    onInput({ currentTarget: { value: text } }: { currentTarget: { value: string } }) {
      keep({ text, seen: latest()?.seen ?? savedHash });
      setProblem(null);
    },
    onFocus({ currentTarget }: { currentTarget: { select(): void } }) {
      setFocused(true);
      if (kind === "number") currentTarget.select();
    },
    onBlur() {
      setFocused(false);
      if (!problem && !conflict) commit();
    },
    onKeyDown(event: KeyboardEvent) {
      // Escape discards a short value, but not a long text, which may be a lot of work.
      if (isComposing(event) || kind === "long") return;
      if (event.key === "Enter") commit();
      if (event.key === "Escape" && kept) {
        event.preventDefault();
        discard();
      }
    },
  };
  if (kind === "long") return <textarea {...shared} rows={Math.min(10, shared.value.split("\n").length + 1)} />;
  return <input {...shared} autocomplete="off" />;
}
