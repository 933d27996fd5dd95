"""The store, as the event loop uses it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar, TypeVarTuple

from takuroku_events.store import Committer, Pooled, Store

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
TAIL = 200
_TABLES_PER_READ = 100


class Storage:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._committer = Committer(store)
        self._threads = ThreadPoolExecutor(8, "takuroku-reader")
        self.append = self._committer.append
        # A node reads these whenever another has written, so under load one statement must do for many tables.
        self.tails = Pooled(partial(store.tails, limit=TAIL), self._threads, _TABLES_PER_READ)
        self.answers = Pooled(store.answers, self._threads, _TABLES_PER_READ)

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For short work that waits on the database. Work that computes belongs in `Jobs`."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    async def close(self) -> None:
        await self._committer.close()
        await self.tails.finish()
        await self.answers.finish()
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.to_thread(self.store.close)
