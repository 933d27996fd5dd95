import type { Line, SessionView } from "../wire/types";
import { read, t } from "../words";

export function sessionName({ number, title }: Pick<SessionView, "number" | "title">): string {
  return title ? t(`第${number}回 ${title}`, `Session ${number}: ${title}`) : t(`第${number}回`, `Session ${number}`);
}

export const campaignName = () => t("キャンペーン全体", "The whole campaign");

export function durationOf(minutes: number): string {
  if (minutes < 1) return t("1分未満", "under a minute");
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return hours ? t(`${hours}時間${rest}分`, `${hours} h ${rest} min`) : t(`${rest}分`, `${rest} min`);
}

/** A line as one sentence. Speech is quoted, so that it cannot pass for a line that the table wrote. */
export function asSentence({ speaker = "", said = "", text }: Line): string {
  if (!text) return t(`${speaker}の発言「${said}」`, `${speaker} says “${said}”`);
  return speaker ? t(`${speaker}：${read(text)}`, `${speaker}: ${read(text)}`) : read(text);
}
