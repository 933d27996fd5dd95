// What only the sender can check: that the log holds the command that was sent, under the seed that was promised.
import type { Command, EventBody } from "../wire/derived";
import type { Standing } from "../wire/types";
import { isObject } from "./draws";
import type { Report } from "./findings";
import { commitmentTo, isSecret } from "./hashes";
import { doubtAbout, NO_DOUBT, type OwnHashes } from "./own-hashes";

/** What the sender knows of a command. */
export interface Expectation {
  /** The command is known to roll dice. */
  draws?: boolean;
  /** The fields that hold their default, which the log may leave out. */
  defaults?: string[];
}

export interface Stamp {
  nonce: string;
  commitment?: string | undefined;
}

export interface Sent extends Expectation, Stamp {
  command: Command;
}

interface InFlight extends Stamp {
  after: number;
  /** The entry that replaced the command's seed before it was used. */
  replacedAt?: number;
}

/** Refusals that the player can confirm by reading their own line. */
const TYPING_FAULTS = ["bad_notation", "bad_secret_roll", "other_game", "limit", "unknown_name"];

export class OwnCommands {
  /** The commands first sent on this chain, by nonce, each with its commitment and the head at that time. */
  private readonly inFlight = new Map<string, InFlight>();
  /** The first entry of each of this seat's commands, with the body if it drew dice. */
  private own: { seq: number; roll: EventBody | null }[] = [];
  private readonly sealed = new Set<number>();
  /** The latest entry that changed the table. Such a change can explain the refusal of a command sent before it. */
  private movedAt = 0;
  private toldOfSibling = NO_DOUBT;

  constructor(
    private readonly seat: string,
    private readonly report: Report,
    private readonly nonces: OwnHashes,
  ) {}

  /** Pairs an unused nonce with the seat's commitment. A resend keeps both. */
  sending(nonce: string, { seq, commitments }: Standing): Stamp {
    const stamp = { nonce, commitment: commitments[this.seat] };
    this.nonces.add(nonce);
    this.inFlight.set(nonce, { ...stamp, after: seq });
    return stamp;
  }

  /** Call when checking restarts from a new anchor, because commands in flight may have been logged before it. */
  startAfresh(): void {
    this.inFlight.clear();
    this.sealed.clear();
    this.own = [];
    this.movedAt = 0;
  }

  observe(before: Standing, seq: number, body: EventBody | null, isLive: boolean): void {
    if (!body) {
      this.sealed.add(seq);
      return;
    }
    const isMine = body.by === this.seat;
    if (isMine && body.command) this.own.push({ seq, roll: body.draw ? body : null });
    if (body.command || body.commit) this.movedAt = seq;
    if (isMine && isLive && body.draw) {
      const fromSibling = doubtAbout(body.draw.nonce, this.nonces);
      if (fromSibling() && !this.toldOfSibling()) this.report(seq, "not_my_roll", {}, fromSibling);
      this.toldOfSibling = fromSibling;
    }
    // A seed that is replaced before the server has seen a nonce for it gives the host no choice.
    const replaced = !isMine && body.commit?.seat === this.seat && before.commitments[this.seat];
    for (const sent of this.inFlight.values()) if (replaced && sent.commitment === replaced) sent.replacedAt = seq;
  }

  /** Returns whether the log shows no reason for the refusal. */
  refused({ nonce, draws }: Sent, code: string, head: number): boolean {
    const { after, replacedAt } = this.takeInFlight(nonce) ?? {};
    if (replacedAt) this.report(replacedAt, "commitment_replaced");
    const isUnexplained = after !== undefined && this.movedAt <= after && !TYPING_FAULTS.includes(code);
    if (isUnexplained && draws) this.report(head, "draw_refused");
    return isUnexplained;
  }

  /** `last` is the command's last entry, as its ack names it. */
  acked(sent: Sent, last: number): void {
    const after = this.takeInFlight(sent.nonce)?.after;
    const found = this.own.findLast(({ seq }) => seq > (after ?? 0) && seq <= last);
    const { draw, command = {} } = found?.roll ?? {};
    const hasMyNonce = draw?.nonce === sent.nonce;
    if (this.sealed.has(last) && !hasMyNonce) {
      // A message can be erased before its sender has seen it. A roll cannot.
      if (sent.draws) this.report(last, "draw_refused");
    } else if (!found) {
      if (after !== undefined) this.report(last, "ack_without_entry");
    } else if (draw) {
      const hasMySeed = isSecret(draw.seed) && commitmentTo(draw.seed) === sent.commitment;
      const isWhole = Object.keys(sent.command).every((field) => field in command || sent.defaults?.includes(field));
      if (!(hasMyNonce && hasMySeed && isWhole && records(command, sent.command)))
        this.report(found.seq, "roll_swapped");
    }
  }

  private takeInFlight(nonce: string): InFlight | undefined {
    const sent = this.inFlight.get(nonce);
    this.inFlight.delete(nonce);
    return sent;
  }
}

/** Whether every recorded field is as it was sent. The log may add empty fields that were not sent. */
function records(recorded: unknown, sent: unknown): boolean {
  if (sent === undefined) return !recorded || (isObject(recorded) && !Object.keys(recorded).length);
  if (!isObject(recorded) || !isObject(sent)) return recorded === sent;
  if (Array.isArray(sent) && recorded.length !== sent.length) return false;
  return Object.keys(recorded).every((key) => records(recorded[key], sent[key]));
}
