import type { ComponentChildren } from "preact";
import type { Playback } from "./playback";

/** A player, and what the place that it plays in can do besides. A file has no server to ask. */
export interface ReplayContext {
  playback: Playback;
  linkTo(seq: number): string;
  why?: (seq: number) => void;
  sheetTools?: (character: string) => ComponentChildren;
  checkAll?: () => void;
}
