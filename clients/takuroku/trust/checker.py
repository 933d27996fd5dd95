"""Checks everything that a client is sent. It has no clock: its caller passes the time."""

from collections import deque
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from takuroku.trust.own_commands import OwnCommands
from takuroku.trust.witness import PROMPT_SECONDS, Witness
from takuroku_events.chain import Chain
from takuroku_events.log.body import Body
from takuroku_events.log.checkpoint import Checkpoint, Receipt
from takuroku_events.log.entry import Entry
from takuroku_events.log.findings import Finding, finding
from takuroku_events.log.standing import Standing
from takuroku_projections.wire.frames import Frame, GiveShare, Ping, Welcome
from takuroku_rules.values.versions import FIRST_VERSION, Version

_Welcome = Welcome[Any, Any]
_RECENT_HASHES = 10_000


class Receipts(Struct):
    held: Receipt | None = None
    old: list[Receipt] = []
    """Receipts for histories that were lost in a restore."""


class Checker:
    """Call `heard` before taking in any frame, and send what `frames` returns after it and every `pause` seconds.

    `patience` is counted only while frames keep arriving, so a client that was itself cut off accuses nobody.
    """

    _signed: int
    """The latest entry that the server has signed."""
    _version: Version
    _waits: dict[tuple[int, str], float]
    """When each wait began, by the `seq` and code of the finding that is reported if it times out."""

    def __init__(
        self, welcome: _Welcome, report: Callable[[Finding], None], receipts: Receipts, patience: float, now: float
    ) -> None:
        self._receipts, receipt = receipts, receipts.held
        self._table, self._key = welcome.table, welcome.key
        self._tell, self._patience = report, patience
        self._told: set[tuple[int, str]] = set()
        self._is_sound = True
        self._link_seconds = 0.0
        self._joined_at = welcome.head
        """The head when this client joined. Minor findings in entries up to here are not reported."""
        self.witness = Witness(welcome.seat, self._report, lambda: self._link_seconds, patience / 2)
        self.commands = OwnCommands(welcome.seat, self._report)
        self._start_from(welcome)
        if receipt and (receipt.table, receipt.key) != (welcome.table, welcome.key):
            self._report(welcome.head, "key_changed")
        elif receipt and not self._holds(receipt.checkpoint):
            self._history_changed(welcome, receipt.checkpoint.seq)
        self.resume(welcome, now)

    @property
    def standing(self) -> Standing:
        return self._chain.standing

    @property
    def is_caught_up(self) -> bool:
        return self.standing.seq >= self._head

    @property
    def pause(self) -> float:
        quiet = self._patience / 4
        return min(quiet, PROMPT_SECONDS / 2) if self.witness.has_answered(self.standing) else quiet

    def resume(self, welcome: _Welcome, now: float) -> None:
        """Continue after reconnecting. The server's anchor must match this client's standing."""
        self._head = welcome.head
        self._may_witness = welcome.role != "spectator" and not welcome.read_only
        self._heard_at = self._pinged_at = now
        self._answered_at: float | None = None
        self._is_probing = False
        self.witness.connected()
        if welcome.key != self._key:
            self._key = welcome.key
            self._report(welcome.head, "key_changed")
        if welcome.anchor != self.standing.anchor:
            self._history_changed(welcome, self.standing.seq)
            self._start_from(welcome)

    def heard(self, now: float) -> None:
        self._link_seconds += min(now - self._heard_at, self._patience / 4)
        self._heard_at = now

    def pong(self) -> None:
        if self._is_probing:
            self.witness.was_heard()

    def feed(self, entry: Entry) -> None:
        before, dropped = self.standing, self._chain.counts.pledges_dropped
        body, is_live = self._chain.feed(entry), entry.seq > self._joined_at
        self._hashes.append((entry.seq, entry.hash))
        self.commands.observe(before, entry.seq, body, is_live=is_live)
        if body is None:
            return
        if body.rules is not None:
            self._check_version(entry.seq, Version(body.rules, body.game_rules))
        if entry.audience == "all":
            self.witness.observe(before, self.standing, entry, body)
        if is_live and self._chain.counts.pledges_dropped > dropped:
            self._report(entry.seq, "pledge_dropped")
        if is_live and body.unlock and body.unlock.missed:
            self._report(entry.seq, "not_fully_witnessed")

    def signed(self, checkpoint: Checkpoint) -> None:
        if not (self._holds(checkpoint) and checkpoint.is_signed(self._table, self._key)):
            self._report(checkpoint.seq, "bad_checkpoint")
            return
        self._signed = max(self._signed, checkpoint.seq)
        # After a fault, keep the earlier receipt, which is the evidence.
        if self._is_sound or self._receipts.held is None:
            self._receipts.held = Receipt(self._table, self._key, checkpoint)

    def frames(self, now: float, *, witnesses: bool = True) -> list[Frame]:
        """The frames to send now. This also reports anything that is overdue."""
        owed = self.witness.goodbye()
        if not self.is_caught_up:
            return [owed] if owed else []
        self._check_waits()
        # No share is given on a log that has shown a fault.
        if owed is None and witnesses and self._may_witness and self._is_sound:
            owed = self.witness.respond(self.standing)
        if isinstance(owed, GiveShare):
            self._answered_at, self._is_probing = now, False
        frames: list[Frame] = [owed] if owed else []
        if self._needs_ping(now):
            self._pinged_at = now
            frames.append(Ping())
        return frames

    def _needs_ping(self, now: float) -> bool:
        """A pong shows that the link works, and that the server has all that was sent before the ping."""
        answered_at = self._answered_at
        if answered_at is not None and now - answered_at >= PROMPT_SECONDS:
            self._answered_at, self._is_probing = None, self.witness.has_answered(self.standing)
            if self._is_probing:
                return True
        is_waiting = bool(self._waits) or self.witness.awaits_pledge
        return is_waiting and now - max(self._heard_at, self._pinged_at) >= self._patience / 4

    def _check_waits(self) -> None:
        """Report what is overdue. `stripped` waits too, as a message can arrive sealed just before its erasure."""
        awaited = {
            "lock_overdue": self.standing.lock_seq,
            "unsigned": self._signed + 1 if self._signed < self.standing.seq else None,
            "stripped": self._chain.first_stripped,
        }
        waits = [(seq, code) for code, seq in awaited.items() if seq and (seq, code) not in self._told]
        self._waits = {wait: self._waits.get(wait, self._link_seconds) for wait in waits}
        for wait, since in self._waits.items():
            if self._link_seconds - since >= self._patience:
                self._report(*wait)

    def _check_version(self, seq: int, version: Version) -> None:
        if version.is_at_least(self._version):
            self._version = version
        else:
            self._add(finding(seq, "rules_backwards", before=self._version, version=version))

    def _history_changed(self, welcome: _Welcome, seen: int) -> None:
        """Report a restore, or a fault: an honest server begins a new generation on seeing a lost history's receipt."""
        self.commands.history_changed()
        self.witness.start_afresh()
        held = self._receipts.held
        signed = held and held.checkpoint
        if signed and (signed.seq == seen or signed.seq > welcome.head) and welcome.generation <= signed.generation:
            self._report(seen, "history_differs")
            return
        self._told.clear()
        self._joined_at = welcome.head
        if held and self._is_sound:
            self._receipts.old.append(held)
            self._receipts.held = None
        self._report(seen, "restored")

    def _start_from(self, welcome: _Welcome) -> None:
        anchor = Standing(*astuple(welcome.anchor), withdrawals=welcome.withdrawals)  # type: ignore[misc]
        self._chain = Chain[Body](self._table, self._add, anchor=anchor)
        self._hashes = deque([(anchor.seq, anchor.hash)], _RECENT_HASHES)
        self._signed, self._version, self._waits = anchor.seq, FIRST_VERSION, {}

    def _holds(self, checkpoint: Checkpoint) -> bool:
        return (checkpoint.seq, checkpoint.hash) in reversed(self._hashes)

    def _report(self, seq: int, code: str) -> None:
        self._add(finding(seq, code))

    def _add(self, found: Finding) -> None:
        self._is_sound &= not found.fault
        if (found.seq, found.code) not in self._told:
            self._told.add((found.seq, found.code))
            self._tell(found)
