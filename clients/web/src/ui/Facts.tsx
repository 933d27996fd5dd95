import type { Fact } from "../wire/types";
import { read } from "../words";

/** Labelled values on one line or, if `stacked`, one to a row. */
export function Facts({ facts, stacked }: { facts?: Fact[] | undefined; stacked?: boolean }) {
  if (!facts?.length) return null;
  return (
    <dl class={stacked ? "facts stacked" : "facts"}>
      {facts.map(({ label, value }, index) => (
        <div key={index}>
          <dt>{read(label)}</dt>
          <dd>{read(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
