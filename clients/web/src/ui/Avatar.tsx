import { usePictureInSight } from "./usePicture";

const COLOR = /^#[0-9a-f]{6}$/i;

const USUAL = ["#6f6757", "#4f6b8a", "#7c5a78", "#55704f", "#8a5f45", "#47726f"];

interface Props {
  name: string;
  color?: string | null | undefined;
  /** A portrait, which replaces the initial once it has arrived. */
  picture?: string | null | undefined;
}

/** A user's colour is only ever the background of an initial, so any colour is legible in both themes. */
export function Avatar({ name, color, picture }: Props) {
  const { url, box } = usePictureInSight(picture, "small");
  const letters = [...name.trim()];
  const sum = letters.reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const background = color && COLOR.test(color) ? color : (USUAL[sum % USUAL.length] ?? "");
  if (url) return <img class="avatar" style={{ background }} src={url} alt="" />;
  return (
    <span
      ref={box}
      class="avatar"
      style={{ background, color: inkOn(background) }}
      data-initial={letters[0]}
      aria-hidden="true"
    />
  );
}

function inkOn(color: string): string {
  const channel = (at: number) => ((Number.parseInt(color.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) > 0.179 ? "#000" : "#fff";
}
