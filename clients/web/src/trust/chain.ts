// Checks a log one entry at a time, as `takuroku verify` does short of running the rules. No DOM and no I/O.
import type { EventBody } from "../wire/derived";
import type { Entry, Line, Reveal, Standing } from "../wire/types";
import { binding, diceFault, isObject, openedIntent, showsDraw } from "./draws";
import { type Finding, finding, type Report } from "./findings";
import { commitmentTo, digestOf, hashOf, isSalt, isSecret } from "./hashes";
import type { Doubt } from "./own-hashes";
import { Promises, type Witnessing } from "./promises";
import { START, standingAfter } from "./standing";

/** This browser's own seat, while it seems that another of the seat's devices witnessed a roll. */
export interface Elsewhere {
  seat: string;
  doubt: Doubt;
}

/** What was checked of one roll. */
export interface RollMark extends Witnessing {
  /** `sealed`: the dice are secret. `unbound`: they were revealed, but their commitment is older than the anchor. */
  dice: "checked" | "sealed" | "unbound";
  /** Something was wrong with the roll or its lock. */
  failed: boolean;
  elsewhere?: Elsewhere | undefined;
}

type Witnessed = Omit<RollMark, "dice" | "failed">;

interface PrivateEntry {
  seq: number;
  digest: string;
  body: EventBody | null;
}

const NO_NOTICE = "";
const UNWITNESSED: Witnessing = { witnesses: [], missed: [], stale: false };
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** Takes entries in order, from the first or from just after `anchor`. Checking continues after a fault. */
export class Chain {
  standing: Standing;
  /** By the `seq` of each roll, each notice of a secret roll, and each reveal of one. */
  readonly marks = new Map<number, RollMark>();
  readonly anchorSeq: number;
  private readonly promises: Promises;
  private readonly past = new Map<number, { digest: string; said: string }>();
  private readonly permanent = new Set<number>();
  private readonly stripped = new Set<number>();
  private lastPrivate: PrivateEntry | null;
  private faults = 0;
  private faultsBeforeRoll = 0;

  /** `elsewhere` is what only the live table can know, by the hash of the entry that ends each roll's lock. */
  constructor(
    readonly table: string,
    private readonly tell: (found: Finding) => void,
    anchor: Standing = START,
    private readonly elsewhere: ReadonlyMap<string, Elsewhere> = new Map(),
  ) {
    this.standing = { ...START, ...anchor };
    this.anchorSeq = this.standing.seq;
    this.promises = new Promises(this.add);
    // The entry at the anchor is unknown, and may have been a secret roll.
    this.lastPrivate = this.anchorSeq ? { seq: this.anchorSeq, digest: anchor.hash, body: null } : null;
  }

  /** Checks the next entry, and that its line shows its dice. Returns its body, or null if sealed or unreadable. */
  feed(entry: Entry, line?: Line): EventBody | null {
    const before = this.standing;
    if (!before.lock && !this.lastPrivate?.body?.draw) this.faultsBeforeRoll = this.faults;
    this.checkEnvelope(entry);
    try {
      const body = this.open(entry);
      this.checkBody(entry, body, line);
      this.standing = standingAfter(before, entry, body);
      return body;
    } catch (problem) {
      // One of the body's fields has the wrong shape.
      this.unreadable(entry.seq, problem);
      this.standing = standingAfter(before, entry, null);
      return null;
    }
  }

  /** The first public entry that has come without its body, and that no erasure has explained yet. */
  get firstStripped(): number | null {
    return this.stripped.values().next().value ?? null;
  }

  /** Reports the missing bodies that no erasure explains. `erasedLater` lists those that later entries erase. */
  caughtUp(erasedLater: ReadonlySet<number> = new Set()): void {
    for (const seq of this.stripped) if (!erasedLater.has(seq)) this.report(seq, "stripped");
    this.stripped.clear();
  }

  /** Call at the end of the log, to report whatever is left unfinished. */
  finish(): void {
    this.caughtUp();
    if (this.lastPrivate?.body?.draw) this.report(this.lastPrivate.seq, "notice_missing");
    if (this.standing.lock_seq !== null) this.report(this.standing.lock_seq, "lock_open");
  }

  private readonly report: Report = (seq, code, values) => this.add(finding(seq, code, values));

  private readonly add = (found: Finding): void => {
    if (found.fault) this.faults++;
    this.tell(found);
  };

  private unreadable(seq: number, problem: unknown): void {
    this.report(seq, "unreadable_body", { cause: String(problem).slice(0, 200) });
  }

  private checkEnvelope(entry: Entry): void {
    if (entry.seq !== this.standing.seq + 1) this.report(this.standing.seq + 1, "entry_missing", { found: entry.seq });
    else if (entry.hash !== hashOf(this.table, entry)) this.report(entry.seq, "wrong_hash");
    else if (entry.prev !== this.standing.hash) this.report(entry.seq, "wrong_prev");
    else if (!TIME.test(entry.at) || Number.isNaN(Date.parse(entry.at))) this.report(entry.seq, "bad_time");
  }

