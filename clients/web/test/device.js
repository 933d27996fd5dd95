// The page's checker as a device in tests/clients/trust/test_scenarios.py. It answers each line of JSON with a line.
import { createInterface } from "node:readline";
import { Checker } from "../src/trust/checker";
import { levelOf } from "../src/trust/findings";
import { newSecret } from "../src/trust/hashes";

class Receipts {
  held = undefined;
  old = 0;

  keep(receipt) {
    this.held = receipt;
  }

  putAside() {
    this.old += Number(!!this.held);
    this.held = undefined;
  }
}

class Device {
  found = [];
  receipts = new Receipts();

  constructor(seat) {
    this.seat = seat;
    this.restart();
  }

  restart() {
    const tell = (found) => this.found.push([found.code, levelOf([found]), found.text.ja, found.text.en]);
    const device = { tell, receipts: this.receipts, pledges: new Set(), nonces: new Set(), elsewhere: new Map() };
    this.checker = new Checker("table", this.seat, device);
  }

  state() {
    const after = this.checker.chain?.standing.seq ?? this.receipts.held?.checkpoint.seq ?? 0;
    return { after, found: this.found, old_receipts: this.receipts.old };
  }

  call(action, given, now) {
    const { checker } = this;
    if (action === "receive") this.receive(given, now);
    if (action === "leave") checker.witness.leave();
    if (action === "come_back") checker.witness.comeBack();
    if (action === "restart") this.restart();
    if (action === "change_role") checker.forgetLog();
    if (action === "send") this.sent = { ...given, ...checker.commands.sending(newSecret(), checker.standing) };
    return [...(action === "send" ? [{ op: "command", ...this.sent }] : []), ...this.checker.frames(now)];
  }

  receive(frame, now) {
    const { checker } = this;
    if (frame.op === "welcome") checker.welcome(frame, now);
    checker.heard(now);
    for (const entry of frame.entries ?? []) checker.feed(entry);
    if (frame.op === "checkpoint") checker.signed(frame.checkpoint);
    if (frame.op === "pong") checker.pong();
    if (frame.op === "ack") checker.commands.acked(this.sent, frame.seq);
    if (frame.op === "refused") checker.commands.refused(this.sent, frame.code, checker.standing.seq);
  }
}

const devices = {};
createInterface({ input: process.stdin }).on("line", (line) => {
  const [seat, action, given, now] = JSON.parse(line);
  if (action === "new") devices[seat] = new Device(seat);
  console.log(JSON.stringify(action === "state" ? devices[seat].state() : devices[seat].call(action, given, now)));
});
