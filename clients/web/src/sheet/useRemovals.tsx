import { useContext, useRef } from "preact/hooks";
import { IconButton } from "../ui/Icon";
import { isDoubleClick } from "../ui/input";
import { Notice } from "../ui/Notice";
import { InputScope } from "../ui/unsent-input";
import type { Problem } from "../wire/derived";
import { t } from "../words";
import { type Placement, succeeds } from "./editing";

const UNDO_HOURS = 1;

interface Removed<T> {
  item: T;
  /** The names that followed the item, so that undo can restore its position. */
  following: string[];
}

/**
 * Removes resources, rows or values, with undo. `put` sets an item (at `place` if it is new), or removes it when given
 * null. `title` gives an item's display name.
 */
export function useRemovals<T>(
  part: string,
  items: Record<string, T>,
  put: ((name: string, item: T | null, place?: Placement) => Promise<Problem | null>) | undefined,
  title = (name: string) => name,
) {
  const scope = useContext(InputScope);
  const { typed } = scope;
  const prefix = `${scope.prefix}removed.${part}.`;
  // On a slow link an item can still change between the tap and its removal.
  const lastSeen = useRef(items);
  lastSeen.current = { ...lastSeen.current, ...items };

  async function remove(name: string, event?: MouseEvent) {
    if (!put || (event && isDoubleClick(event))) return;
    const order = Object.keys(lastSeen.current);
    const following = order.slice(order.indexOf(name) + 1);
    const keep = () => typed.set(prefix + name, { item: lastSeen.current[name], following });
    keep();
    if (await succeeds(put(name, null))) keep();
    else typed.set(prefix + name, undefined);
  }

  async function undo(name: string) {
    const removed = typed.get<Removed<T>>(prefix + name);
    if (!put || !removed) return;
    const next = removed.following.find((other) => Object.hasOwn(items, other));
    if (await succeeds(put(name, removed.item, next ? { ahead_of: next } : {}))) typed.set(prefix + name, undefined);
  }

  const removed = put ? typed.recent(prefix, UNDO_HOURS).map((key) => key.slice(prefix.length)) : [];
  return {
    button: (name: string) => (
      <IconButton
        icon="close"
        label={t(`${title(name)}を削除`, `Remove ${title(name)}`)}
        onClick={(event?: MouseEvent) => remove(name, event)}
      />
    ),
    notices: removed
      .filter((name) => !Object.hasOwn(items, name))
      .map((name) => (
        <Notice
          key={name}
          icon="trash"
          text={t(`${title(name)}を削除しました。`, `${title(name)} is removed.`)}
          choices={[
            [t("元に戻す", "Undo"), () => undo(name)],
            ["OK", () => typed.set(prefix + name, undefined)],
          ]}
        />
      )),
  };
}