  private open({ seq, salt, body, digest, audience }: Entry): EventBody | null {
    if (body == null && salt == null) {
      if (!isSecret(digest)) this.report(seq, "wrong_digest");
      if (audience === "all") this.stripped.add(seq);
      return null;
    }
    if (body == null || !salt || !isSalt(salt) || digestOf(salt, body) !== digest) this.report(seq, "wrong_digest");
    return body == null ? null : this.read(seq, body, audience === "all");
  }

  private read(seq: number, text: string, isPublic: boolean): EventBody | null {
    let body: EventBody;
    try {
      body = parsed(text);
    } catch (problem) {
      this.unreadable(seq, problem);
      return null;
    }
    if (body.seq != null && body.seq !== seq) this.report(seq, "moved", { written: body.seq });
    if (isPublic === !!body.to) this.report(seq, "wrong_audience");
    if (!isPublic && makesPromise(body)) this.report(seq, "hidden_promise");
    return body;
  }

  private checkBody(entry: Entry, body: EventBody | null, line?: Line): void {
    const secret = this.lastPrivate;
    const isNotice = secret !== null && this.matchNotice(secret, entry, body);
    if (entry.audience !== "all") this.lastPrivate = { seq: entry.seq, digest: entry.digest, body };
    if (line && !body) this.report(entry.seq, "wrong_line");
    if (!body) return;
    if (line && body.draw && !showsDraw(line, body)) this.report(entry.seq, "wrong_line");
    if (body.draw || makesPromise(body)) {
      this.permanent.add(entry.seq);
      const witnessing = this.promises.check(this.standing, entry, body, isNotice);
      const witnessed = witnessing && { ...witnessing, elsewhere: this.elsewhere.get(entry.hash) };
      if (witnessed) this.mark(entry.seq, body.draw ? "checked" : "sealed", witnessed);
      if (witnessed && secret?.body?.draw && isNotice) this.mark(secret.seq, "checked", witnessed);
    }
    if (body.reveal) this.checkReveal(entry.seq, body.reveal, line);
    for (const target of body.erase ?? []) {
      if (!(target > 0 && target < entry.seq) || this.permanent.has(target))
        this.report(entry.seq, "bad_erase", { target });
      else if (entry.audience === "all") this.stripped.delete(target);
    }
  }

  private mark(seq: number, dice: RollMark["dice"], witnessed: Witnessed): void {
    this.marks.set(seq, { ...witnessed, dice, failed: this.faults > this.faultsBeforeRoll });
  }

  /** Whether `entry` is the notice of a secret roll. Only the entry just before a notice can be its roll. */
  private matchNotice({ seq, digest, body: secret }: PrivateEntry, entry: Entry, body: EventBody | null): boolean {
    this.lastPrivate = null;
    const { commitments, lock } = this.standing;
    const seat = entry.audience === "all" && body ? noticedSeat(body) : undefined;
    const commitment = seat && commitments[seat];
    let said = NO_NOTICE;
    if (body && commitment && (!secret || (secret.draw && secret.by === seat))) {
      said = binding(seat, commitment, body.shares ?? [], lock?.intent ?? null);
      this.permanent.add(seq);
      const drawn = secret?.draw && binding(seat, commitment, secret.draw.shares, lock?.intent ?? null);
      if (drawn && drawn !== said) this.report(seq, "wrong_shares");
    } else if (secret?.draw) {
      this.report(seq, "notice_missing");
    }
    if (!this.past.has(seq)) this.past.set(seq, { digest, said });
    return said !== NO_NOTICE;
  }

  private checkReveal(seq: number, reveal: Reveal, line?: Line): void {
    const beforeAnchor = reveal.seq > 0 && reveal.seq <= this.anchorSeq;
    const sealed = this.past.get(reveal.seq);
    if (!beforeAnchor && !(isSalt(reveal.salt) && sealed?.digest === digestOf(reveal.salt, reveal.body))) {
      this.report(seq, "wrong_reveal", { target: reveal.seq });
      return;
    }
    const body = this.read(reveal.seq, reveal.body, false);
    if (!body?.draw) return;
    this.permanent.add(seq);
    const fault = diceFault(reveal.seq, body.draw);
    if (fault) this.add(fault);
    else if (!beforeAnchor) {
      const bound = binding(body.by, commitmentTo(body.draw.seed), body.draw.shares, openedIntent(body));
      if (sealed?.said !== bound)
        this.report(reveal.seq, sealed?.said ? "unbound_reveal" : "notice_missing", { by: seq });
    }
    if (line && !showsDraw(line, body)) this.report(seq, "wrong_line");
    this.mark(seq, beforeAnchor ? "unbound" : "checked", this.marks.get(reveal.seq + 1) ?? UNWITNESSED);
  }
}

function parsed(text: string): EventBody {
  const body: EventBody = JSON.parse(text);
  if (!isObject(body as unknown) || Array.isArray(body)) throw new TypeError("not an event");
  if (typeof (body.to?.gm ?? false) !== "boolean") throw new TypeError("not an audience");
  return body;
}

function makesPromise(body: EventBody): boolean {
  return !!(body.commit || body.pledges?.length || body.lock || body.unlock);
}

/** A notice renews its own seat's commitment, and neither draws nor begins a command. */
function noticedSeat({ by, commit, draw, command }: EventBody): string | undefined {
  return commit && !draw && !command && by === commit.seat ? by : undefined;
}
