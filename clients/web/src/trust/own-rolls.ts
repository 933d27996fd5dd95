// What only the roller can check: that the log holds the roll that was sent, under the seed that was promised.
import type { Command } from "../wire/display";
import type { Body, Entry, Standing } from "../wire/log";
import { isObject } from "./draws";
import type { Report } from "./findings";
import { commitmentTo, isSecret } from "./hashes";

export interface Sent {
  command: Command;
  nonce: string;
  commitment?: string;
}

const RECENT = 200;

export class OwnRolls {
  /** The first entry of each of this seat's recent commands, with the draw if it made one. */
  private recent: { seq: number; roll: Body | null }[] = [];

  constructor(
    private readonly seat: string,
    private readonly report: Report,
  ) {}

  /** `rolled` says that the entry is a roll, or the notice of one. */
  observe(before: Standing, { seq }: Entry, body: Body, rolled: boolean): void {
    if (body.by === this.seat && (body.command || body.draw)) {
      this.recent = [...this.recent.slice(1 - RECENT), { seq, roll: body.draw ? body : null }];
    }
    const opened = rolled && body.by === this.seat;
    if (body.commit?.seat === this.seat && before.commitments[this.seat] && !opened) {
      this.report(seq, "replaced_unopened");
    }
  }

  /** `last` is the command's last entry, as its ack names it. */
  confirm(sent: Sent, last: number): void {
    const found = this.recent.findLast(({ seq }) => seq <= last);
    const draw = found?.roll?.draw;
    if (!found || !draw) return;
    const isMine = draw.nonce === sent.nonce && isSecret(draw.seed) && commitmentTo(draw.seed) === sent.commitment;
    if (!isMine || !records(found.roll?.command, sent.command)) this.report(found.seq, "not_my_roll");
  }
}

/** The log leaves out the fields that hold their defaults, and may spell out the empty ones. */
function records(recorded: unknown, sent: unknown): boolean {
  if (sent === undefined) return !recorded || (isObject(recorded) && !Object.keys(recorded).length);
  if (!isObject(recorded) || !isObject(sent)) return recorded === sent;
  if (Array.isArray(sent) && recorded.length !== sent.length) return false;
  return Object.keys(recorded).every((key) => records(recorded[key], sent[key]));
}
