// All that this browser checks of one table as it plays, and what it has found.
import { computed, signal } from "@preact/signals";
import { keep, recall } from "../device/remembered";
import { Chain, type Mark } from "../trust/chain";
import { same } from "../trust/draws";
import { type Finding, finding, type Report } from "../trust/findings";
import { isSigned } from "../trust/hashes";
import { OwnRolls } from "../trust/own-rolls";
import type { Place } from "../trust/receipts";
import { START } from "../trust/standing";
import { type Ours, Witness } from "../trust/witness";
import type { TableApi } from "../wire/api";
import type { Line } from "../wire/display";
import type { Welcome } from "../wire/frames";
import type { Body, Checkpoint, Entry, LogPage } from "../wire/log";
import type { Checked, Ledger } from "./ledger";
import { Receipts } from "./receipts";

const PAGE = 200;
const RECENT_HASHES = 2000;
const MOST_FINDINGS = 200;
const ERASURE_GRACE_MS = 3000;
/** Far longer than a server waits for its witnesses. */
const LONGEST_LOCK_MS = 30_000;

export class Trust {
  readonly findings = signal<Finding[]>([]);
  readonly faults = computed(() => this.findings.value.filter(({ fault }) => fault));
  /** Doubts that the player has not been shown yet. */
  readonly news = signal<Finding[]>([]);
  /** The place just before the oldest entry held. */
  readonly oldest = signal<Place>(START);
  readonly witness: Witness;
  readonly ownRolls: OwnRolls;
  readonly nonces: Ours;
  readonly receipts: Receipts;
  chain: Chain | null = null;
  private key = "";
  private joinedAt = 0;
  private watched: { seq: number; timer: number } | null = null;
  private readonly hashes = new Map<number, string>();
  private readonly toldUpTo: number;

  constructor(
    private readonly api: TableApi,
    seat: string,
  ) {
    this.receipts = new Receipts(api, this.report);
    this.toldUpTo = this.receipts.held.value?.checkpoint.seq ?? 0;
    this.witness = new Witness(seat, this.report, storedHere(`pledges.${api.table}.${seat}`), () => performance.now());
    this.nonces = storedHere(`nonces.${api.table}.${seat}`);
    this.ownRolls = new OwnRolls(seat, this.report, this.nonces);
  }

  get head(): number {
    return this.chain?.standing.seq ?? 0;
  }

  readonly report: Report = (seq, code) => this.add(finding(seq, code));

  readonly add = (found: Finding): void => {
    const known = this.findings.value;
    const isRepeat = known.some(({ seq, code }) => seq === found.seq && code === found.code);
    if (isRepeat || known.filter(({ fault }) => fault === found.fault).length >= MOST_FINDINGS) return;
    this.findings.value = [...known, found];
    // A refusal is shown with its reason as it comes.
    if (!found.fault && found.seq > this.toldUpTo && found.code !== "draw_refused")
      this.news.value = [...this.news.value, found];
  };

  /** False if the server's history is not the one held, which must then be loaded anew. */
  welcome({ key, head, anchor }: Welcome): boolean {
    if (this.chain && (key !== this.key || !same({ ...START, ...anchor }, this.chain.standing))) {
      this.report(this.head, key !== this.key ? "key_changed" : head < this.head ? "cut_short" : "rewritten");
      return false;
    }
    if (!this.chain) {
      this.key = key;
      this.chain = new Chain(this.api.table, this.add, anchor);
      this.oldest.value = this.chain.standing;
      this.hashes.clear();
      this.hashes.set(this.head, this.chain.standing.hash);
      this.receipts.expect();
    }
    this.receipts.compare(key, head, this.oldest.value);
    this.joinedAt = head;
    this.witness.resume();
    return true;
  }

  /** Checks entries that follow the head. */
  follow(entries: Entry[], lines: Line[], marks: Map<number, Mark>): Checked {
    const chain = this.chain;
    if (!chain) return { lines: [], bodies: new Map() };
    return this.check(chain, entries, lines, marks, (before, entry, body) => {
      this.hashes.set(entry.seq, entry.hash);
      this.hashes.delete(entry.seq - RECENT_HASHES);
      this.receipts.passing(entry);
      if (!body) return;
      this.ownRolls.observe(before, entry, body, chain.marks.has(entry.seq), entry.seq > this.joinedAt);
      if (entry.audience === "all") this.witness.observe(before, entry, body);
    });
  }

