import { useEffect, useRef } from "preact/hooks";
import { titleBadge, turnSound } from "../device/preferences";
import type { TableView } from "../wire/types";
import { t } from "../words";

let audio: AudioContext | undefined;

/** Updates the tab's title, and chimes when a card starts to wait for this seat. Returns how many cards wait. */
export function useTurnSignal({ cards, title }: TableView, alarmed: boolean): number {
  const mine = Object.keys(cards).filter((id) => cards[id]?.my_turn);
  const known = useRef(mine);
  useEffect(() => {
    if (turnSound.value && mine.some((id) => !known.current.includes(id))) chime();
    known.current = mine;
  }, [mine.join()]);

  const badge = alarmed ? "⚠ " : mine.length && titleBadge.value ? t("● あなたの番 · ", "● Your turn · ") : "";
  const whole = `${badge}${title} · ${t("卓録", "Takuroku")}`;
  useEffect(() => {
    document.title = whole;
  }, [whole]);
  return mine.length;
}

function chime(): void {
  // A browser makes no sound until its user has touched the page.
  if (navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [index, frequency] of [784, 1175].entries()) {
    const start = audio.currentTime + index * 0.12;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}
