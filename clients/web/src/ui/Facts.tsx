import type { Fact } from "../wire/types";
import { read } from "../words";

/** Labelled values on one line or, if `stacked`, one to a row. */
export function Facts({ facts, stacked }: { facts?: Fact[] | undefined; stacked?: boolean }) {
  if (!facts?.length) return null;
  return <FactList facts={facts} class={stacked ? "facts stacked" : "facts"} />;
}

/** The bare list, which `class` lays out. */
export function FactList({ facts, class: layout }: { facts: Fact[]; class: string }) {
  return (
    <dl class={layout}>
      {facts.map(({ label, value }, index) => (
        <div key={index}>
          <dt>{read(label)}</dt>
          <dd>{read(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
