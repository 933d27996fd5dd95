const COLOR = /^#[0-9a-f]{6}$/i;

/** Users' colours go behind an initial and never on text, so any of them reads in both themes. */
export function Avatar({ name, color }: { name: string; color?: string | undefined }) {
  const style = color && COLOR.test(color) ? { background: color, color: inkOn(color) } : undefined;
  return <span class="avatar" style={style} data-initial={[...name.trim()][0]} aria-hidden="true" />;
}

function inkOn(color: string): string {
  const channel = (at: number) => ((Number.parseInt(color.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) > 0.179 ? "#000" : "#fff";
}