  /** Fetches and checks the entries just before the oldest held. Null if the log was loaded anew meanwhile. */
  async older(ledger: Ledger): Promise<Checked | null> {
    const end = this.oldest.value;
    const after = Math.max(0, end.seq - PAGE);
    const page = await this.api.json<LogPage>(`/log?after=${after}&limit=${end.seq - after}`);
    const chain = new Chain(this.api.table, this.add, after ? page.anchor : START);
    const start = chain.standing;
    // A page of long entries may end early.
    for (let last = page.entries.at(-1); last && last.seq > after && last.seq < end.seq; ) {
      const rest = await this.api.json<LogPage>(`/log?after=${last.seq}&limit=${end.seq - last.seq}`);
      page.entries.push(...rest.entries);
      page.lines.push(...rest.lines);
      last = rest.entries.at(-1);
    }
    if (end !== this.oldest.value) return null;
    const checked = this.check(chain, page.entries, page.lines, ledger.marks);
    this.caughtUp(chain, ledger);
    if (chain.standing.hash !== end.hash) this.report(end.seq, "rewritten");
    this.oldest.value = { seq: after, hash: start.hash };
    return checked;
  }

  /** A message that is erased just as it is fetched arrives sealed a moment before the entry that says so. */
  caughtUp(chain: Chain, ledger: Ledger): void {
    if (chain.awaitsErasure) setTimeout(() => chain.caughtUp(ledger.erased), ERASURE_GRACE_MS);
  }

  /** A host that has seen the shares and dislikes the dice may simply never roll them. */
  watchLock(): void {
    const seq = this.chain?.standing.lock_seq;
    if (seq === this.watched?.seq) return;
    this.pause();
    if (seq) this.watched = { seq, timer: setTimeout(() => this.report(seq, "lock_open"), LONGEST_LOCK_MS) };
  }

  /** Nothing can be told of a lock while the link is down. */
  pause(): void {
    clearTimeout(this.watched?.timer);
    this.watched = null;
  }

  checkpoint(checkpoint: Checkpoint): void {
    const receipt = { table: this.api.table, key: this.key, checkpoint };
    const seen = this.hashes.get(checkpoint.seq);
    if (checkpoint.seq <= this.head && !seen) return;
    if (seen !== checkpoint.hash || !isSigned(receipt)) this.report(checkpoint.seq, "bad_checkpoint");
    else if (!this.faults.value.length) this.receipts.offer(receipt);
  }

  private check(
    chain: Chain,
    entries: Entry[],
    lines: Line[],
    marks: Map<number, Mark>,
    each?: (before: Chain["standing"], entry: Entry, body: Body | null) => void,
  ): Checked {
    const unclaimed = new Map(lines.map((line) => [line.seq, line]));
    const checked: Checked = { lines: [], bodies: new Map() };
    for (const entry of entries) {
      const [before, line] = [chain.standing, unclaimed.get(entry.seq)];
      const body = chain.feed(entry, line);
      each?.(before, entry, body);
      unclaimed.delete(entry.seq);
      if (body) checked.bodies.set(entry.seq, body);
      if (line) checked.lines.push(line);
      // A secret roll gets its mark with the notice that follows it.
      for (const seq of [entry.seq - 1, entry.seq]) {
        const mark = chain.marks.get(seq);
        if (mark) marks.set(seq, mark);
      }
    }
    for (const seq of unclaimed.keys()) this.report(seq, "wrong_line");
    return checked;
  }
}

function storedHere(key: string): Ours {
  const all = () => recall<string[]>(key) ?? [];
  let own = "";
  return {
    has: (hash) => hash === own || all().includes(hash),
    add(hash) {
      own = hash;
      keep(key, [...all().slice(-20), hash]);
    },
  };
}
