"""Archives of a table in memory: honest, witnessed or forged by a host who holds the key."""

import io
import json
from contextlib import contextmanager
from functools import cache

import msgspec
from msgspec.structs import replace

from takuroku.testing import played
from takuroku.testing.table import EVENING, GM, Table
from takuroku_events.fairness.dice import FairDice, commitment_to
from takuroku_events.log.body import Commit, Share, Unlock
from takuroku_events.log.entry import GENESIS, digest_of, hash_of, timestamp
from takuroku_events.log.standing import Standing, make_intent
from takuroku_projections.verification import verify_archive
from takuroku_projections.verification.archive_log import ArchiveLog
from takuroku_rules.core.context import Inputs
from takuroku_rules.table.decide import decide
from takuroku_rules.table.fairness import Locked, Pledged, Witnessing, with_draw


@cache
def campaign(game, seed=0):
    """Shared between tests, so never play on."""
    return played(game, seed, 200)


def whole(table):
    """What only the host's database holds: every entry, whispers between players too."""
    return [stored.entry for stored in table.log]


def verified(table, entries=None, receipts=()):
    return verify_archive(io.BytesIO(table.archive(entries=whole(table) if entries is None else entries)), receipts)


def first_fault(report):
    return next(((found.seq, found.code) for found in report.findings if found.fault), None)


@contextmanager
def log_of(table, seat=GM):
    with ArchiveLog(io.BytesIO(table.archive(seat))) as log:
        assert log.report.ok, log.report.findings
        yield log


def with_body(entries, seq, body):
    return [replace(entry, body=json.dumps(body)) if entry.seq == seq else entry for entry in entries]


def edited(entries, seq, **fields):
    """One body with these fields written over it, or with None taken out; and every hash made right again."""
    body = json.loads(entries[seq - 1].body) | fields
    gone = {name for name, value in fields.items() if value is None}
    return rehashed(with_body(entries, seq, {name: body[name] for name in body if name not in gone}))


def rehashed(entries, table=Table.id):
    forged, prev = [], GENESIS
    for seq, entry in enumerate(entries, 1):
        digest = entry.digest if entry.body is None else digest_of(entry.salt, entry.body)
        hash = hash_of(table, seq, entry.at, entry.audience, prev, digest)
        forged.append(replace(entry, seq=seq, prev=prev, digest=digest, hash=hash))
        prev = hash
    return forged


class WitnessedTable(Table):
    def __init__(self, game="plain"):
        super().__init__(game)
        self._shares = {}

    def pledge(self, *seats):
        for seat in seats:
            self._shares[seat] = self._secret()
            self.append(Pledged(pledges=(Commit(seat, commitment_to(self._shares[seat])),)))

    def lock(self, seat, command):
        standing = Standing()
        for stored, event in zip(self.log, self.events, strict=True):
            standing = standing.after(stored.entry, event)
        nonce = self._secret()
        first = self._decide(seat, command, FairDice(self._secret(), nonce))[0]
        intent = make_intent(msgspec.Raw(msgspec.json.encode(command)), nonce, first.terms)
        lock = standing.lock_for(seat, intent)
        self.append(Locked(lock=lock))
        self._locked = seat, command, nonce, intent, lock, self.head

    def unlock(self, missed=()):
        """Returns the `seq` of the roll."""
        seat, command, nonce, intent, lock, lock_seq = self._locked
        shares = tuple(Share(w.seat, self._shares[w.seat]) for w in lock.witnesses if w.seat not in missed)
        dice = FairDice(self._seeds[seat], nonce, shares)
        events = self._decide(seat, command, dice)
        self._shares |= {share.seat: self._secret() for share in shares}
        pledges = tuple(Commit(share.seat, commitment_to(self._shares[share.seat])) for share in shares)
        witnessing = Witnessing(intent, Unlock(lock_seq, missed), pledges)
        for event in with_draw(events, dice.draw(), self._new_seed(seat), witnessing):
            self.append(event)
        return events[0].seq

    def roll(self, seat, command, missed=()):
        self.lock(seat, command)
        return self.unlock(missed)

    def _decide(self, seat, command, dice):
        return decide(self.game, self.knowledge, seat, command, Inputs(self.head + 1, timestamp(EVENING), dice))
