import { useContext, useRef } from "preact/hooks";
import { IconButton } from "../ui/Icon";
import { isRepeat } from "../ui/keys";
import { Notice } from "../ui/Notice";
import { TypedScope } from "../ui/typed";
import type { Problem } from "../wire/frames";
import { t } from "../words";
import { succeeds } from "./editing";

const UNDO_HOURS = 1;

/**
 * Removing resources, rows or values, and putting them back.
 * `put` sets one whole, or with null removes it. `title` is its name as the viewer reads it.
 */
export function useRemovals<T>(
  part: string,
  items: Record<string, T>,
  put: ((name: string, item: T | null) => Promise<Problem | null>) | undefined,
  title = (name: string) => name,
) {
  const scope = useContext(TypedScope);
  const { typed } = scope;
  const prefix = `${scope.prefix}removed.${part}.`;
  // On a slow link an item can still change between the tap and its removal.
  const lastSeen = useRef(items);
  lastSeen.current = { ...lastSeen.current, ...items };

  async function remove(name: string, event?: MouseEvent) {
    if (!put || (event && isRepeat(event))) return;
    typed.set(prefix + name, items[name]);
    typed.set(prefix + name, (await succeeds(put(name, null))) ? lastSeen.current[name] : undefined);
  }

  async function undo(name: string) {
    const item = typed.get<T>(prefix + name);
    if (put && item !== undefined && (await succeeds(put(name, item)))) typed.set(prefix + name, undefined);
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
