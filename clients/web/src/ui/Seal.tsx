export type Impression = "checked" | "witnessed" | "partial" | "sealed" | "broken";

const INSIDE: Record<Impression, string> = {
  checked: "M10 16.5l4.2 4.2L22 12",
  witnessed: "M11.5 16.3l3.2 3.2 6-6.5",
  partial: "M10 16.5l4.2 4.2L22 12",
  sealed: "M11 15h10v7H11zM13 15v-2a3 3 0 016 0v2",
  broken: "M18 2l-4 10 5 4-5 6 1 8",
};

/** The stamp on whatever this browser has checked: one ring, two if it was witnessed, a cracked one if it failed. */
export function Seal({ impression }: { impression: Impression }) {
  return (
    <svg class={`seal ${impression}`} viewBox="0 0 32 32" aria-hidden="true">
      <circle cx="16" cy="16" r="14" />
      {impression === "witnessed" && <circle class="inner" cx="16" cy="16" r="10.5" />}
      <path d={INSIDE[impression]} />
    </svg>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
      <rect width="32" height="32" rx="6" />
      <path d="M15 5v8m0-4h9M9 13h14v8H9zm0 4h14M5.5 24.5h21M16 21v7" />
    </svg>
  );
}
