import type { ComponentChildren } from "preact";
import type { Text } from "../wire/types";
import { read } from "../words";
import { Icon } from "./Icon";

export function Problem({ text, children }: { text: Text | null | undefined; children?: ComponentChildren }) {
  if (!text) return null;
  return (
    <div class="problem" role="alert">
      <Icon name="warning" />
      <span>{read(text)}</span>
      {children}
    </div>
  );
}
