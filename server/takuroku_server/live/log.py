"""A table's log as this node knows it. It advances only by what the store has committed."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from msgspec import Struct

from takuroku_events.fairness.dice import commitment_to
from takuroku_events.log.audience import Stored
from takuroku_events.refusal import Refusal
from takuroku_events.store import Append, Committed, Duplicate, Gone, Result, TableRecord
from takuroku_rules.core.command import Command
from takuroku_rules.core.event import Event, Recorded
from takuroku_rules.core.game import Game
from takuroku_rules.table.fairness import CommitmentRenewed
from takuroku_rules.table.rulings.history import with_later_entries
from takuroku_server.config.refusals import refusal
from takuroku_server.guards.cpu_share import Pace
from takuroku_server.storage.async_store import Storage, may_go_on
from takuroku_server.storage.snapshots import Moment, TableDamaged


class Step(Struct, frozen=True, gc=False):
    """A committed entry, with its event and the table's state just after it."""

    stored: Stored
    event: Event | None
    moment: Moment


class Change(Struct, frozen=True, gc=False):
    """What is to be committed, with the events of its entries."""

    append: Append
    events: Sequence[Event]


class Follower(Protocol):
    def on_entries(self, steps: list[Step]) -> None: ...

    def end(self, reason: Refusal) -> None: ...


class Log:
    """Hold `turn` around a decision and its commit, and around `catch_up`."""

    def __init__(
        self, storage: Storage, pace: Pace, record: TableRecord, game: Game, moment: Moment, follower: Follower
    ) -> None:
        self._storage, self._store, self._follower = storage, storage.store, follower
        self._pace = pace
        self.record, self.id, self.game = record, record.id, game
        self.moment = moment
        self.turn = asyncio.Lock()
        self.ended: Refusal | None = None
        """Why this node's copy of the table is no longer in use."""
        self.generation: int | None = None
        """The generation of the store's seeds, once `read_generation` has been called. Renewals update it."""
        self._seeds: dict[str, tuple[str, str]] = {}
        """Each seat's commitment, and the seed behind it."""

    async def commit(self, change: Change) -> Result:
        """Afterwards the log is up to date, whatever the result. Raises if the table is gone or the store is down."""
        if self.ended:
            raise refusal("reconnect" if self.ended.retry else self.ended.code)
        result = await self._storage.append(change.append)
        if isinstance(result, Committed):
            self._keep_seeds(change.append.seeds.items())
            moment, steps = self.moment, []
            for stored, event in zip(change.append.entries, change.events, strict=True):
                moment = moment.after(stored.entry, event)
                steps.append(Step(stored, event, moment))
            self._advance(steps)
        elif isinstance(result, Gone):
            raise refusal("table_removed")
        elif not isinstance(result, Duplicate) or result.seq > self.moment.seq:
            await self.catch_up()
        return result

    async def catch_up(self) -> bool:
        """Apply what other nodes have committed. Returns False if there was nothing."""
        start = self.moment
        while steps := await self._next_steps():
            if any(isinstance(step.event, CommitmentRenewed) for step in steps):
                await self.read_generation()
            self._advance(steps)
            if not may_go_on([step.stored for step in steps]):
                break
        return self.moment is not start

    async def read_generation(self) -> int:
        self.generation = max(await self._storage.run(self._store.generation), self.generation or 0)
        return self.generation

    async def _next_steps(self) -> list[Step]:
        moment, steps = self.moment, []
        # The read includes our own head, since a restore may have left the store with another history.
        page = await self._storage.tails.ask((self.id, moment.seq))
        with suppress(TableDamaged):
            if page and page[0].entry.hash == moment.standing.hash:
                for stored in page[1:]:
                    moment, event = moment.replaying(self.game, stored)
                    steps.append(Step(stored, event, moment))
                return steps
        # Loading the table anew finds out what has become of it.
        self._follower.end(refusal("reconnect"))
        raise refusal("reconnect")

    async def acked(self, key: tuple[str, str] | None) -> int | None:
        """The last entry of the command with this `Submission.key`, if it was committed before."""
        if key is None:
            return None
        seq = await self._storage.run(self._store.acked, self.id, *key)
        if seq is not None and seq > self.moment.seq:
            await self.catch_up()
        return seq

    async def seed(self, seat: str) -> str | None:
        """The seed behind the seat's commitment. None if the store already has a newer one."""
        commitment = self.moment.standing.commitments.get(seat)
        if seat not in self._seeds or self._seeds[seat][0] != commitment:
            self._keep_seeds((await self._storage.run(self._store.seeds, self.id)).items())
        known, seed = self._seeds.get(seat, ("", None))
        return seed if known == commitment else None

    async def cited(self, command: Command, seat: str | None) -> Sequence[Recorded]:
        """The earlier entries that are needed to decide this command."""
        head, knowledge = self.moment.seq, self.moment.knowledge
        known = knowledge.gm or knowledge.public
        threads = await self.threads(command.cites(known))
        # Only the GM rules, and nobody else may set off the long read for a ruling.
        if not (threads and command.looks_back and seat == known.gm.id):
            return threads

        def read_from(seq: int) -> Iterator[Recorded]:
            return (self.game.vocabulary.recorded(each.entry) for each in self._store.scan(self.id, seq - 1, head))

        allowance = self.record.allowance
        return await self._storage.run(self._pace.run, allowance, with_later_entries, command, threads, head, read_from)

    async def threads(self, seqs: Sequence[int]) -> list[Recorded]:
        """The whole threads of these entries, in order, as far as this log has come."""
        if not seqs:
            return []
        return await self._storage.run(self._pace.run, self.record.allowance, self._read_threads, seqs, self.moment.seq)

    def _read_threads(self, seqs: Sequence[int], head: int) -> list[Recorded]:
        entries = (stored.entry for stored in self._store.whole_threads(self.id, seqs))
        return [self.game.vocabulary.recorded(entry) for entry in entries if entry.seq <= head]

    def _keep_seeds(self, seeds: Iterable[tuple[str, str | None]]) -> None:
        for seat, seed in seeds:
            if seed is not None:
                self._seeds[seat] = (commitment_to(seed), seed)

    def _advance(self, steps: list[Step]) -> None:
        self.moment = steps[-1].moment
        self._follower.on_entries(steps)
