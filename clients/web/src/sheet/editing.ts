import { failure } from "../ui/mistakes";
import { toast } from "../ui/overlays";
import type { Problem } from "../wire/derived";
import type { Layout, Resource } from "../wire/types";
import { read } from "../words";

/** Sends a command about the sheet's character. Resolves to its refusal, if any. */
export type Edit = (type: string, fields: Record<string, unknown>) => Promise<Problem | null>;

/** Where a new row, value or resource goes in its list. */
export type Placement = { ahead_of?: string };

export interface PartProps {
  layout: Layout;
  /** Omit it for a read-only sheet. */
  edit?: Edit | undefined;
}

/** For an edit made with a button, which has no field to show a refusal at. */
export async function succeeds(edit: Promise<Problem | null> | undefined): Promise<boolean> {
  const problem = failure((await edit) ?? null);
  if (problem) toast(read(problem.text), "problem");
  return !problem;
}

export function fullness({ value = 0, max }: Resource): string {
  return `${max ? Math.min(100, Math.max(0, (value / max) * 100)) : 0}%`;
}
