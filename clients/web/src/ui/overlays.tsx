// Dialogs and toasts that any part of the page can open.
import { signal } from "@preact/signals";
import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { copyText } from "../device/files";
import { t } from "../words";
import { Dialog } from "./Dialog";
import { Icon } from "./Icon";

type Draw = (close: () => void) => ComponentChildren;

const dialogs = signal<{ id: number; draw: Draw }[]>([]);
const message = signal<{ text: string; bad: boolean } | null>(null);
let opened = 0;

/** Shows what `draw` returns, on top of any other dialog, until it calls `close`. */
export function openDialog(draw: Draw): void {
  dialogs.value = [...dialogs.value, { id: opened++, draw }];
}

export function closeDialogs(): void {
  dialogs.value = [];
}

export function toast(text: string, kind: "done" | "problem" = "done"): void {
  message.value = { text, bad: kind === "problem" };
}

export async function copy(text: string): Promise<void> {
  if (await copyText(text)) toast(t("コピーしました。", "Copied."));
  else toast(t("ブラウザがコピーを許可しませんでした。", "The browser did not allow copying."), "problem");
}

/** Asks before something that is hard to take back. */
export function confirmThen(label: string, consequence: string, run: () => void): void {
  openDialog((close) => (
    <Dialog title={label} onClose={close} size="small">
      <p>{consequence}</p>
      <footer class="dialog-foot">
        <button type="button" class="button" onClick={close}>
          {t("やめる", "Cancel")}
        </button>
        <button
          type="button"
          class="button primary"
          onClick={() => {
            close();
            run();
          }}
        >
          {label}
        </button>
      </footer>
    </Dialog>
  ));
}

/** Render this once, at the root. */
export function Overlays() {
  const close = (id: number) => () => {
    dialogs.value = dialogs.value.filter((dialog) => dialog.id !== id);
  };
  return (
    <>
      {dialogs.value.map(({ id, draw }) => (
        <Fragment key={id}>{draw(close(id))}</Fragment>
      ))}
      <Toast />
    </>
  );
}

function Toast() {
  const ref = useRef<HTMLDivElement>(null);
  const shown = message.value;
  useEffect(() => {
    const box = ref.current;
    if (!shown || !box) return;
    // Only the top layer is above an open dialog.
    box.showPopover?.();
    const timer = setTimeout(() => (message.value = null), shown.bad ? 8000 : 2500);
    return () => {
      clearTimeout(timer);
      box.hidePopover?.();
    };
  }, [shown]);
  return (
    <div role="status">
      {shown && (
        <div ref={ref} popover="manual" class={`toast ${shown.bad ? "bad" : ""}`}>
          <Icon name={shown.bad ? "warning" : "check"} />
          {shown.text}
        </div>
      )}
    </div>
  );
}
