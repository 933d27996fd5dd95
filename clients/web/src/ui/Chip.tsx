import type { ComponentChildren } from "preact";

export function Chip({ chosen, choose, children }: { chosen: boolean; choose(): void; children: ComponentChildren }) {
  return (
    <button type="button" class={`chip ${chosen ? "chosen" : ""}`} aria-pressed={chosen} onClick={choose}>
      {children}
    </button>
  );
}
