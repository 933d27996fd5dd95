import { useEffect } from "preact/hooks";
import { type Texts, type TextsOnRequest, textsAt } from "../live/character-texts";
import type { LiveTable } from "../live/table";
import { type Fetched, useFetched } from "../ui/requests";
import type { CharacterView } from "../wire/types";

/**
 * A character's notes and palette. After an edit, the earlier texts stay until the new ones have arrived.
 * An exported file has no `source`, as its views hold all the texts.
 */
export function useTexts(
  source: TextsOnRequest | undefined,
  shown: CharacterView | undefined,
  at?: number,
): Fetched<Texts> {
  const id = shown?.character.id;
  const known = shown && source ? source.known(shown) : (shown?.character ?? {});
  const { value, problem, refetch } = useFetched(
    async () => ({ id, texts: shown && (await source?.fetch(shown, at)) }),
    [id, shown?.texts],
  );
  return { value: known ?? (value?.id === id ? value?.texts : undefined), problem, refetch };
}

/** The same at a live table, where a request that failed is made again once the connection is back. */
export function useLiveTexts(table: LiveTable, shown: CharacterView | undefined): Fetched<Texts> {
  const texts = useTexts(textsAt(table.api), shown);
  const isLive = table.status.value === "live";
  useEffect(() => {
    if (isLive && texts.problem) texts.refetch();
  }, [isLive]);
  return texts;
}
