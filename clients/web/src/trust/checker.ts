// All that a live client checks of what it is sent, as `takuroku.trust` does. No DOM, no I/O and no clock of its own.
import type { EventBody } from "../wire/derived";
import type { Checkpoint, ClientFrame, Entry, Line, Receipt, Standing, Welcome } from "../wire/types";
import { Chain, type Elsewhere } from "./chain";
import { same } from "./draws";
import { type Code, type Finding, finding, type Report } from "./findings";
import { isSigned } from "./hashes";
import { OwnCommands } from "./own-commands";
import type { OwnHashes } from "./own-hashes";
import type { LogPosition } from "./receipts";
import { START } from "./standing";
import { PROMPT_MS, Witness } from "./witness";

/** How long the server has to record a pledge, end a lock or sign the log. It counts only while frames arrive. */
const PATIENCE_MS = 20_000;
const QUIET_MS = PATIENCE_MS / 4;
const RECENT_HASHES = 2000;

export interface Device {
  tell(found: Finding): void;
  /** Keeps the latest receipt, and the evidence that a restore leaves. */
  receipts: { readonly held: Receipt | undefined; keep(receipt: Receipt): void; putAside(): void };
  pledges: OwnHashes;
  nonces: OwnHashes;
  /** Keeps the rolls that another device seems to have witnessed for this seat, as `Chain` takes them. */
  elsewhere: Map<string, Elsewhere>;
  /** Whether the log leads from a receipt's entry to a later one. */
  leadsTo(from: LogPosition, to: LogPosition): Promise<boolean>;
}

/** Call `heard` before taking in any frame, and send what `frames` returns after it and every `pause`. */
export class Checker {
  readonly witness: Witness;
  readonly commands: OwnCommands;
  /** Null until the first welcome, and when the log is to be loaded anew. */
  chain: Chain | null = null;
  /** The head on joining. Warnings about entries up to here are not reported as new. */
  joinedAt = 0;
  private welcomed!: Welcome;
  private key: string | undefined;
  private isSound = true;
  /** `unmatched` is the old receipt or last seen entry, until this history confirms it. `offered` waits for that. */
  private unmatched: LogPosition | undefined;
  private offered: Receipt | undefined;
  private readonly hashes = new Map<number, string>();
  private signedUpTo = 0;
  private version = { table: 1, game: 1 };
  /** What the server still owes, by the code of the finding to report if it never comes. */
  private readonly waits = new Map<Code, { seq: number; since: number; isTold: boolean }>();
  private linkTime = 0;
  private heardAt = 0;
  private pingedAt = 0;
  private answeredAt: number | null = null;
  private isProbing = false;

  constructor(
    private readonly table: string,
    private readonly seat: string,
    private readonly device: Device,
  ) {
    this.witness = new Witness(seat, this.report, device.pledges, () => this.linkTime, PATIENCE_MS / 2);
    this.commands = new OwnCommands(seat, this.report, device.nonces);
    this.key = device.receipts.held?.key;
  }

  get standing(): Standing {
    return this.chain?.standing ?? START;
  }

  get pause(): number {
    return this.witness.hasAnswered(this.standing) ? PROMPT_MS / 2 : QUIET_MS;
  }

  readonly add = (found: Finding): void => {
    this.isSound &&= !found.fault;
    this.device.tell(found);
  };

  readonly report: Report = (...found) => this.add(finding(...found));

  /** Returns false if the server's history differs from the one checked so far. Checking restarts at its anchor. */
  welcome(welcome: Welcome, now: number): boolean {
    const anchor = { ...START, ...welcome.anchor, withdrawals: welcome.withdrawals ?? {} };
    const continues = !this.chain || same(anchor, { ...this.standing, withdrawals: anchor.withdrawals });
    this.welcomed = welcome;
    this.heardAt = this.pingedAt = now;
    this.answeredAt = null;
    this.isProbing = false;
    this.witness.connected();
    if ((this.key ?? welcome.key) !== welcome.key) this.report(welcome.head, "key_changed");
    this.key = welcome.key;
    if (!continues) this.historyChanged(this.standing.seq);
    if (!this.chain) {
      this.joinedAt = welcome.head;
      this.unmatched = this.isSound ? (this.unmatched ?? this.device.receipts.held?.checkpoint) : undefined;
    }
    if (!this.chain || !continues) this.startFrom(anchor);
    this.lookForReceipt(anchor);
    return continues;
  }

  heard(now: number): void {
    this.linkTime += Math.min(now - this.heardAt, QUIET_MS);
    this.heardAt = now;
  }

  pong(): void {
    if (this.isProbing) this.witness.wasHeard();
  }

  feed(entry: Entry, line?: Line): EventBody | null {
    if (!this.chain) return null;
    const { seq, hash } = entry;
    const [before, isLive] = [this.standing, seq > this.joinedAt];
    const doubt = this.witness.isLockedElsewhere;
    if (isLive && before.lock && doubt()) this.device.elsewhere.set(hash, { seat: this.seat, doubt });
    const body = this.chain.feed(entry, line);
    this.hashes.set(seq, hash);
    this.hashes.delete(seq - RECENT_HASHES);
    if (seq === this.unmatched?.seq) this.receiptCompared(hash === this.unmatched.hash);
    this.commands.observe(before, seq, body, isLive);
    if (body?.rules != null) this.checkVersion(seq, body.rules, body.game_rules ?? 1);
    if (!body || entry.audience !== "all") return body;
    this.witness.observe(before, this.standing, entry, body);
    const dropsPledge = !body.withdrawal && body.pledges?.some(({ seat, hash }) => !hash && before.pledges[seat]);
    if (isLive && dropsPledge) this.report(seq, "pledge_dropped");
    if (isLive && body.unlock?.missed?.length) this.report(seq, "not_fully_witnessed");
    return body;
  }

