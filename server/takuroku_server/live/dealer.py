"""Takes a table's commands one at a time: decide, commit, answer. While a roll is locked, all but talk waits."""

import asyncio
import logging
from collections import deque
from typing import Protocol

from takuroku_events.dice import FairDice
from takuroku_events.refusal import Refusal
from takuroku_events.store import Committed, Duplicate, StoreUnavailable
from takuroku_rules.decide import decide
from takuroku_rules.turn import Context, DiceNeeded
from takuroku_server.live.budget import Budget
from takuroku_server.live.changes import Order, now, plain_change, roll_change
from takuroku_server.live.log import Change, Log
from takuroku_server.live.witnesses import Witnesses
from takuroku_server.refusals import refusal
from takuroku_server.services import Services

logger = logging.getLogger(__name__)
_ATTEMPTS = 50
_RETRY_SECONDS = 0.25


class Sender(Protocol):
    def confirm(self) -> None:
        """Raise a `Refusal` if the credential that it came with no longer holds."""

    def answer(self, order: Order, answer: int | Refusal) -> None:
        """Called once: with the `seq` of the command's last entry, after the entries have gone out, or with why not."""


class Dealer:
    def __init__(self, services: Services, log: Log, witnesses: Witnesses, budget: Budget) -> None:
        self._services, self._log, self._witnesses, self._budget = services, log, witnesses, budget
        self._waiting: deque[tuple[Order, Sender]] = deque()
        self._working = False

    @property
    def busy(self) -> bool:
        return self._working or self._log.turn.locked()

    async def submit(self, order: Order, sender: Sender) -> None:
        """Returns once the order is answered or has been put by, so a socket is free to send its shares."""
        if self._log.record.read_only:
            sender.answer(order, refusal("read_only"))
            return
        async with self._log.turn:
            if not await self._deal(order, sender, held=bool(self._waiting)):
                self._waiting.append((order, sender))
                self.wake()

    def wake(self) -> None:
        if not self._working and self._has_work():
            self._working = True
            self._services.tasks.start(self._work())

    def _has_work(self) -> bool:
        if self._log.ended or self._log.record.read_only:
            return bool(self._waiting)
        return bool(self._log.moment.standing.lock or self._waiting or self._witnesses.pledges)

    async def _work(self) -> None:
        try:
            while self._has_work():
                try:
                    await self._work_once()
                except Exception as problem:
                    reason = self._as_refusal(problem)
                    while self._waiting:
                        order, sender = self._waiting.popleft()
                        sender.answer(order, reason)
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._working = False

    async def _work_once(self) -> None:
        if rolled := await self._witnesses.end_lock(lambda: bool(self._waiting or self._witnesses.pledges)):
            key, seq = rolled
            for waiting in [waiting for waiting in self._waiting if key and waiting[0].key == key]:
                self._waiting.remove(waiting)
                waiting[1].answer(waiting[0], seq)
        await self._services.pace.rest(self._log.record.allowance)
        await self._witnesses.write_pledges()
        async with self._log.turn:
            if self._waiting and await self._deal(*self._waiting[0], held=False):
                self._waiting.popleft()

    async def _deal(self, order: Order, sender: Sender, *, held: bool) -> bool:
        """False if the order has to wait."""
        answer: int | Refusal | None
        await self._services.pace.rest(self._log.record.allowance)
        try:
            answer = await self._play(order, sender, held)
        except Exception as problem:
            answer = self._as_refusal(problem)
        if answer is not None:
            sender.answer(order, answer)
        return answer is not None

    async def _play(self, order: Order, sender: Sender, held: bool) -> int | None:
        log, looked = self._log, False
        for _ in range(_ATTEMPTS):
            held = held or log.moment.standing.lock is not None
            try:
                sender.confirm()
                await self._budget.admit(order)
                change = await self._decide(order)
            except StoreUnavailable:
                raise
            except Refusal:
                # It may be the resend of a command that succeeded, or rest on news that has not reached this node.
                if held or (seq := await log.acked(order.seat, order.id)):
                    return None if held else seq
                if looked or not await log.catch_up():
                    raise
                looked = True
                continue
            if held and not all(event.is_talk for event in change.events):
                return None
            result = await log.commit(change)
            if isinstance(result, Committed):
                return self._committed(order, change)
            if isinstance(result, Duplicate):
                return result.seq
            self._services.metrics.conflicts.inc()
        raise refusal("busy")

    def _committed(self, order: Order, change: Change) -> int | None:
        if change.append.lock:
            self._witnesses.remember(change.append.lock)
            return None
        return self._log.moment.seq

    async def _decide(self, order: Order) -> Change:
        log, seat = self._log, order.seat or ""
        knowledge, standing = log.moment.knowledge, log.moment.standing
        cited = await log.threads(order.command.cites(knowledge.gm or knowledge.public))
        may_draw = order.nonce is not None and order.commitment == standing.commitments.get(seat, "")
        witnessed = standing.lock is not None or bool(standing.witnesses(seat))
        seed = await log.seed(seat) if may_draw and not witnessed else None
        dice = FairDice(seed, order.nonce) if seed and order.nonce else None
        at = now()
        context = Context(standing.seq + 1, at, dice, cited)
        try:
            events = self._services.pace.run(
                log.record.allowance, decide, log.game, knowledge, order.seat, order.command, context
            )
        except DiceNeeded as needed:
            if order.nonce is None or order.commitment is None:
                raise refusal("bad_nonce") from None
            if may_draw and witnessed:
                return self._witnesses.locking(order, at, needed.terms)
            raise refusal("spent_commitment") from None
        if dice and dice.drawn:
            return roll_change(log, order, at, events, dice.draw())
        change = plain_change(log, self._services.keys, order, at, events)
        await self._budget.admit_change(order, change)
        return change

    def _as_refusal(self, problem: Exception) -> Refusal:
        if isinstance(problem, Refusal):
            return problem
        logger.error("command_failed", exc_info=problem, extra={"table": self._log.id})
        return refusal("server_fault")
