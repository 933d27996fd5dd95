"""Connects the witnesses' frames, the clock and the store to the open lock's `Round`. It writes no entries."""

import asyncio
from collections.abc import Callable
from time import monotonic

from takuroku_events.store import Answer, Append, OpenLock
from takuroku_projections.wire.frames import GiveShare
from takuroku_server.live.log import Log
from takuroku_server.live.pledges import PledgeQueue
from takuroku_server.live.room import Room
from takuroku_server.live.round import Exchange, Roll, Round, Wait
from takuroku_server.live.services import Services


class Witnesses:
    def __init__(self, services: Services, log: Log, room: Room) -> None:
        self._services, self._log, self._room = services, log, room
        self.pledges = PledgeQueue()
        self.own_lock: OpenLock | None = None
        """The latest lock that this node committed, which it need not read back."""
        self._round: Round | None = None
        self._changed = asyncio.Event()

    def current_round(self) -> Round | None:
        """The round of the lock that is open in the log."""
        standing = self._log.state.standing
        if standing.lock is None or standing.lock_seq is None:
            self._round = None
        elif self._round is None or self._round.seq != standing.lock_seq:
            self._round = Round(
                standing.lock_seq,
                standing.lock,
                standing.withdrawals,
                is_own=self.own_lock is not None and self.own_lock.seq == standing.lock_seq,
                now=monotonic(),
                timeout=self._services.limits.witness_seconds,
            )
            # These came as the lock was being committed, or before this node had heard of it.
            for seat, secret in self.pledges.withdrawals:
                self._round.take(Answer(standing.lock_seq, seat, secret, ""))
        return self._round

    def take_share(self, seat: str, given: GiveShare) -> bool:
        """A late, repeated or wrong share is ignored: the roll's entry tells the client what became of it."""
        return self._take(Answer(given.lock, seat, given.share, given.pledge or ""))

    def take_withdrawal(self, seat: str, secret: str) -> bool:
        standing = self._log.state.standing
        is_taken = self.pledges.withdraw(seat, secret, standing)
        if is_taken and standing.lock_seq:
            self._take(Answer(standing.lock_seq, seat, secret, ""))
        return is_taken

    def look_in_store(self) -> None:
        """Exchange answers with the store now, as when another node has saved one."""
        if current := self.current_round():
            current.is_due = True
            self._changed.set()

    def notify(self) -> None:
        """Call when the log has advanced, or when work is waiting."""
        self._changed.set()

    async def gather(self, has_backlog: Callable[[], bool]) -> None:
        """Return when the open lock is ready to be rolled, or there is none."""
        while current := self.current_round():
            match current.next(monotonic(), has_backlog=has_backlog()):
                case Roll():
                    return
                case Wait(seconds):
                    await self._wait(seconds)
                case Exchange() as exchange:
                    await self._exchange(current, exchange)

    def _take(self, answer: Answer) -> bool:
        current = self.current_round()
        if not (current and current.take(answer)):
            return False
        # Don't save yet while more answers are expected here: most locks then need no query.
        if not any(map(self._room.has, current.awaited)):
            self.look_in_store()
        return True

    async def _wait(self, seconds: float) -> None:
        self._changed.clear()
        timer = asyncio.get_running_loop().call_later(seconds, self._changed.set)
        await self._changed.wait()
        timer.cancel()

    async def _exchange(self, current: Round, exchange: Exchange) -> None:
        """Saved answers serve other nodes, and this one after a crash."""
        storage, table = self._services.storage, self._log.id
        if exchange.save:
            await storage.append(Append(table, answers=exchange.save))
            self._services.pubsub.answered(table)
        current.exchanged(exchange.save, await storage.answers.ask((table, current.seq)) if exchange.fetch else ())
