import assert from "node:assert/strict";
import { test } from "node:test";
import { commitmentTo } from "../src/trust/hashes";
import { OwnRolls } from "../src/trust/own-rolls";
import { after, START, witnessesFor } from "../src/trust/standing";
import { Witness } from "../src/trust/witness";

const A_LONG_WHILE = 60_000;

/** Aki's browser at a table where the GM rolls. Whatever is written here has passed the chain's own checks. */
class Table {
  standing = { ...START, commitments: { gm: "first", aki: "hers" } };
  told = [];
  time = 0;

  constructor() {
    const report = (_seq, code) => this.told.push(code);
    this.witness = new Witness("aki", report, new Set(), () => this.time);
    this.ownRolls = new OwnRolls("aki", report, new Set(["her nonce"]));
  }

  respond() {
    return this.witness.respond(this.standing);
  }

  write(body) {
    const entry = { seq: this.standing.seq + 1, hash: `entry ${Math.random()}`, audience: "all" };
    this.witness.observe(this.standing, entry, body);
    this.ownRolls.observe(this.standing, entry, body, !!body.draw, true);
    this.standing = after(this.standing, entry, body);
  }

  pledge(hash = this.respond().hash) {
    this.write({ pledges: [{ seat: "aki", hash }] });
    return hash;
  }

  lock() {
    this.write({ lock: { seat: "gm", witnesses: witnessesFor(this.standing, "gm") } });
  }

  roll({ missed = [], next } = {}) {
    const { lock_seq: seq } = this.standing;
    const ending = seq && { unlock: { seq, missed }, pledges: next ? [{ seat: "aki", hash: next }] : [] };
    this.write({ by: "gm", draw: {}, commit: { seat: "gm", hash: "next" }, ...ending });
  }
}

test("a lock is answered with the pledged share and a new pledge", () => {
  const table = new Table();
  const pledged = table.pledge();
  assert.equal(table.respond(), null);
  table.lock();
  const { lock, share, pledge } = table.respond();
  assert.deepEqual([lock, commitmentTo(share)], [2, pledged]);
  table.roll({ next: pledge });
  assert.equal(table.respond(), null);
  assert.deepEqual(table.told, []);
});

test("an answer is repeated for the same lock on a new socket, and for no other lock", () => {
  const table = new Table();
  table.pledge();
  const fork = table.standing;
  table.lock();
  const answer = table.respond();
  assert.equal(table.respond(), null);
  table.witness.resume();
  assert.deepEqual(table.respond(), answer);

  table.standing = fork;
  table.lock();
  table.witness.resume();
  assert.notEqual(table.respond()?.op, "share");
});

test("a share that was locked is never given, even if its pledge is written again", () => {
  const table = new Table();
  const pledged = table.pledge();
  table.lock();
  table.roll({ missed: ["aki"] });
  table.pledge(pledged);
  table.lock();
  assert.notEqual(table.respond()?.op, "share");
});

test("a share that was left out is told of, and the seat pledges anew", () => {
  const table = new Table();
  table.pledge();
  table.lock();
  table.respond();
  table.roll({ missed: ["aki"] });
  assert.deepEqual(table.told, ["left_out"]);
  assert.equal(table.respond().op, "pledge");
});

test("a roll may cross a pledge, but not ignore it", () => {
  const table = new Table();
  table.respond();
  table.roll();
  assert.deepEqual(table.told, []);
  table.time += A_LONG_WHILE;
  table.roll();
  assert.deepEqual(table.told, ["pledge_missing"]);
});

test("a pledge that is withdrawn just before a roll is told of", () => {
  const table = new Table();
  table.pledge();
  table.pledge("");
  table.respond();
  table.roll();
  assert.deepEqual(table.told, ["pledge_missing"]);
});

test("a pledge from elsewhere is told of once, and is not outbid", () => {
  const table = new Table();
  table.pledge();
  table.pledge("another device's");
  for (const next of ["its second", "its third"]) {
    assert.equal(table.respond(), null);
    table.lock();
    table.roll({ next });
  }
  assert.deepEqual(table.told, ["pledge_replaced"]);
});

test("a commitment that is replaced unopened is told of", () => {
  const table = new Table();
  table.write({ by: "aki", draw: { nonce: "her nonce" }, commit: { seat: "aki", hash: "after her roll" } });
  assert.deepEqual(table.told, []);
  table.write({ commit: { seat: "aki", hash: "for no reason" } });
  assert.deepEqual(table.told, ["replaced_unopened"]);
});

test("a roll in this seat's name that this browser never sent is told of", () => {
  const table = new Table();
  table.write({ by: "aki", draw: { nonce: "the host's" }, commit: { seat: "aki", hash: "next" } });
  assert.deepEqual(table.told, ["rolled_elsewhere"]);
});

test("a roll that is acknowledged and not written is told of", () => {
  const table = new Table();
  table.write({ by: "aki", command: { type: "say", text: "an earlier line" } });
  table.ownRolls.confirm({ command: { type: "say", text: "2D6" }, nonce: "her nonce", after: 1, draws: true }, 1, 0);
  assert.deepEqual(table.told, ["roll_missing"]);
});
