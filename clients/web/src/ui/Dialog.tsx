import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../words";
import { IconButton } from "./Icon";

/** Opens a `<dialog>` for as long as it is drawn. The browser traps the focus, and gives it back afterwards. */
export function useModal(onClose: () => void) {
  const ref = useRef<HTMLDialogElement>(null);
  const pressedOutside = useRef(false);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return {
    ref,
    onClose,
    // Dragging a selection out of the dialog also ends in a click on its backdrop.
    onPointerDown: (event: Event) => {
      pressedOutside.current = event.target === ref.current;
    },
    // So does the second click of a double click on the button that opened the dialog.
    onClick: (event: MouseEvent) =>
      pressedOutside.current && event.target === ref.current && event.detail < 2 && onClose(),
  };
}

interface Props {
  title: string;
  onClose: () => void;
  size?: "small" | "large";
  children: ComponentChildren;
}

/** A modal dialog, which rises from the bottom on a phone. A `<footer class="dialog-foot">` in it stays in view. */
export function Dialog({ title, onClose, size, children }: Props) {
  const id = useId();
  return (
    <dialog class={`dialog paper ${size ?? ""}`} aria-labelledby={id} {...useModal(onClose)}>
      <div class="dialog-head">
        <h2 id={id} tabIndex={-1} autofocus>
          {title}
        </h2>
        <IconButton icon="close" label={t("閉じる", "Close")} onClick={onClose} />
      </div>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}
