import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useModal } from "./Dialog";
import { Icon, type IconName } from "./Icon";

export interface MenuItem {
  label: string;
  icon?: IconName;
  danger?: boolean;
  run: () => void;
}

type Items = (MenuItem | false | undefined)[];

interface Props {
  label: string;
  /** Called only when the menu opens. */
  items: () => Items;
  tabIndex?: number;
  children?: ComponentChildren;
}

export function Menu({ label, items, children, tabIndex }: Props) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  return (
    <>
      <button
        type="button"
        ref={button}
        tabIndex={tabIndex}
        class="icon-button"
        aria-label={label}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {children ?? <Icon name="more" />}
      </button>
      {open && <Popup label={label} items={items()} by={button.current} onClose={() => setOpen(false)} />}
    </>
  );
}

function Popup({
  label,
  items,
  by,
  onClose,
}: {
  label: string;
  items: Items;
  by: Element | null;
  onClose: () => void;
}) {
  const modal = useModal(onClose);
  useLayoutEffect(() => {
    const [popup, place] = [modal.ref.current, by?.getBoundingClientRect()];
    if (!popup || !place) return;
    const fitsBelow = place.bottom + popup.offsetHeight + 12 < innerHeight;
    popup.style.top = `${Math.max(8, fitsBelow ? place.bottom + 4 : place.top - popup.offsetHeight - 4)}px`;
    popup.style.left = `${Math.max(8, place.right - popup.offsetWidth)}px`;
  }, []);

  function step(event: KeyboardEvent) {
    const focused = document.activeElement;
    const next = { ArrowDown: focused?.nextElementSibling, ArrowUp: focused?.previousElementSibling }[event.key];
    if (next instanceof HTMLElement) next.focus();
  }

  function choose(item: MenuItem) {
    // Closing first hands the focus back, so that a dialog opened by the item returns it to the same place.
    modal.ref.current?.close();
    onClose();
    item.run();
  }

  return (
    <dialog class="menu paper" aria-label={label} {...modal} onKeyDown={step}>
      {items.map(
        (item) =>
          item && (
            <button type="button" key={item.label} class={item.danger ? "danger" : ""} onClick={() => choose(item)}>
              {item.icon && <Icon name={item.icon} />}
              {item.label}
            </button>
          ),
      )}
    </dialog>
  );
}
