const MOST_SUGGESTED = 6;

/** Search ignores character width, case, and the difference between hiragana and katakana. */
function normalized(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase();
  return plain.replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
}

/** The lines that can be sent: not blank ones, definitions or other `//` remarks. */
export function paletteLines(palette = ""): string[] {
  const lines = palette.split(/\r?\n/).map((line) => line.trim());
  return [...new Set(lines.filter((line) => line && !normalized(line).startsWith("//")))];
}

export function suggestions(lines: string[], typed: string): string[] {
  const wanted = normalized(typed.trim());
  if (!wanted || lines.includes(typed)) return [];
  return lines.filter((line) => normalized(line).includes(wanted)).slice(0, MOST_SUGGESTED);
}
