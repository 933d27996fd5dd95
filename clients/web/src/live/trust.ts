// Runs the checker for one live table: passes it the frames and the time, and exposes its findings as signals.
import { computed, signal } from "@preact/signals";
import { Chain, type Elsewhere, type RollMark } from "../trust/chain";
import { Checker } from "../trust/checker";
import { type Finding, isQuiet, type Report } from "../trust/findings";
import { type LogPosition, leadsTo } from "../trust/receipts";
import { START } from "../trust/standing";
import type { TableApi } from "../wire/api";
import type { ClientFrame, Entry, Line, LogPage, ServerFrame, Standing, Welcome } from "../wire/types";
import type { Checked, LoadedLog } from "./loaded-log";
import { Receipts } from "./receipts";
import { onSleep } from "./sleep";
import { StoredHashes } from "./stored-hashes";

const PAGE = 200;
const MOST_FINDINGS = 200;
const ERASURE_GRACE_MS = 3000;

/** Outlives a table's screen, so that a roll keeps its mark after a visit to the home page. */
const witnessedElsewhere = new Map<string, Elsewhere>();

const holds = ({ doubt }: Finding) => doubt?.() ?? true;

export class Trust {
  private readonly found = signal<Finding[]>([]);
  private readonly undismissed = signal<Finding[]>([]);
  readonly findings = computed(() => this.found.value.filter(holds));
  readonly faults = computed(() => this.findings.value.filter(({ fault }) => fault));
  /** The findings of level `weaker` that the player has not dismissed yet. */
  readonly warnings = computed(() => this.undismissed.value.filter(holds));
  /** The position just before the oldest loaded entry. */
  readonly oldest = signal<LogPosition>(START);
  readonly receipts: Receipts;
  readonly checker: Checker;
  /** The player has been told of everything up to this entry. */
  private toldUpTo: number;
  private isConnected = false;
  private timer = 0;

  constructor(
    private readonly api: TableApi,
    seat: string,
    private readonly send: (frame: ClientFrame) => void,
  ) {
    const fetch = async (after: number, most: number) =>
      (await api.json<LogPage>(`/log?after=${after}&limit=${Math.min(most, 1000)}`)).entries;
    this.receipts = new Receipts(api.table);
    this.toldUpTo = this.receipts.held?.checkpoint.seq ?? 0;
    this.checker = new Checker(api.table, seat, {
      tell: (found) => this.show(found),
      receipts: this.receipts,
      pledges: new StoredHashes(`pledges.${api.table}.${seat}`),
      nonces: new StoredHashes(`nonces.${api.table}.${seat}`),
      elsewhere: witnessedElsewhere,
      leadsTo: (from, to) => leadsTo(api.table, from, to, fetch),
    });
  }

  get chain(): Chain | null {
    return this.checker.chain;
  }

  get head(): number {
    return this.checker.standing.seq;
  }

  readonly add = (found: Finding): void => this.checker.add(found);
  readonly report: Report = (...found) => this.checker.report(...found);

  /** Acts as a witness while the page is awake. Call the returned function to withdraw, before disconnecting. */
  startWitnessing(): () => void {
    const { witness } = this.checker;
    const leave = () => {
      witness.leave();
      this.respond();
    };
    witness.comeBack();
    const stop = onSleep(leave, () => {
      witness.comeBack();
      this.respond();
    });
    return () => {
      stop();
      leave();
      this.lost();
    };
  }

  /** Returns false if the server's history differs from the loaded one. The log must then be loaded again. */
  welcome(welcome: Welcome): boolean {
    const isFirst = !this.chain;
    this.isConnected = this.checker.welcome(welcome, performance.now());
    if (isFirst) this.oldest.value = this.checker.standing;
    return this.isConnected;
  }

  /** Call this first for every frame that arrives. */
  heard(frame: ServerFrame): void {
    this.checker.heard(performance.now());
    if (frame.op === "pong") this.checker.pong();
    if (frame.op === "checkpoint") this.checker.signed(frame.checkpoint);
  }

  /** Sends what the checker owes the server: after every frame, and now and then in between. */
  respond(): void {
    clearTimeout(this.timer);
    if (!this.isConnected) return;
    for (const frame of this.checker.frames(performance.now())) this.send(frame);
    this.timer = setTimeout(() => this.respond(), this.checker.pause);
  }

