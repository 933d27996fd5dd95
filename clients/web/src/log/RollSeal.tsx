import type { RollMark } from "../trust/chain";
import { Seal, type SealKind } from "../ui/Seal";
import type { Seat } from "../wire/types";
import { listed, t } from "../words";

interface Props {
  /** "unchecked" is an old roll that a search found. It is checked when its explanation is opened. */
  mark: RollMark | "unchecked";
  seats: Record<string, Seat>;
  /** Opens the roll's explanation. Keyboard users reach it through the line's menu. */
  explain?: (() => void) | undefined;
}

/** Says in plain words what this browser checked of a roll, and who witnessed it. */
export function RollSeal({ mark, seats, explain }: Props) {
  const [kind, words] =
    mark === "unchecked"
      ? [null, t("過去のロール（この端末では未検証）", "An earlier roll · not checked here")]
      : verdict(mark, (ids) => listed(ids.map((id) => nameOf(id, seats, mark))));
  const seal = kind && <Seal kind={kind} />;
  const isSound = kind === "checked" || kind === "witnessed" || kind === "sealed";
  const isWell = isSound && mark !== "unchecked" && !mark.elsewhere?.doubt();
  return (
    <p class={`roll-mark ${kind ?? ""} ${isWell ? "all-well" : ""}`}>
      {explain ? (
        <button type="button" title={words} tabIndex={-1} aria-haspopup="dialog" onClick={explain}>
          {seal}
          {t("根拠", "Why?")}
        </button>
      ) : (
        seal
      )}
      <span>{words}</span>
    </p>
  );
}

/** Says when this seat's share came from another device, because this device cannot vouch for that share. */
function nameOf(seat: string, seats: Record<string, Seat>, { elsewhere }: RollMark): string {
  const isElsewhere = seat === elsewhere?.seat && elsewhere.doubt();
  return (seats[seat]?.name ?? seat) + (isElsewhere ? t("（別の端末）", " (on another device)") : "");
}

function verdict(mark: RollMark, names: (seats: string[]) => string): [SealKind, string] {
  if (mark.failed)
    return ["broken", t("検証に失敗：このロールは信用できません", "Check failed: do not trust this roll")];
  if (mark.dice === "unbound") {
    return [
      "partial",
      t("出目は検証済み・元のロールとの照合はまだです", "Dice checked · not yet matched to the sealed roll"),
    ];
  }
  const sealed = mark.dice === "sealed";
  const dice = sealed ? t("封印済み", "Sealed") : t("検証済み", "Checked");
  const [present, missed] = [names(mark.witnesses), names(mark.missed)];
  if (missed || mark.stale) {
    const why = missed ? t(`（${missed}が不参加）`, ` (without ${missed})`) : "";
    return ["partial", dice + t("・立会いは不完全", " · not fully witnessed") + why];
  }
  if (!present) return [sealed ? "sealed" : "checked", dice + t("・立会人なし", " · no witness")];
  return [sealed ? "sealed" : "witnessed", dice + t(`・立会人：${present}`, ` · witnessed by ${present}`)];
}
