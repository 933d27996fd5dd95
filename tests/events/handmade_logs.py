"""Logs written by hand, with made-up event types, so that a test can break exactly one rule of the format."""

import json
from pathlib import Path

import msgspec

from takuroku_events.chain import Chain
from takuroku_events.fairness.dice import FairDice, commitment_to, new_secret
from takuroku_events.log.audience import GM_ONLY
from takuroku_events.log.body import Commit, Reveal, Share, Unlock, decode_body
from takuroku_events.log.entry import make_entry
from takuroku_events.log.standing import Standing, make_intent

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text("utf-8"))
AT = "2026-12-31T20:00:00.000Z"
COMMAND = msgspec.Raw(b'{"type":"say","text":"2d6"}')
TERMS = {"modifier": 1}


class Log:
    """An honest log, unless a keyword argument overrides a field of a body."""

    table = "example"

    def __init__(self, *seats):
        self.entries, self.standing = [], Standing()
        self.seeds, self.shares = {}, {}
        self.nonce, self.intent = new_secret(), None
        for seat in seats:
            self.add(commit=self.new_seed(seat))

    def add(self, **fields):
        seq = self.standing.seq + 1
        text = msgspec.json.encode({"type": "example", "seq": seq, **fields}).decode()
        entry = make_entry(self.table, seq, AT, self.standing.hash, text, public=fields.get("to") is None)
        self.entries.append(entry)
        self.standing = self.standing.after(entry, decode_body(text))
        return seq

    def new_seed(self, seat):
        self.seeds[seat] = new_secret()
        return Commit(seat, commitment_to(self.seeds[seat]))

    def new_pledge(self, seat):
        self.shares[seat] = new_secret()
        return Commit(seat, commitment_to(self.shares[seat]))

    def pledge(self, *seats):
        return self.add(pledges=[self.new_pledge(seat) for seat in seats])

    def lock(self, seat, **changes):
        self.intent = make_intent(COMMAND, self.nonce, TERMS)
        return self.add(lock=msgspec.structs.replace(self.standing.lock_for(seat, self.intent), **changes))

    def draw(self, seat, shares=(), nonce=None):
        dice = FairDice(self.seeds[seat], nonce or self.nonce, shares)
        dice.roll(6), dice.roll(1_000_000)
        return dice.draw()

    def roll(self, seat, *, missed=(), secret=False, notice=None, **changes):
        lock = self.standing.lock
        answered = [witness.seat for witness in lock.witnesses if witness.seat not in missed] if lock else []
        shares = tuple(Share(witness, self.shares[witness]) for witness in answered)
        roll = {"by": seat, "command": COMMAND, "terms": TERMS, "draw": self.draw(seat, shares)}
        public = {"commit": self.new_seed(seat)}
        if lock:
            roll["intent"] = self.intent
            public["unlock"] = Unlock(self.standing.lock_seq, missed)
            public["pledges"] = [self.new_pledge(witness) for witness in answered]
        if not secret:
            return self.add(**roll | public | changes)
        seq = self.add(**roll | {"to": GM_ONLY} | changes)
        self.add(**public | {"by": seat, "shares": shares} | (notice or {}))
        return seq

    def reveal(self, seq, **changes):
        entry = self.entries[seq - 1]
        return self.add(reveal=msgspec.structs.replace(Reveal(seq, entry.salt, entry.body), **changes))

    def seal(self, *seqs):
        for seq in seqs:
            self.entries[seq - 1] = self.entries[seq - 1].sealed()

    def public(self):
        return [entry if entry.audience == "all" else entry.sealed() for entry in self.entries]


def check(entries, **options):
    """The chain at the end of these entries, and what it found."""
    findings = []
    chain = Chain(Log.table, findings.append, **options)
    for entry in entries:
        chain.feed(entry)
    chain.finish()
    return chain, findings


def found(entries, **options):
    return sorted((finding.seq, finding.code) for finding in check(entries, **options)[1])
