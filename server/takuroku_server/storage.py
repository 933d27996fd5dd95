"""The store, as the event loop uses it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from takuroku_events.store import Committer, Store

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Storage:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._committer = Committer(store)
        self._threads = ThreadPoolExecutor(8, "takuroku-reader")
        self.append = self._committer.append

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For short work that waits on the database. Work that computes belongs in `Jobs`."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    async def close(self) -> None:
        await self._committer.close()
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.to_thread(self.store.close)
