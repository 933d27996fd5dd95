// The recording of a table on the server. Each chunk is checked as it is fetched.
import { textsAt } from "../live/character-texts";
import type { LiveTable } from "../live/table";
import type { Chain } from "../trust/chain";
import { START } from "../trust/standing";
import type { LogPage, ReplayPage, SearchResults, Standing } from "../wire/types";
import type { Chunk, Filter, Recording, Span } from "./recording";
import { isWithheld, Verifier } from "./verifier";

const PAGE = 500;
const KEEP_HASH_EVERY = 100;

export class ServerRecording implements Recording {
  readonly verifier: Verifier;
  /** Hashes seen so far, by `seq`. They prove that the chunks and the live table share one history. */
  private readonly knownHashes = new Map<number, string>();

  constructor(
    private readonly table: LiveTable,
    readonly sessionStarts: number[] = [],
  ) {
    const { trust } = table;
    this.verifier = new Verifier(trust.add);
    for (const place of [trust.oldest.peek(), trust.chain?.standing])
      if (place) this.knownHashes.set(place.seq, place.hash);
  }

  get game() {
    return this.table.game;
  }

  get texts() {
    return textsAt(this.table.api);
  }

  get latestView() {
    return this.table.view.value;
  }

  async chunk(after: number, until: number): Promise<Chunk> {
    // Fetch one more entry, because a secret roll is checked against the notice that follows it.
    const last = until + 1;
    const page = (from: number) => this.table.api.json<ReplayPage>(`/replay?after=${from}&limit=${last - from}`);
    let { anchor, entries, view, patches, lines, next } = await page(after);
    for (let done = after; next !== null && done < next && next < last; ) {
      done = next;
      const more = await page(done);
      entries.push(...more.entries);
      patches.push(...more.patches);
      lines.push(...more.lines);
      next = more.next;
    }
    this.verifier.check(this.chainFrom(after, anchor), entries, lines);
    for (const entry of entries) this.matchHash(entry);
    return { view, patches, lines: lines.filter(({ seq }) => seq <= until) };
  }

  search(filter: Filter, after: number, until: number): Promise<SearchResults> {
    const query = new URLSearchParams({ ...filter, after: String(after), until: String(until) });
    return this.table.api.json(`/search?${query}`);
  }

  async removedCharacters(): Promise<Record<string, string>> {
    return (await this.table.api.json<SearchResults>("/search?removed=true")).removed ?? {};
  }

  /** The entries whose lines were changed by the entries between `after` and `until`. */
  async changedSince(after: number, until: number): Promise<number[]> {
    const changed: number[] = [];
    for await (const { lines } of this.pages(after, until)) {
      changed.push(...lines.flatMap(({ changes = [] }) => changes.map(({ seq }) => seq)));
    }
    return changed;
  }

  /** Checks a whole span as one chain, without keeping its entries. */
  async checkAll({ first, last }: Span, stop: AbortSignal): Promise<void> {
    const { progress } = this.verifier;
    let now = { done: 0, total: last - first + 1, withheld: 0 };
    let chain: Chain | undefined;
    progress.value = now;
    try {
      for await (const { anchor, entries } of this.pages(first - 1, last)) {
        if (stop.aborted) return;
        chain ??= this.chainFrom(first - 1, anchor);
        for (const entry of entries) {
          chain.feed(entry);
          this.matchHash(entry);
        }
        now = { ...now, done: now.done + entries.length, withheld: now.withheld + entries.filter(isWithheld).length };
        progress.value = now;
      }
    } catch (error) {
      if (!stop.aborted) progress.value = null;
      throw error;
    }
    if (stop.aborted) return;
    if (now.done < now.total) this.verifier.report(first + now.done, "two_histories");
    progress.value = { ...now, finished: true };
  }

  private async *pages(after: number, until: number): AsyncGenerator<LogPage> {
    for (let done = after; done < until; ) {
      const page = await this.table.api.json<LogPage>(`/log?after=${done}&limit=${Math.min(PAGE, until - done)}`);
      if (!page.entries.length) return;
      done += page.entries.length;
      yield page;
    }
  }

  private chainFrom(after: number, anchor: Standing): Chain {
    const chain = this.table.trust.chainFrom(after ? { ...anchor, seq: after } : START, this.verifier.add);
    this.matchHash(chain.standing);
    return chain;
  }

  private matchHash({ seq, hash }: { seq: number; hash: string }): void {
    if ((this.knownHashes.get(seq) ?? hash) !== hash) this.verifier.report(seq, "two_histories");
    else if (seq % KEEP_HASH_EVERY === 0) this.knownHashes.set(seq, hash);
  }
}
