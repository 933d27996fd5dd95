"""The tables that this node has in memory, kept up to date with the store."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from time import monotonic

from takuroku_events.refusal import Refusal
from takuroku_events.store import StoreUnavailable, TableRecord
from takuroku_projections.wire.frames import Typing
from takuroku_rules.core.game import Game
from takuroku_server.cluster.pubsub import NodeUpdate
from takuroku_server.config.refusals import refusal
from takuroku_server.live.services import Services
from takuroku_server.live.table import LiveTable
from takuroku_server.storage.snapshots import TableState, game_of, state_at

logger = logging.getLogger(__name__)


class Tables:
    def __init__(self, services: Services) -> None:
        self._services, self._storage, self._store = services, services.storage, services.storage.store
        self._live: dict[str, LiveTable] = {}
        self._loading: dict[str, asyncio.Task[LiveTable | Refusal]] = {}
        self._locked: set[str] = set()

    def __iter__(self) -> Iterator[LiveTable]:
        return iter(list(self._live.values()))

    def __len__(self) -> int:
        return len(self._live)

    async def get(self, table: str) -> LiveTable:
        """The table may be a little behind the store: see `LiveTable.reach`."""
        live = self._live.get(table)
        if live is None or live.log.ended:
            if table not in self._loading:
                self._loading[table] = self._services.tasks.start(self._load(table))
            loaded = await asyncio.shield(self._loading[table])
            if isinstance(loaded, Refusal):
                raise loaded
            live = loaded
        live.used_at = monotonic()
        return live

    async def remove(self, table: str) -> None:
        try:
            await self._storage.run(self._store.remove_table, table)
        except StoreUnavailable:
            # Rewriting a large store can time out long after the table itself has gone.
            if await self._storage.run(self._store.table, table):
                raise
        logger.info("table_removed", extra={"table": table})
        self._services.pubsub.removed(table)
        self._drop(table, "table_removed")

    def on_update(self, update: NodeUpdate) -> None:
        live = self._live
        for table in update.heads.keys() & live.keys():
            self._follow(live[table], update.heads[table])
        for table in update.answered & live.keys():
            live[table].witnesses.look_in_store()
        for table in update.present.keys() & live.keys():
            live[table].presence.on_remote_presence(update.node, update.present[table])
        for table, seat in update.typing:
            if table in live:
                live[table].room.broadcast(Typing(seat), but=seat)
        if update.removed & live.keys():
            self._services.tasks.start(_ignoring_refusals(self.check_heads))
        self._services.rates.deduct_remote(update.spent)

    async def check_heads(self) -> None:
        """Poll the store, which makes up for lost pub/sub messages and notices an operator's changes."""
        known = [(live, live.log.state.seq) for live in self]
        heads = await self._storage.run(self._store.heads, list(self._live))
        for live, seq in known:
            if live.id not in heads:
                self._drop(live.id, "table_removed")
            elif heads[live.id] < seq:
                logger.warning("log_cut_short", extra={"table": live.id, "seq": heads[live.id]})
                self._drop(live.id, "reconnect")
            else:
                self._follow(live, heads[live.id])

    async def adopt_locks(self) -> None:
        """Load the tables that were locked at the last check too: a node that died may have left a roll unfinished."""
        before, self._locked = self._locked, set(await self._storage.run(self._store.locked_tables))
        for table in (before & self._locked) - self._live.keys():
            with suppress(Refusal):
                await self.get(table)

    def drop_idle(self) -> None:
        long_ago = monotonic() - self._services.limits.idle_table_seconds
        for live in self:
            if live.log.ended or not (live.room or live.commands.busy or live.used_at > long_ago):
                self._drop(live.id, "reconnect")

    def _drop(self, table: str, code: str) -> None:
        if live := self._live.pop(table, None):
            live.end(refusal(code))

    def _follow(self, live: LiveTable, head: int) -> None:
        if head > live.log.state.seq:
            self._services.tasks.start(_ignoring_refusals(partial(live.reach, head)))

    async def _load(self, table: str) -> LiveTable | Refusal:
        try:
            self._live[table] = LiveTable(self._services, *await self._storage.run(self._read, table))
        except Refusal as reason:
            if reason.code.endswith("damaged"):
                logger.error("table_damaged", extra={"table": table})
            return reason
        finally:
            del self._loading[table]
        return self._live[table]

    def _read(self, table: str) -> tuple[TableRecord, Game, TableState]:
        record = self._store.table(table)
        if record is None:
            raise refusal("unknown_table")
        game = game_of(self._store, record)
        return record, game, state_at(self._store, game, table)


async def _ignoring_refusals(work: Callable[[], Awaitable[None]]) -> None:
    with suppress(Refusal):
        await work()
