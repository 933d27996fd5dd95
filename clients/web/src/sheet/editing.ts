import type { Layout, Resource } from "../wire/view";

/** Sends a command about the sheet's character. Resolves to whether it was accepted. */
export type Edit = (type: string, fields: Record<string, unknown>) => Promise<boolean>;

export interface PartProps {
  layout: Layout;
  /** Without it, the sheet is only shown. */
  edit?: Edit | undefined;
}

export function fullness({ value = 0, max }: Resource): string {
  return `${max ? Math.min(100, Math.max(0, (value / max) * 100)) : 0}%`;
}
