"""The wait for one lock's shares, as a state machine: answers and the time go in, and what to do next comes out."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto

from msgspec import Struct

from takuroku_events.fairness.dice import commitment_to
from takuroku_events.log.body import Lock
from takuroku_events.store import Answer

LOOK_SECONDS = 0.05
"""How often a node looks in the store for the answers that other nodes were given."""
HEAD_START_SECONDS = 1
"""Any node can end a lock, in case the one that made it has died. The others wait this long, to avoid a race."""


class Phase(Enum):
    STANDING_BY = auto()
    """Another node made the lock. This one passes on the answers that it is given."""
    GATHERING = auto()
    READY = auto()
    """Every witness has answered or left, or the time is up."""


class Wait(Struct, frozen=True):
    """Ask again after this long, or as soon as `is_due`."""

    seconds: float


class Exchange(Struct, frozen=True):
    """Put these answers in the store, fetch those of other nodes if `fetch`, and report to `exchanged`."""

    save: tuple[Answer, ...]
    fetch: bool


class Roll(Struct, frozen=True):
    """End the lock, with `shares` and without `missed`."""


class Round:
    def __init__(
        self, seq: int, lock: Lock, withdrawals: Mapping[str, str], *, is_own: bool, now: float, timeout: float
    ) -> None:
        """`withdrawals` comes from the `Standing`. `timeout` is how many seconds the witnesses get."""
        self.seq, self.lock = seq, lock
        self.phase = Phase.GATHERING if is_own else Phase.STANDING_BY
        self.awaited = {witness.seat: witness.hash for witness in lock.witnesses}
        self._withdrawals, self._timeout = withdrawals, timeout
        self._shares: dict[str, Answer] = {}
        self._unsaved: list[Answer] = []
        self._phase_ends = now + (timeout if is_own else HEAD_START_SECONDS)
        self._looked_at = now
        self.is_due = False
        """Whether there is reason to exchange answers before the next regular look."""

    @property
    def shares(self) -> list[Answer]:
        return [self._shares[witness.seat] for witness in self.lock.witnesses if witness.seat in self._shares]

    @property
    def missed(self) -> tuple[str, ...]:
        return tuple([witness.seat for witness in self.lock.witnesses if witness.seat not in self._shares])

    def take(self, answer: Answer) -> bool:
        """Record an answer that this node received. Returns False if it is late, repeated or wrong.

        In place of a share it may hold the secret of a withdrawal. That is a miss, but nobody need wait for it.
        """
        if is_taken := self._add(answer):
            self._unsaved.append(answer)
        return is_taken

    def exchanged(self, saved: Iterable[Answer], fetched: Iterable[Answer]) -> None:
        for answer in saved:
            self._unsaved.remove(answer)
        for answer in fetched:
            self._add(answer)

    def next(self, now: float, *, has_backlog: bool = False) -> Wait | Exchange | Roll:
        """With `has_backlog`, this node does not stand by: the node that ends a lock gets to write next."""
        if self.phase is Phase.STANDING_BY and (has_backlog or now >= self._phase_ends):
            self.phase, self._phase_ends = Phase.GATHERING, now + self._timeout
        # The time is up only after a last look, so that no share in the store is left out.
        if self.phase is Phase.GATHERING and (not self.awaited or self._looked_at >= self._phase_ends):
            self.phase = Phase.READY
        if self.phase is Phase.READY:
            return Roll()
        next_look = self._looked_at + LOOK_SECONDS
        if not self.is_due and now < next_look:
            return Wait(next_look - now)
        self._looked_at, self.is_due = now, False
        return Exchange(tuple(self._unsaved), fetch=self.phase is Phase.GATHERING)

    def _add(self, answer: Answer) -> bool:
        if answer.lock_seq != self.seq or answer.seat not in self.awaited:
            return False
        hash = commitment_to(answer.share)
        if hash == self.awaited[answer.seat]:
            self._shares[answer.seat] = answer
        elif hash != self._withdrawals.get(answer.seat):
            return False
        del self.awaited[answer.seat]
        return True
