// Fetches the notes and palettes that views leave out, and keeps the latest of each character.
import { digestOf } from "../trust/hashes";
import type { TableApi } from "../wire/api";
import type { EventBody } from "../wire/derived";
import type { Character, CharacterView } from "../wire/types";

export type Texts = Pick<Character, "memo" | "palette">;
type CharacterTexts = Texts & { digest: string };

type Description = EventBody & Texts & { character: string };

const DIGEST_LENGTH = 12;

export class TextsOnRequest {
  private readonly latest = new Map<string, CharacterTexts>();

  constructor(private readonly api: TableApi) {}

  /** The texts, if they need no fetching. */
  known({ character, texts }: CharacterView): Texts | undefined {
    const kept = this.latest.get(character.id);
    return !texts ? character : kept?.digest === texts ? kept : undefined;
  }

  /**
   * Applies the log's edits to the kept texts. Otherwise a saved text would go back to the old one until it had been
   * fetched again. A result that is incomplete has another digest than the view's, and so is never shown.
   */
  observe(bodies: Iterable<EventBody>): void {
    for (const body of bodies as Iterable<Description>) {
      if (body.type !== "table.character_described" || (body.memo ?? body.palette) == null) continue;
      const kept = this.latest.get(body.character);
      const [memo, palette] = [body.memo ?? kept?.memo ?? "", body.palette ?? kept?.palette ?? ""];
      const digest = digestOf("", JSON.stringify([memo, palette])).slice(0, DIGEST_LENGTH);
      this.latest.set(body.character, { memo, palette, digest });
    }
  }

  /** `at` is the entry that `shown` is from, if it is from the past. */
  async fetch(shown: CharacterView, at?: number): Promise<Texts> {
    const { id } = shown.character;
    const known = this.known(shown);
    if (known) return known;
    const fetched = await this.api.json<CharacterTexts>(`/characters/${id}/texts?at=${at ?? ""}`);
    this.latest.set(id, fetched);
    return fetched;
  }
}

const sources = new WeakMap<TableApi, TextsOnRequest>();

export function textsAt(api: TableApi): TextsOnRequest {
  const source = sources.get(api) ?? new TextsOnRequest(api);
  sources.set(api, source);
  return source;
}
