"""A table in memory: it connects the log, the command loop and the sockets."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from functools import cache, partial
from time import monotonic

from msgspec import Raw, json

from takuroku_events.log.audience import Reader
from takuroku_events.log.checkpoint import Checkpoint
from takuroku_events.refusal import Refusal
from takuroku_events.store import TableRecord
from takuroku_projections.views.game_view import game_view
from takuroku_projections.views.table_view import TableView
from takuroku_projections.wire.frames import Checkpointed, Presence, Welcome, encode_frame
from takuroku_rules.core.game import Game
from takuroku_rules.table.seats import RoleChanged, SeatLinkIssued, SeatRemoved
from takuroku_server.config.refusals import refusal
from takuroku_server.live.budget import Budget
from takuroku_server.live.catch_up import read_page, recent_start
from takuroku_server.live.commands import CommandLoop
from takuroku_server.live.decisions import Decisions
from takuroku_server.live.log import Log, Step
from takuroku_server.live.outbox import Outbox
from takuroku_server.live.presence import Attendance
from takuroku_server.live.room import Room
from takuroku_server.live.services import Services
from takuroku_server.live.snapshot_saver import Snapshots
from takuroku_server.live.witnesses import Witnesses
from takuroku_server.storage.snapshots import Moment, moment_at

logger = logging.getLogger(__name__)
_PAGE = 1_000
_ERASURE_SECONDS = 0.1
"""An erasure empties the embedded store's journal, for which every table's commits wait."""
_DISMISSALS = {SeatRemoved: "seat_removed", SeatLinkIssued: "link_replaced", RoleChanged: "role_changed"}


class LiveTable:
    def __init__(self, services: Services, record: TableRecord, game: Game, moment: Moment) -> None:
        self._services = services
        self.id, self.record, self.game = record.id, record, game
        self.key = record.key or services.keys.signer.key
        self.budget = Budget(services, record, moment.knowledge)
        self.log = Log(services.storage, services.pace, record, game, moment, self)
        self.room = Room(services.post, game, moment.knowledge)
        self.attendance = Attendance(record.id, self.room, services.news)
        self.witnesses = Witnesses(services, self.log, self.room)
        decisions = Decisions(services, self.log, self.budget)
        self.commands = CommandLoop(services, self.log, decisions, self.witnesses, self.budget.waiting)
        self.used_at = monotonic()
        self.revoked: dict[str, tuple[int, str]] = {}
        """For each seat whose token has stopped working since the table was loaded: at which entry, and why."""
        self._snapshots = Snapshots(services, record, game)
        self._erased_at = 0
        self._signed = moment.seq
        self._seeking = asyncio.Lock()
        self._suspects_rollback = False
        self.commands.wake()

    async def reach(self, seq: int) -> None:
        """Catch up, if the log has not come as far as `seq`."""
        if self.log.moment.seq < seq:
            async with self.log.turn:
                if self.log.moment.seq < seq and not self.log.ended:
                    await self._catch_up()

    async def refresh(self) -> None:
        async with self.log.turn:
            await self._catch_up()

    async def _catch_up(self) -> None:
        try:
            await self.log.catch_up()
        finally:
            self.commands.wake()

    def suspect_rollback(self) -> None:
        """A client says that it has seen more than the log holds, which anyone can say.

        So only the seeds are replaced, and only once: after a real rollback the table is loaded anew.
        """
        if not (self._suspects_rollback or self.record.read_only):
            self._suspects_rollback = True
            self.commands.replace_seeds()

    async def erased_after(self, seq: int) -> bool:
        """Whether a later entry erases something. A copy that ends at `seq` could then have an unexplained gap."""
        await self.refresh()
        return self._erased_at > seq

    async def moment_at(self, seq: int) -> Moment:
        if seq >= self.log.moment.seq:
            return self.log.moment
        storage = self._services.storage
        fold = partial(self._services.pace.run, self.record.allowance, moment_at, storage.store, self.game, self.id)
        # One at a time: if snapshots are missing, the first to ask makes them for the rest.
        async with self._seeking:
            return await storage.run(fold, seq) if seq else Moment()

    def checkpoint(self, seq: int, hash: str) -> Checkpoint:
        signer = self._services.keys.signer
        return self.record.checkpoint or signer.checkpoint(self.id, seq, hash, self.log.generation or 0)

    def send_checkpoint(self) -> None:
        standing = self.log.moment.standing
        if self.room and self._signed != standing.seq and self.log.generation is not None:
            self._signed = standing.seq
            self.room.tell(Checkpointed(self.checkpoint(standing.seq, standing.hash)))

    def join(self, reader: Reader, outbox: Outbox, after: int | None) -> None:
        """From now on the socket gets every new entry. They queue behind the past entries that it asked for."""
        limits = self._services.limits
        if self.log.ended:
            raise refusal("reconnect")
        if reader.seat and len(self.room.outboxes(reader.seat)) >= limits.sockets_per_seat:
            raise limits.passed("sockets_per_seat")
        outbox.allowance = self.record.allowance
        view, head = self._services.pace.run(outbox.allowance, self.room.enter, reader, outbox), self.log.moment
        outbox.lead_with(self._greeting(reader, view, self.attendance.welcome(), head, after))

    def leave(self, seat: str, outbox: Outbox) -> None:
        self.room.leave(seat, outbox)
        self.witnesses.pledges.socket_closed(outbox)
        self.attendance.changed()
        self.used_at = monotonic()

    def end(self, reason: Refusal) -> None:
        """Discard this copy of the table. The next request for it loads a new one from the store."""
        self.log.ended = reason
        self.budget.close()
        self.room.close(reason)

    async def _greeting(
        self, reader: Reader, view: TableView, present: Presence, head: Moment, after: int | None
    ) -> AsyncGenerator[list[bytes], None]:
        services, allowance = self._services, self.record.allowance
        if after is None:
            find_start = partial(recent_start, services.storage.store, self.id, reader, head.seq)
            after = await services.storage.run(services.pace.run, allowance, find_start)
        after = min(after, head.seq)
        standing = (head if after == head.seq else await self.moment_at(after)).standing
        welcome = Welcome(
            table=self.id,
            key=self.key,
            seat=reader.seat,
            role=reader.role,
            head=head.seq,
            commitment=head.standing.commitments.get(reader.seat, ""),
            anchor=standing.anchor,
            withdrawals=standing.withdrawals,
            generation=await self.log.read_generation() if self.log.generation is None else self.log.generation,
            game=_description(self.game),
            view=view,
            online=present.online,
            spectators=present.spectators,
            read_only=self.record.read_only,
        )
        await services.pace.rest(allowance)
        yield [services.pace.run(allowance, encode_frame, welcome)]
        read, owed = partial(read_page, self.id, self.game.name, head.knowledge.public, reader), head.seq - after
        while after < head.seq:
            page = await services.jobs.read(allowance, partial(read, after, min(after + _PAGE, head.seq)), entries=owed)
            if page.has_erased and await self.erased_after(head.seq):
                raise refusal("reconnect")
            yield page.frames
            after = page.last
        yield [encode_frame(Checkpointed(self.checkpoint(head.seq, head.standing.hash)))]

    def on_entries(self, steps: list[Step]) -> None:
        try:
            self.budget.charge(steps)
            for place, step in enumerate(steps, 1):
                if isinstance(step.event, SeatRemoved | SeatLinkIssued | RoleChanged):
                    self._dismiss(step.event.seat, _DISMISSALS[type(step.event)], steps[:place])
                elif step.event and step.event.erase:
                    self._erased_at = step.stored.entry.seq
                    self._services.pace.charge(self.record.allowance, _ERASURE_SECONDS)
                if step.event and step.event.lock:
                    self.witnesses.pledges.spend(step.event.lock)
                self._snapshots.follow(step)
            self._services.pace.run(self.record.allowance, self.room.publish, steps)
        except Exception:
            # The entries are committed, so their command must not be told that it failed.
            logger.exception("projection_failed", extra={"table": self.id, "seq": self.log.moment.seq})
            self.end(refusal("reconnect"))
        self._services.news.moved(self.id, steps[-1].stored.entry.seq)

    def _dismiss(self, seat: str, code: str, steps: list[Step]) -> None:
        if code != "role_changed":
            self.revoked[seat] = (steps[-1].moment.seq, code)
        self.witnesses.pledges.seat_dismissed(seat)
        for outbox in self.room.show_out(seat, steps):
            # Close later: the GM who hands over the table has not had the ack yet.
            asyncio.get_running_loop().call_soon(outbox.close, refusal(code))


@cache
def _description(game: Game) -> Raw:
    return Raw(json.encode(game_view(game)))