  signed(checkpoint: Checkpoint): void {
    const receipt = { table: this.table, key: this.key ?? "", checkpoint };
    const seen = this.hashes.get(checkpoint.seq);
    if (checkpoint.seq <= this.standing.seq && !seen) return;
    if (seen !== checkpoint.hash || !isSigned(receipt)) {
      this.report(checkpoint.seq, "bad_checkpoint");
      return;
    }
    this.signedUpTo = Math.max(this.signedUpTo, checkpoint.seq);
    this.offered = receipt;
    this.keepReceipt();
  }

  /** Returns the frames to send now, and reports whatever is overdue. */
  frames(now: number): ClientFrame[] {
    let owed = this.witness.goodbye();
    if (!this.chain || this.standing.seq < this.welcomed.head) return owed ? [owed] : [];
    this.checkWaits(this.chain);
    // No share is given on a log that has shown a fault.
    const { role, read_only } = this.welcomed;
    if (role !== "spectator" && !read_only && this.isSound) owed ??= this.witness.respond(this.standing);
    if (owed?.op === "share") [this.answeredAt, this.isProbing] = [now, false];
    const frames: ClientFrame[] = owed ? [owed] : [];
    if (!this.needsPing(now)) return frames;
    this.pingedAt = now;
    return [...frames, { op: "ping" }];
  }

  /** The next welcome starts a new chain. It must include the old head, or a host could drop an unsigned lock. */
  forgetLog(): void {
    this.unmatched ??= this.chain?.standing;
    this.chain = null;
  }

  /** Accepts the server's current history, despite any fault in the old one. Reload the log afterwards. */
  accept(): void {
    this.chain = null;
    this.unmatched = undefined;
    this.device.receipts.putAside();
    this.witness.startAfresh();
    this.isSound = true;
    this.key = undefined;
  }

  /** A pong shows that the link works, and that the server has all that was sent before the ping. */
  private needsPing(now: number): boolean {
    if (this.answeredAt !== null && now - this.answeredAt >= PROMPT_MS) {
      this.answeredAt = null;
      this.isProbing = this.witness.hasAnswered(this.standing);
      if (this.isProbing) return true;
    }
    const isWaiting = this.witness.awaitsPledge || [...this.waits.values()].some(({ isTold }) => !isTold);
    return isWaiting && now - Math.max(this.heardAt, this.pingedAt) >= QUIET_MS;
  }

  /** Reports what is overdue. A missing body gets time too, because its erasure may arrive just after it. */
  private checkWaits({ standing, firstStripped }: Chain): void {
    const awaited: [Code, number | null][] = [
      ["lock_overdue", standing.lock_seq],
      ["unsigned", this.signedUpTo < standing.seq ? this.signedUpTo + 1 : null],
      ["stripped", firstStripped],
    ];
    for (const [code, seq] of awaited) {
      const wait = this.waits.get(code);
      if (!seq) this.waits.delete(code);
      else if (wait?.seq !== seq) this.waits.set(code, { seq, since: this.linkTime, isTold: false });
      else if (!wait.isTold && this.linkTime - wait.since >= PATIENCE_MS) {
        wait.isTold = true;
        this.report(seq, code);
      }
    }
  }

  private checkVersion(seq: number, table: number, game: number): void {
    const { version } = this;
    if (table >= version.table && game >= version.game) this.version = { table, game };
    else
      this.report(seq, "rules_backwards", { before: `${version.table}.${version.game}`, version: `${table}.${game}` });
  }

  private lookForReceipt(anchor: LogPosition): void {
    const { unmatched } = this;
    if (!unmatched) return;
    if (unmatched.seq > this.welcomed.head) this.receiptCompared(false);
    else if (unmatched.seq === anchor.seq) this.receiptCompared(unmatched.hash === anchor.hash);
    else if (unmatched.seq < anchor.seq) {
      this.device.leadsTo(unmatched, anchor).then(
        (holds) => this.unmatched === unmatched && this.receiptCompared(holds),
        // The receipt is kept, and the next connection tries again.
        () => {},
      );
    }
  }

  private receiptCompared(holds: boolean): void {
    if (this.unmatched && !holds) this.historyChanged(this.unmatched.seq);
    this.unmatched = undefined;
    this.keepReceipt();
  }

  /** The receipt from before a fault is the proof of it, so no newer one replaces it. */
  private keepReceipt(): void {
    const { receipts } = this.device;
    if (this.offered && !this.unmatched && (this.isSound || !receipts.held)) receipts.keep(this.offered);
  }

  /** An honest server that is shown a receipt for a lost history renews its seeds, and begins a new generation. */
  private historyChanged(seen: number): void {
    const { head, generation = 0 } = this.welcomed;
    const signed = this.device.receipts.held?.checkpoint;
    this.unmatched = undefined;
    this.witness.startAfresh();
    if (signed && (signed.seq === seen || signed.seq > head) && generation <= (signed.generation ?? 0)) {
      this.report(seen, "history_differs");
      return;
    }
    this.joinedAt = head;
    if (this.isSound) this.device.receipts.putAside();
    this.report(seen, "restored");
  }

  private startFrom(anchor: Standing): void {
    this.chain = new Chain(this.table, this.add, anchor, this.device.elsewhere);
    this.commands.startAfresh();
    this.hashes.clear();
    this.hashes.set(anchor.seq, anchor.hash);
    this.waits.clear();
    this.offered = undefined;
    this.signedUpTo = anchor.seq;
    this.version = { table: 1, game: 1 };
  }
}
