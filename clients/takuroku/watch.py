"""All that a client checks of what it is sent. It does no I/O, and takes the time from its caller."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import DecodeError, Struct

from takuroku.alarms import alarm
from takuroku.witness import Witness
from takuroku_events.body import Body
from takuroku_events.chain import Chain
from takuroku_events.checkpoint import Checkpoint, Receipt
from takuroku_events.dice import commitment_to, new_secret
from takuroku_events.entry import Entry
from takuroku_events.findings import Finding
from takuroku_events.refusal import Refusal
from takuroku_events.standing import Standing
from takuroku_rules.games import PACKAGES, game_named

RECENT_HASHES = 10_000


class Welcome(Struct, frozen=True):
    table: str
    key: str
    seat: str
    role: str
    head: int
    anchor: Standing
    game: dict[str, Any]
    view: dict[str, Any]
    read_only: bool = False


class _Sent(Struct):
    fields: Mapping[str, object]
    nonce: str
    commitment: str
    own: list[tuple[int, Body]] = []
    """The commands of this seat that the log has shown since."""


class Watch:
    def __init__(
        self, welcome: Welcome, report: Callable[[Finding], None], receipt: Receipt | None, patience: float
    ) -> None:
        self.seat, self.receipt = welcome.seat, receipt
        self._table, self._key, self._game = welcome.table, welcome.key, welcome.game["name"]
        self._tell, self._patience = report, patience
        self._joined_at = welcome.head
        self._is_sound = True
        self._witness = Witness(self.seat, self._report, patience)
        self._sent: _Sent | None = None
        self._lock_seen_at = 0.0
        self._unsigned_since: float | None = None
        self._told: set[tuple[int, str]] = set()
        self._start_from(welcome.anchor)
        if receipt and (receipt.table, receipt.key) != (welcome.table, welcome.key):
            self._report(alarm(welcome.head, "key_changed"))
        elif receipt and not self._holds(receipt.checkpoint.seq, receipt.checkpoint.hash):
            self._report(alarm(receipt.checkpoint.seq, "history_differs"))
        self.resume(welcome)

    @property
    def standing(self) -> Standing:
        return self._chain.standing

    @property
    def is_caught_up(self) -> bool:
        return self.standing.seq >= self._head

    @property
    def is_witnessing(self) -> bool:
        return self._witness.stands_in(self.standing)

    def resume(self, welcome: Welcome) -> None:
        """The server was asked for what follows `standing.seq`, and must agree on all up to there."""
        self._head = welcome.head
        self._may_witness = welcome.role != "spectator" and not welcome.read_only
        self._unsigned_since = None
        self._witness.connected()
        if welcome.key != self._key:
            self._report(alarm(welcome.head, "key_changed"))
        if welcome.anchor != self.standing:
            self._report(alarm(self.standing.seq, "history_differs"))
            self._start_from(welcome.anchor)

    def feed(self, entry: Entry, now: float) -> None:
        before, replaced = self.standing, self._chain.counts.replaced_unopened
        body = self._chain.feed(entry)
        self._hashes.append((entry.seq, entry.hash))
        if self._unsigned_since is None:
            self._unsigned_since = now
        if body is None:
            return
        if body.lock is not None:
            self._lock_seen_at = now
        if body.by == self.seat and body.command and self._sent is not None:
            self._sent.own.append((entry.seq, body))
        if entry.seq > self._joined_at:
            self._check_own_seed(entry.seq, body, replaced)
            if entry.audience == "all":
                self._witness.saw(entry.seq, body, before, now)

    def witness_frame(self, now: float) -> dict[str, object] | None:
        """No share is given on a log that has shown a fault."""
        if self._may_witness and self._is_sound and self.is_caught_up:
            return self._witness.frame(self.standing, now)
        return None

    def signed(self, checkpoint: Checkpoint) -> None:
        if not (self._holds(checkpoint.seq, checkpoint.hash) and checkpoint.is_signed(self._table, self._key)):
            self._report(alarm(checkpoint.seq, "bad_checkpoint"))
            return
        self._unsigned_since = None
        # The receipt from before a fault is the proof of it.
        if self._is_sound or self.receipt is None:
            self.receipt = Receipt(self._table, self._key, checkpoint)

    def sending(self, fields: Mapping[str, object]) -> dict[str, str]:
        """The fresh nonce and the commitment for a new command. A resend keeps them."""
        self._sent = _Sent(fields, new_secret(), self.standing.commitments.get(self.seat, ""))
        return {"nonce": self._sent.nonce, "commitment": self._sent.commitment}

    def answered(self, acked: int | None) -> None:
        """`acked` is None for a refusal."""
        sent, self._sent = self._sent, None
        if sent is None or acked is None:
            return
        seq, body = next(((seq, body) for seq, body in reversed(sent.own) if seq <= acked), (acked, None))
        if body is None:
            self._report(alarm(seq, "ack_without_entry"))
        elif body.draw and not (
            (body.draw.nonce, commitment_to(body.draw.seed)) == (sent.nonce, sent.commitment)
            and self._is_same_command(sent.fields, body)
        ):
            self._report(alarm(seq, "roll_swapped"))

    def waited(self, now: float) -> None:
        """Call it now and then while connected: some faults are things that never arrive."""
        if not self.is_caught_up:
            return
        self._chain.caught_up()
        if self.standing.lock_seq is not None and now - self._lock_seen_at > self._patience:
            self._report(alarm(self.standing.lock_seq, "lock_overdue"))
        if self._unsigned_since is not None and now - self._unsigned_since > self._patience:
            self._report(alarm(self.receipt.checkpoint.seq + 1 if self.receipt else 1, "unsigned"))

    def _start_from(self, anchor: Standing) -> None:
        self._chain = Chain[Body](self._table, self._report, anchor=anchor)
        self._hashes = deque([(anchor.seq, anchor.hash)], RECENT_HASHES)

    def _holds(self, seq: int, hash: str) -> bool:
        return (seq, hash) in reversed(self._hashes)

    def _check_own_seed(self, seq: int, body: Body, replaced: int) -> None:
        if body.draw and body.by == self.seat and (self._sent is None or self._sent.nonce != body.draw.nonce):
            self._report(alarm(seq, "not_my_roll"))
        if self._chain.counts.replaced_unopened > replaced and body.commit and body.commit.seat == self.seat:
            self._report(alarm(seq, "commitment_replaced"))

    def _is_same_command(self, fields: Mapping[str, object], body: Body) -> bool:
        """The log leaves out fields that hold their default, so only the game can tell."""
        if self._game not in PACKAGES:
            return True
        vocabulary = game_named(self._game).vocabulary
        try:
            return vocabulary.command(fields) == vocabulary.recorded_command(body.command)
        except (Refusal, DecodeError):
            return False

    def _report(self, finding: Finding) -> None:
        self._is_sound &= not finding.fault
        if (finding.seq, finding.code) not in self._told:
            self._told.add((finding.seq, finding.code))
            self._tell(finding)
