"""A table in memory: it connects the log, the command loop and the sockets."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from functools import partial
from time import monotonic

from msgspec.structs import replace

from takuroku_events.log.audience import Reader
from takuroku_events.log.checkpoint import Checkpoint
from takuroku_events.refusal import Refusal
from takuroku_events.store import TableRecord
from takuroku_projections.views.merge_patch import Patch, patch_between
from takuroku_projections.views.table_view import TableView
from takuroku_projections.wire.frames import Checkpointed, Hello, Presence, Welcome, encode_frame
from takuroku_rules.core.game import Game
from takuroku_rules.table.dice_system import SystemChosen
from takuroku_rules.table.seats import RoleChanged, SeatLinkIssued, SeatRemoved
from takuroku_server.config.page_build import page_version
from takuroku_server.config.refusals import refusal
from takuroku_server.live.budget import Budget
from takuroku_server.live.catch_up import read_page, recent_start
from takuroku_server.live.commands import CommandLoop
from takuroku_server.live.decisions import Decisions
from takuroku_server.live.log import AppliedEntry, Log
from takuroku_server.live.outbox import Outbox
from takuroku_server.live.packing import Packing
from takuroku_server.live.presence import PresenceTracker
from takuroku_server.live.resuming import description, resume_at, seq_of
from takuroku_server.live.room import Room
from takuroku_server.live.services import Services
from takuroku_server.live.snapshot_saver import SnapshotSaver
from takuroku_server.live.witnesses import Witnesses
from takuroku_server.storage.snapshots import TableState, state_at

logger = logging.getLogger(__name__)
_PAGE = 1_000
_ERASURE_SECONDS = 0.1
"""An erasure empties the embedded store's journal, for which every table's commits wait."""
_DISMISSALS = {SeatRemoved: "seat_removed", SeatLinkIssued: "link_replaced", RoleChanged: "role_changed"}


class LiveTable:
    def __init__(self, services: Services, record: TableRecord, game: Game, state: TableState) -> None:
        self._services = services
        self.id, self.record, self.game = record.id, record, game
        self.key = record.key or services.keys.signer.key
        self.budget = Budget(services, record, state.knowledge)
        self.log = Log(services.storage, services.cpu, record, game, state, self)
        self.room = Room(services.batcher, game, state.knowledge)
        self.presence = PresenceTracker(record.id, self.room, services.pubsub)
        self.witnesses = Witnesses(services, self.log, self.room)
        decisions = Decisions(services, self.log, self.budget)
        self.commands = CommandLoop(services, self.log, decisions, self.witnesses, self.budget.waiting)
        self.used_at = monotonic()
        self.revoked: dict[str, tuple[int, str]] = {}
        """For each seat whose token has stopped working since the table was loaded: at which entry, and why."""
        self._snapshots = SnapshotSaver(services, record, game)
        self._erased_at = 0
        self._signed = state.seq
        self._seeking = asyncio.Lock()
        self._suspects_rollback = False
        self.commands.wake()

    async def reach(self, seq: int) -> None:
        """Catch up, if the log has not come as far as `seq`."""
        if self.log.state.seq < seq:
            async with self.log.mutex:
                if self.log.state.seq < seq and not self.log.ended:
                    await self._catch_up()

    async def refresh(self) -> None:
        async with self.log.mutex:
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

    async def state_at(self, seq: int) -> TableState:
        if seq >= self.log.state.seq:
            return self.log.state
        storage = self._services.storage
        fold = partial(self._services.cpu.run, self.log.allowance, state_at, storage.store, self.game, self.id)
        # One at a time: if snapshots are missing, the first to ask makes them for the rest.
        async with self._seeking:
            return await storage.run(fold, seq) if seq else TableState()

    def checkpoint(self, seq: int, hash: str) -> Checkpoint:
        signer = self._services.keys.signer
        return self.record.checkpoint or signer.checkpoint(self.id, seq, hash, self.log.generation or 0)

    def send_checkpoint(self) -> None:
        standing = self.log.state.standing
        if self.room and self._signed != standing.seq and self.log.generation is not None:
            self._signed = standing.seq
            self.room.broadcast(
                Checkpointed(self.checkpoint(standing.seq, standing.hash), resume_at(self.game, standing))
            )

    def join(self, reader: Reader, outbox: Outbox, hello: Hello) -> None:
        """From now on the socket gets every new entry. They queue behind the past entries that it asked for."""
        limits = self._services.limits
        if self.log.ended:
            raise refusal("reconnect")
        if reader.seat and len(self.room.outboxes(reader.seat)) >= limits.sockets_per_seat:
            raise limits.exceeded("sockets_per_seat")
        outbox.allowance = self.log.allowance
        outbox.packing = replace(outbox.packing, in_parts=hello.parts)
        view, head = self._services.cpu.run(outbox.allowance, self.room.enter, reader, outbox), self.log.state
        outbox.send_first(self._welcome_frames(reader, view, self.presence.welcome(), head, hello, outbox.packing))
        self._load_dice_system(head.knowledge.public.system)

    def leave(self, seat: str, outbox: Outbox) -> None:
        self.room.leave(seat, outbox)
        self.witnesses.pledges.socket_closed(outbox)
        self.presence.changed()
        self.used_at = monotonic()

    def end(self, reason: Refusal) -> None:
        """Discard this copy of the table. The next request for it loads a new one from the store."""
        self.log.ended = reason
        self.budget.close()
        self.room.close(reason)

    async def _welcome_frames(
        self, reader: Reader, view: TableView, present: Presence, head: TableState, hello: Hello, packing: Packing
    ) -> AsyncGenerator[list[bytes], None]:
        services, allowance = self._services, self.log.allowance
        if (after := hello.after) is None:
            find_start = partial(recent_start, services.storage.store, self.id, reader, head.seq, hello.recent_bytes)
            after = await services.storage.run(services.cpu.run, allowance, find_start)
        after = min(after, head.seq)
        standing = (head if after == head.seq else await self.state_at(after)).standing
        patch = await self._patch_since(hello.resume, reader, view, head)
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
            game=description(self.game) if patch is None else None,
            view=view if patch is None else None,
            patch=patch,
            address=services.settings.tunnel_address,
            resume=resume_at(self.game, head.standing),
            page=page_version(),
            online=present.online,
            spectators=present.spectators,
            read_only=self.record.read_only,
        )
        await services.cpu.throttle(allowance)
        welcome_packing = replace(packing, compress=False) if patch and self.room.has_secrets(reader) else packing
        yield [services.cpu.run(allowance, lambda: welcome_packing.pack(encode_frame(welcome)))]
        read, owed = (
            partial(read_page, self.id, self.game.name, head.knowledge.public, reader, packing),
            head.seq - after,
        )
        while after < head.seq:
            page = await services.jobs.read(allowance, partial(read, after, min(after + _PAGE, head.seq)), entries=owed)
            if page.has_erased and await self.erased_after(head.seq):
                raise refusal("reconnect")
            yield page.frames
            after = page.last
        yield [packing.pack(encode_frame(Checkpointed(self.checkpoint(head.seq, head.standing.hash))))]

    async def _patch_since(self, resume: str | None, reader: Reader, view: TableView, head: TableState) -> Patch | None:
        """What leads from the view that a returning client holds to `view`. None if it needs a whole one."""
        if resume == resume_at(self.game, head.standing):
            return {}
        if (seq := seq_of(resume or "")) is None:
            return None
        then, cpu, allowance = await self.state_at(seq), self._services.cpu, self.log.allowance
        if resume != resume_at(self.game, then.standing):
            return None
        earlier = cpu.run(allowance, self.room.earlier_view, reader, then.knowledge)
        return None if earlier is None else cpu.run(allowance, patch_between, earlier, view)

    def on_entries(self, batch: list[AppliedEntry]) -> None:
        try:
            self.budget.charge(batch)
            for place, applied in enumerate(batch, 1):
                event = applied.event
                if isinstance(event, (SeatRemoved, SeatLinkIssued, RoleChanged)):
                    self._dismiss(event.seat, _DISMISSALS[type(event)], batch[:place])
                elif event and (event.erase or event.erase_picture):
                    self._erased_at = applied.stored.entry.seq
                    self._services.cpu.charge(self.log.allowance, _ERASURE_SECONDS)
                elif isinstance(event, SystemChosen):
                    self._load_dice_system(event.system)
                if event and event.lock:
                    self.witnesses.pledges.spend(event.lock)
                self._snapshots.follow(applied)
            self._services.cpu.run(self.log.allowance, self.room.publish, batch)
        except Exception:
            # The entries are committed, so their command must not be told that it failed.
            logger.exception("projection_failed", extra={"table": self.id, "seq": self.log.state.seq})
            self.end(refusal("reconnect"))
        self._services.pubsub.moved(self.id, batch[-1].stored.entry.seq)

    def _load_dice_system(self, system: str | None) -> None:
        if system and not self.record.read_only:
            self._services.tasks.start(self._services.dice_systems.load(self.log.allowance, system))

    def _dismiss(self, seat: str, code: str, batch: list[AppliedEntry]) -> None:
        if code != "role_changed":
            self.revoked[seat] = (batch[-1].state.seq, code)
        self.witnesses.pledges.seat_dismissed(seat)
        for outbox in self.room.dismiss(seat, batch):
            # Close later: the GM who hands over the table has not had the ack yet.
            asyncio.get_running_loop().call_soon(outbox.close, refusal(code))
