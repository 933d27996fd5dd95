import { useLayoutEffect } from "preact/hooks";
import type { Text } from "../wire/types";
import type { Playback } from "./playback";

export const SHORTCUTS: [keys: string, does: Text][] = [
  ["Space", { ja: "再生・一時停止", en: "Play or pause" }],
  ["← →", { ja: "1行戻る・進む", en: "One line back or on" }],
  ["Shift + ← →", { ja: "前・次の判定へ", en: "To the previous or next check" }],
  ["Home End", { ja: "最初・最後へ", en: "To the start or the end" }],
  ["/", { ja: "検索", en: "Search" }],
];

/** The shortcuts apply unless the focused control uses the key itself. */
export function useShortcuts(playback: Playback, search: () => void): void {
  useLayoutEffect(() => {
    function pressed(event: KeyboardEvent) {
      const within = (selector: string) => event.target instanceof Element && !!event.target.closest(selector);
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (within("dialog, select, textarea, input:not([type=range])")) return;
      const move = (direction: 1 | -1) => () => {
        playback.pause();
        if (event.shiftKey) playback.skip(direction);
        else playback.step(direction);
      };
      const run = {
        " ": within("button, summary, a") ? undefined : () => playback.toggle(),
        ArrowLeft: move(-1),
        ArrowRight: move(1),
        Home: () => playback.seek(0),
        End: () => playback.seek(Number.POSITIVE_INFINITY),
        "/": search,
      }[event.key];
      if (!run) return;
      event.preventDefault();
      run();
    }
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, [playback]);
}
