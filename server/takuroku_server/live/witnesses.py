"""Pledges, and the lock that holds a roll while its witnesses answer.

A pledge is never withdrawn because its socket closed. Only the host could vouch for that, and a host who may drop a
witness unmarked has no witnesses. So an absent seat costs one pause, and the roll names it as missed.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from takuroku_events.body import Commit, Intent, Lock, Share, Unlock
from takuroku_events.dice import FairDice, commitment_to
from takuroku_events.frames import GiveShare
from takuroku_events.sealing import seal
from takuroku_events.standing import make_intent
from takuroku_events.store import Answer, Append, Committed, Duplicate, OpenLock
from takuroku_rules.decide import decide
from takuroku_rules.roll import Terms
from takuroku_rules.table.fairness import CommitmentRenewed, Locked, Pledged, Witnessing
from takuroku_rules.turn import Context
from takuroku_server.live.changes import Order, next_seed, now, roll_change
from takuroku_server.live.log import Change, Log
from takuroku_server.live.room import Room
from takuroku_server.services import Services

logger = logging.getLogger(__name__)
_LOOK_SECONDS = 0.05
"""How often a node looks in the store for the shares that other nodes were given."""
_HEAD_START_SECONDS = 1
"""Any node can end a lock, in case the one that made it has died. The others wait this long, to spare it a race."""
_SPENT_KEPT = 256


class _LockedRoll(Struct, frozen=True):
    """The lock's private half: all that any node needs to finish the roll."""

    id: str | None
    command: Raw
    nonce: str
    terms: Raw
    intent: Intent


class _Round:
    """The answers to one lock."""

    def __init__(self, seq: int, lock: Lock) -> None:
        self.seq, self.lock = seq, lock
        self.awaited = {witness.seat: witness.hash for witness in lock.witnesses}
        self.answers: dict[str, Answer] = {}
        self.unsaved: list[Answer] = []
        self.stirred = asyncio.Event()

    async def pause(self) -> None:
        alarm = asyncio.get_running_loop().call_later(_LOOK_SECONDS, self.stirred.set)
        await self.stirred.wait()
        self.stirred.clear()
        alarm.cancel()

    def add(self, answer: Answer) -> bool:
        if self.awaited.get(answer.seat) != commitment_to(answer.share):
            return False
        del self.awaited[answer.seat]
        self.answers[answer.seat] = answer
        return True