  lost(): void {
    this.isConnected = false;
    clearTimeout(this.timer);
  }

  forgetLog(): void {
    this.checker.forgetLog();
  }

  /** The player accepts the server's current history. The receipt that contradicts it is kept as evidence. */
  accept(): void {
    this.checker.accept();
    this.found.value = [];
  }

  dismissWarnings(): void {
    this.undismissed.value = [];
  }

  /** Checks entries that follow the head. */
  follow(entries: Entry[], lines: Line[], marks: Map<number, RollMark>): Checked {
    const { chain, checker } = this;
    if (!chain) return { lines: [], bodies: new Map() };
    const feed = (entry: Entry, line?: Line) => {
      const body = checker.feed(entry, line);
      // A seat that is removed or changed has a line that says so, which needs no banner beside it.
      const isSaid = ({ seq, code }: Finding) => seq === line?.seq && code === "pledge_dropped";
      if (this.warnings.value.some(isSaid))
        this.undismissed.value = this.warnings.value.filter((found) => !isSaid(found));
      return body;
    };
    return this.check(chain, { feed }, entries, lines, marks);
  }

  /** A chain for checking earlier entries, which follow `anchor`. */
  chainFrom(anchor: Standing, tell: (found: Finding) => void): Chain {
    return new Chain(this.api.table, tell, anchor, witnessedElsewhere);
  }

  /** Fetches and checks the page before the oldest loaded entry. Null if the log was reloaded meanwhile. */
  async older(log: LoadedLog): Promise<Checked | null> {
    const end = this.oldest.value;
    const after = Math.max(0, end.seq - PAGE);
    const page = await this.api.json<LogPage>(`/log?after=${after}&limit=${end.seq - after}`);
    const chain = this.chainFrom(after ? page.anchor : START, this.add);
    const start = chain.standing;
    // A page of long entries may end early.
    for (let last = page.entries.at(-1); last && last.seq > after && last.seq < end.seq; ) {
      const rest = await this.api.json<LogPage>(`/log?after=${last.seq}&limit=${end.seq - last.seq}`);
      page.entries.push(...rest.entries);
      page.lines.push(...rest.lines);
      last = rest.entries.at(-1);
    }
    if (end !== this.oldest.value) return null;
    const checked = this.check(chain, chain, page.entries, page.lines, log.marks);
    // A message erased during the fetch arrives sealed, shortly before the entry that records the erasure.
    if (chain.firstStripped) setTimeout(() => chain.caughtUp(log.erased), ERASURE_GRACE_MS);
    if (chain.standing.hash !== end.hash) this.report(end.seq, "two_histories");
    this.oldest.value = { seq: after, hash: start.hash };
    return checked;
  }

  private show(found: Finding): void {
    if (found.code === "restored") {
      // Drop the warnings about the lost history, because their entries are gone.
      this.found.value = this.faults.value;
      this.toldUpTo = this.checker.joinedAt;
    }
    const known = this.findings.value;
    const isRepeat = known.some(({ seq, code }) => seq === found.seq && code === found.code);
    const alike = known.filter(({ code }) => code === found.code);
    // Past the limit for one code, keep the earliest faults, but the latest warnings.
    const dropped = alike.length < MOST_FINDINGS ? undefined : found.fault ? found : alike[0];
    if (isRepeat || dropped === found) return;
    this.found.value = [...known.filter((each) => each !== dropped), found];
    if (found.code === "restored") this.undismissed.value = [found];
    else if (!found.fault && found.seq > this.toldUpTo && !isQuiet(found))
      this.undismissed.value = [...this.warnings.value, found];
  }

  private check(
    chain: Chain,
    checker: Pick<Chain, "feed">,
    entries: Entry[],
    lines: Line[],
    marks: Map<number, RollMark>,
  ): Checked {
    const unclaimed = new Map(lines.map((line) => [line.seq, line]));
    const checked: Checked = { lines: [], bodies: new Map() };
    for (const entry of entries) {
      const line = unclaimed.get(entry.seq);
      const body = checker.feed(entry, line);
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
