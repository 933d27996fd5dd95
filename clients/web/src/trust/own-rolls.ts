// What only the roller can check: that the log holds the roll that was sent, under the seed that was promised.
import type { Command } from "../wire/display";
import type { Body, Entry, Standing } from "../wire/log";
import { isObject } from "./draws";
import type { Report } from "./findings";
import { commitmentTo, isSecret } from "./hashes";
import type { Ours } from "./witness";

/** What the sender knows of a command. */
export interface Meant {
  /** It is known to roll dice. */
  draws?: boolean;
  /** The fields that hold their default, which the log may leave out. */
  defaults?: string[];
}

export interface Sent extends Meant {
  command: Command;
  nonce: string;
  commitment?: string | undefined;
  /** The head of the log when it was first sent. */
  after: number;
}

const RECENT = 200;

export class OwnRolls {
  /** The first entry of each of this seat's recent commands, with the draw if it made one. */
  private recent: { seq: number; roll: Body | null }[] = [];
  private toldOfStranger = false;

  constructor(
    private readonly seat: string,
    private readonly report: Report,
    private readonly nonces: Ours,
  ) {}

  /** `rolled` says that the entry is a roll or the notice of one, and `live` that it has only just been made. */
  observe(before: Standing, { seq }: Entry, body: Body, rolled: boolean, live: boolean): void {
    const isMine = body.by === this.seat;
    if (isMine && (body.command || body.draw)) {
      this.recent = [...this.recent.slice(1 - RECENT), { seq, roll: body.draw ? body : null }];
    }
    if (isMine && live && body.draw && !this.nonces.has(body.draw.nonce) && !this.toldOfStranger) {
      this.toldOfStranger = true;
      this.report(seq, "rolled_elsewhere");
    }
    if (body.commit?.seat === this.seat && before.commitments[this.seat] && !(rolled && isMine)) {
      this.report(seq, "replaced_unopened");
    }
  }

  /** `last` is the command's last entry, as its ack names it. Entries up to `anchor` were never seen. */
  confirm(sent: Sent, last: number, anchor: number): void {
    const found = this.recent.findLast(({ seq }) => seq > sent.after && seq <= last);
    if (!found && sent.draws && sent.after >= anchor) this.report(last, "roll_missing");
    const { draw, command = {} } = found?.roll ?? {};
    if (!found || !draw) return;
    const isMine = draw.nonce === sent.nonce && isSecret(draw.seed) && commitmentTo(draw.seed) === sent.commitment;
    const isWhole = Object.keys(sent.command).every((field) => field in command || sent.defaults?.includes(field));
    if (!isMine || !isWhole || !records(command, sent.command)) this.report(found.seq, "not_my_roll");
  }
}

/** Whether all that was recorded is as it was sent. The log may spell out empty fields that were not. */
function records(recorded: unknown, sent: unknown): boolean {
  if (sent === undefined) return !recorded || (isObject(recorded) && !Object.keys(recorded).length);
  if (!isObject(recorded) || !isObject(sent)) return recorded === sent;
  if (Array.isArray(sent) && recorded.length !== sent.length) return false;
  return Object.keys(recorded).every((key) => records(recorded[key], sent[key]));
}
