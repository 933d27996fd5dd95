"""A table's command loop: decide, commit, answer, one command at a time. While a roll is locked, all but talk waits."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.store import Committed, Duplicate, StoreUnavailable
from takuroku_server.config.refusals import as_refusal, refusal
from takuroku_server.live.changes import Submission, log_change, new_seeds_change, now
from takuroku_server.live.decisions import Decisions
from takuroku_server.live.log import Change, Log
from takuroku_server.live.round import Phase, Round
from takuroku_server.live.services import Services
from takuroku_server.live.waiting import WaitingBytes
from takuroku_server.live.witnesses import Witnesses

_ATTEMPTS = 50
_RETRY_SECONDS = 0.25


class Accepted(Struct, frozen=True, gc=False):
    seq: int
    """The `seq` of the command's last entry."""
    change: Change | None = None
    """What was committed just now. None if the command had been committed before."""


class Pending(Struct, frozen=True, eq=False, gc=False):
    """A command that has not been answered yet."""

    submission: Submission
    confirm: Callable[[], None]
    """Raises a `Refusal` if the sender's credential no longer holds."""
    answer: Callable[[Accepted | Refusal], None]
    """Called once, after the command's entries have been broadcast."""


class CommandLoop:
    def __init__(
        self, services: Services, log: Log, decisions: Decisions, witnesses: Witnesses, waiting: WaitingBytes
    ) -> None:
        self._services, self._log, self._decisions, self._witnesses = services, log, decisions, witnesses
        self._deferred: deque[Pending] = deque()
        self._waiting = waiting
        self._wants_new_seeds = False
        self._running = False

    @property
    def busy(self) -> bool:
        return self._running or self._log.turn.locked()

    async def submit(self, pending: Pending) -> None:
        """Returns once the command is answered or deferred, so that its socket is free to send shares."""
        if self._log.record.read_only:
            pending.answer(refusal("read_only"))
            return
        async with self._log.turn:
            if self._deferred and not self._waiting.has_room(self._log.id, pending.submission):
                pending.answer(self._services.limits.passed("waiting_bytes"))
            elif outcome := await self._handle(pending, only_talk=self._has_backlog()):
                pending.answer(outcome)
            else:
                self._deferred.append(pending)
                self._waiting.add(self._log.id, pending.submission)
        self.wake()

    def replace_seeds(self) -> None:
        """Give every seat a new seed, after the open lock if there is one, and before any other roll."""
        self._wants_new_seeds = True
        self.wake()

    def wake(self) -> None:
        """Call this after the log has caught up with other nodes, or the witnesses have sent something to write."""
        if self._running:
            self._witnesses.notify()
        elif self._has_work():
            self._running = True
            self._services.tasks.start(self._run())

    def _answer_deferred(self, pending: Pending, outcome: Accepted | Refusal) -> None:
        self._deferred.remove(pending)
        self._waiting.remove(self._log.id, pending.submission)
        pending.answer(outcome)

    def _has_backlog(self) -> bool:
        standing = self._log.moment.standing
        return bool(self._deferred or self._wants_new_seeds) or self._witnesses.pledges.has_work(standing)

    def _has_work(self) -> bool:
        if self._log.ended or self._log.record.read_only:
            return bool(self._deferred)
        return self._log.moment.standing.lock is not None or self._has_backlog()

    async def _run(self) -> None:
        try:
            while self._has_work():
                try:
                    await self._witnesses.gather(in_a_hurry=self._has_backlog)
                    async with self._log.turn:
                        await self._work_off_backlog()
                except Exception as problem:
                    reason = as_refusal(problem, "command_failed", table=self._log.id)
                    while self._deferred:
                        self._answer_deferred(self._deferred[0], reason)
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._running = False

    async def _work_off_backlog(self) -> None:
        if (round := self._witnesses.current_round()) and round.phase is Phase.READY:
            await self._end_lock(round)
        if self._wants_new_seeds and await self._commit(self._decide_new_seeds):
            self._wants_new_seeds = False
        if self._witnesses.pledges.has_work(self._log.moment.standing):
            await self._services.pace.rest(self._log.record.allowance)
            await self._commit(self._decide_pledges)
            self._witnesses.pledges.forget_settled(self._log.moment.standing)
        if self._deferred and (outcome := await self._handle(self._deferred[0], only_talk=False)):
            self._answer_deferred(self._deferred[0], outcome)

    async def _commit(self, decide: Callable[[], Awaitable[Change | Accepted | None]]) -> Accepted | None:
        """Write what `decide` returns, and decide again if another node wrote first. Every entry is written here.

        None, from `decide` or from this method, means that the work must wait for the open lock or for earlier work.
        """
        for _ in range(_ATTEMPTS):
            if not isinstance(change := await decide(), Change):
                return change
            match await self._log.commit(change):
                case Committed() if change.append.lock:
                    self._witnesses.own_lock = change.append.lock
                    return None
                case Committed():
                    return Accepted(self._log.moment.seq, change)
                case Duplicate(seq):
                    return Accepted(seq)
            self._services.metrics.conflicts.inc()
        raise refusal("busy")

    async def _handle(self, pending: Pending, *, only_talk: bool) -> Accepted | Refusal | None:
        """Returns None if the command has to wait."""
        await self._services.pace.rest(self._log.record.allowance)
        try:
            return await self._commit(partial(self._decide_command, pending, only_talk))
        except Exception as problem:
            return as_refusal(problem, "command_failed", table=self._log.id)

    async def _decide_command(
        self, pending: Pending, only_talk: bool, *, has_caught_up: bool = False
    ) -> Change | Accepted | None:
        only_talk = only_talk or self._log.moment.standing.lock is not None
        try:
            pending.confirm()
            change = await self._decisions.command(pending.submission)
        except StoreUnavailable:
            raise
        except Refusal:
            if only_talk:
                return None
            # The command may be a resend of one that succeeded, or depend on entries that this node lacks.
            if seq := await self._log.acked(pending.submission.key):
                return Accepted(seq)
            if has_caught_up or not await self._log.catch_up():
                raise
            return await self._decide_command(pending, only_talk, has_caught_up=True)
        return None if only_talk and not all(event.is_talk for event in change.events) else change

    async def _end_lock(self, round: Round) -> None:
        outcome = await self._commit(partial(self._decide_roll, round, with_id=True))
        if outcome and outcome.change is None:
            # A roller must not escape the roll by using its command id for a chat message meanwhile.
            outcome = await self._commit(partial(self._decide_roll, round, with_id=False))
        if outcome and outcome.change:
            self._services.metrics.missed.inc(len(round.missed))
            key = outcome.change.append.command
            for pending in [pending for pending in self._deferred if key and pending.submission.key == key]:
                self._answer_deferred(pending, outcome)

    async def _decide_roll(self, round: Round, *, with_id: bool) -> Change | None:
        if self._witnesses.current_round() is not round:
            return None
        change = await self._decisions.locked_roll(round, self._witnesses.own_lock)
        return change if with_id else Change(replace(change.append, command=None), change.events)

    async def _decide_new_seeds(self) -> Change | None:
        return None if self._log.moment.standing.lock else new_seeds_change(self._log)

    async def _decide_pledges(self) -> Change | None:
        standing = self._log.moment.standing
        events = [] if standing.lock else self._witnesses.pledges.events(standing)
        return log_change(self._log, now(), events) if events else None
