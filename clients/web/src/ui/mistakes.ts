// Validation messages for typed values.
import type { Problem } from "../wire/derived";
import type { Text } from "../wire/types";
import { numberFrom } from "./input";

export function labelled(label: Text | string, { ja, en }: Text): Text {
  const words = typeof label === "string" ? { ja: label, en: label } : label;
  return { ja: `${words.ja}：${ja}`, en: `${words.en}: ${en}` };
}

/** Validates a number without asking the server, so that the message shows at once on a slow connection. */
export function numberMistake(typed: unknown, allowed: { low?: number; high?: number; fractions?: boolean }) {
  const { low = Number.NEGATIVE_INFINITY, high = Number.POSITIVE_INFINITY, fractions } = allowed;
  const number = numberFrom(String(typed));
  if (typeof number !== "number" && fractions)
    return { ja: "数字で入力してください。", en: "Enter a number, in digits." };
  if (typeof number !== "number" || !(fractions || Number.isInteger(number)))
    return { ja: "整数を数字で入力してください。", en: "Enter a whole number, in digits." };
  if (number < low) return { ja: `${low}以上にしてください。`, en: `Enter ${low} or more.` };
  if (number > high) return { ja: `${high}以下にしてください。`, en: `Enter ${high} or less.` };
}

/** Ignores a `no_change` refusal, which for a value edited in place is as good as saved. */
export function failure(problem: Problem | null): Problem | null {
  return problem?.code === "no_change" ? null : problem;
}