class Witnesses:
    def __init__(self, services: Services, log: Log, room: Room) -> None:
        self._services, self._storage, self._log, self._room = services, services.storage, log, room
        self.pledges: dict[str, str] = {}
        """Those that are not in the log yet."""
        self._spent: deque[str] = deque(maxlen=_SPENT_KEPT)
        self._round: _Round | None = None
        self._private: OpenLock | None = None

    def locking(self, order: Order, at: str, terms: Terms) -> Change:
        """The change that fixes this roll, before any share is asked for."""
        log, seq, nonce = self._log, self._log.moment.seq + 1, order.nonce or ""
        command = Raw(json.encode(order.command))
        intent = make_intent(command, nonce, terms)
        events = [Locked(by=order.seat, lock=log.moment.standing.lock_for(order.seat or "", intent))]
        private = json.encode(_LockedRoll(order.id, command, nonce, Raw(json.encode(terms)), intent))
        entries = seal(log.id, log.moment.standing, at, events)
        return Change(Append(log.id, entries, lock=OpenLock(seq, private), begins=order.key), events)

    def remember(self, private: OpenLock) -> None:
        """Spare the node that committed a lock from reading it back."""
        self._private = private

    def take_pledge(self, seat: str, hash: str) -> None:
        if hash not in self._spent:
            self.pledges[seat] = hash

    def saw_lock(self, lock: Lock) -> None:
        """A client that reconnects offers its pledge again. The copy left at this node must not outlive its share."""
        for witness in lock.witnesses:
            self._spent.append(witness.hash)
            if self.pledges.get(witness.seat) == witness.hash:
                del self.pledges[witness.seat]

    def follow_log(self) -> None:
        standing = self._log.moment.standing
        if standing.lock_seq != (self._round and self._round.seq):
            self.stir()
            self._round = _Round(standing.lock_seq, standing.lock) if standing.lock and standing.lock_seq else None

    def stir(self) -> None:
        if self._round:
            self._round.stirred.set()

    def take_share(self, seat: str, given: GiveShare) -> bool:
        """One that is late, repeated or wrong is ignored: the roll's entry tells the client what became of it."""
        current, answer = self._round, Answer(given.lock, seat, given.share, given.pledge or "")
        if not (current and current.seq == given.lock and current.add(answer)):
            return False
        current.unsaved.append(answer)
        if not any(map(self._room.has, current.awaited)):
            self.stir()
        return True

    async def write_pledges(self) -> None:
        log = self._log
        async with log.turn:
            while self.pledges and log.moment.standing.lock is None:
                written, standing = self.pledges.copy(), log.moment.standing
                fresh = [Commit(seat, hash) for seat, hash in written.items() if standing.pledges.get(seat) != hash]
                events = [Pledged(by=pledge.seat, pledges=(pledge,)) for pledge in fresh]
                change = Change(Append(log.id, seal(log.id, log.moment.standing, now(), events)), events)
                if not events or isinstance(await log.commit(change), Committed):
                    self.pledges = dict(self.pledges.items() - written.items())
                    return

    async def end_lock(self, in_a_hurry: Callable[[], bool]) -> tuple[tuple[str, str] | None, int] | None:
        """Wait for the shares, then roll. If it was this node that did, return the command's key and last entry."""
        current, log = self._round, self._log
        if current is None:
            return None
        if self._private_half(current) is None:
            await self._stand_by(current, in_a_hurry)
        await self._gather(current)
        async with log.turn:
            id_is_free = True
            while self._round is current:
                change = await self._ending(current)
                if not id_is_free:
                    change = Change(replace(change.append, command=None), change.events)
                result = await log.commit(change)
                if isinstance(result, Committed):
                    self._services.metrics.missed.inc(len(current.awaited))
                    return change.append.command, log.moment.seq
                # A roller who spent the id on talk meanwhile must not escape the roll.
                id_is_free = id_is_free and not isinstance(result, Duplicate)
        return None

    def _private_half(self, current: _Round) -> OpenLock | None:
        return self._private if self._private and self._private.seq == current.seq else None

    async def _stand_by(self, current: _Round, in_a_hurry: Callable[[], bool]) -> None:
        """Leave another node's lock to that node, unless work waits here: whoever ends a lock goes next."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + _HEAD_START_SECONDS
        while self._round is current and clock() < deadline and not in_a_hurry():
            await current.pause()
            await self._save_shares(current)

    async def _gather(self, current: _Round) -> None:
        clock = asyncio.get_running_loop().time
        deadline = clock() + self._services.limits.witness_seconds
        while self._round is current and current.awaited and clock() < deadline:
            await current.pause()
            if self._round is current and current.awaited:
                await self._save_shares(current)
                for answer in await self._storage.answers.ask((self._log.id, current.seq)):
                    current.add(answer)

    async def _save_shares(self, current: _Round) -> None:
        """Those that do not end the lock yet go into the store, for other nodes and for this one after a crash."""
        if self._round is current and (saving := current.unsaved.copy()):
            await self._storage.append(Append(self._log.id, answers=saving))
            del current.unsaved[: len(saving)]
            self._services.news.answered(self._log.id)

    async def _ending(self, current: _Round) -> Change:
        log, seat = self._log, current.lock.seat
        if self._private_half(current) is None:
            self._private = await self._storage.run(self._storage.store.open_lock, log.id)
        seed = await log.seed(seat)
        if seed is None or (private := self._private_half(current)) is None:
            # Another node has ended the lock, which the commit will find out. Otherwise the store has lost them.
            return self._abandoning(current)
        try:
            roll = json.decode(private.private, type=_LockedRoll)
            order = Order(seat, log.game.vocabulary.recorded_command(roll.command), roll.id)
            cited = await log.threads(order.command.cites(log.moment.knowledge.gm or log.moment.knowledge.public))
        except ValueError:
            return self._abandoning(current)
        return self._rolling(current, roll, order, seed, Context(log.moment.seq + 1, now(), None, cited))

    def _rolling(self, current: _Round, roll: _LockedRoll, order: Order, seed: str, context: Context) -> Change:
        log = self._log
        answers = [current.answers[seat] for seat in sorted(current.answers)]
        dice = FairDice(seed, roll.nonce, tuple([Share(answer.seat, answer.share) for answer in answers]))
        try:
            events = decide(log.game, log.moment.knowledge, order.seat, order.command, replace(context, dice=dice))
            as_locked = bool(dice.drawn) and json.encode(getattr(events[0], "terms", None)) == bytes(roll.terms)
        except Exception:
            logger.exception("locked_roll_failed", extra={"table": log.id, "seq": current.seq})
            as_locked = False
        if not as_locked:
            # Only an upgrade or a fault in the rules can do this. The table goes on, and the log says so loudly.
            return self._abandoning(current)
        pledges = tuple([Commit(answer.seat, answer.pledge) for answer in answers if answer.pledge])
        witnessing = Witnessing(roll.intent, Unlock(current.seq, tuple(current.awaited)), pledges)
        return roll_change(log, order, context.now, events, dice.draw(), witnessing)

    def _abandoning(self, current: _Round) -> Change:
        seeds, commit = next_seed(current.lock.seat)
        events = [CommitmentRenewed(commit=commit, unlock=Unlock(current.seq, abandoned=True))]
        return Change(
            Append(
                self._log.id, seal(self._log.id, self._log.moment.standing, now(), events), seeds=seeds, unlock=True
            ),
            events,
        )
