// Texts are written where they are used, in both languages. Components are redrawn when the language changes.
import { language } from "./device/preferences";
import type { Layout, Outcome, Role, Text } from "./wire/types";

export function t(ja: string, en: string): string {
  return language.value === "ja" ? ja : en;
}

export function read(text: Text): string {
  return text[language.value];
}

export function listed(names: string[]): string {
  return names.join(t("、", ", "));
}

/** A name on a sheet, in the viewer's language if the game knows it. */
export function term(layout: Layout, name: string): string {
  const known = layout.glossary?.find((word) => word.en === name || word.ja === name);
  return known ? read(known) : name;
}

/** What the open table's game calls each outcome. It is filled in when the game is known, before anything is drawn. */
export const OUTCOMES = {} as Record<Outcome, Text>;

export const ROLES: Record<Role, Text> = {
  gm: { ja: "GM", en: "GM" },
  player: { ja: "プレイヤー", en: "Player" },
  spectator: { ja: "見学者", en: "Spectator" },
};

function formatter(options: Intl.DateTimeFormatOptions): (at: string | number) => string {
  const formats = { ja: new Intl.DateTimeFormat("ja", options), en: new Intl.DateTimeFormat("en", options) };
  return (at) => {
    const date = new Date(at);
    return Number.isNaN(date.getTime()) ? "" : formats[language.value].format(date);
  };
}

export const timeOf = formatter({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
export const dateOf = formatter({ dateStyle: "medium" });
export const formatCount = (count: number) => count.toLocaleString("en");
