"""The store, as the event loop uses it. Nobody is kept waiting on a database that has stopped answering."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from time import monotonic
from typing import TypeVar, TypeVarTuple

from takuroku_events.log.audience import Stored
from takuroku_events.store import OVERDUE, Committer, RequestBatcher, Store, StoreUnavailable

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_TAIL, _TAIL_BYTES = 200, 256 * 1024
_TABLES_PER_READ = 100


def may_have_more(entries: Sequence[Stored]) -> bool:
    """Whether a tail with these entries after its first may have been cut short."""
    return len(entries) == _TAIL - 1 or sum(stored.entry.size for stored in entries) >= _TAIL_BYTES


class AsyncStore:
    def __init__(self, store: Store, timeout: float) -> None:
        self.store = store
        self._timeout = store.reads.timeout = store.writes.timeout = timeout
        self._waits: dict[asyncio.Timeout, tuple[float, bool]] = {}
        """Each wait's timeout, with when the wait began and whether it may write."""
        self._committer = Committer(store)
        self._threads = ThreadPoolExecutor(8, "takuroku-reader")
        self.append = self._committer.append
        read_tails = partial(store.tails, limit=_TAIL, most_bytes=_TAIL_BYTES)
        # A node reads these whenever another has written, so under load one statement must serve many tables.
        self.tails = RequestBatcher(read_tails, self._threads, _TABLES_PER_READ)
        self.answers = RequestBatcher(store.answers, self._threads, _TABLES_PER_READ)

    @property
    def overdue(self) -> bool:
        return self.store.reads.overdue or self.store.writes.overdue

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """For short work that waits on the database. Work that computes belongs in `JobRunner`."""
        async with self.waiting(may_write=True):
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    @asynccontextmanager
    async def waiting(self, *, may_write: bool = False) -> AsyncIterator[None]:
        """Cancel the block if the database stalls. Many quick calls, or a queue for the threads, are not a stall."""
        self.store.reads.refuse_if_overdue()
        try:
            async with asyncio.timeout(None) as wait:
                self._waits[wait] = monotonic(), may_write
                try:
                    yield
                finally:
                    self._waits.pop(wait, None)
        except TimeoutError:
            raise StoreUnavailable(OVERDUE) from None

    def give_up_overdue(self) -> None:
        """Refuse the callers that wait behind an overdue call. That call cannot be stopped, and may yet succeed."""
        reads, writes = self.store.reads.overdue, self.store.writes.overdue
        if writes:
            self._committer.give_up()
        if reads:
            self.tails.give_up()
            self.answers.give_up()
        long_ago = monotonic() - self._timeout
        for wait, (began, may_write) in list(self._waits.items()):
            if began < long_ago and (reads or (writes and may_write)):
                del self._waits[wait]
                wait.reschedule(0)

    async def close(self) -> None:
        """Write what is waiting, and close the store. If the database is overdue, that goes on in the background."""
        self._closing = asyncio.create_task(self._close())
        while not (self._closing.done() or self.overdue):
            await asyncio.wait([self._closing], timeout=0.1)
        if self._closing.done():
            self._closing.result()

    async def _close(self) -> None:
        await self._committer.close()
        await self.tails.finish()
        await self.answers.finish()
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.to_thread(self.store.close)
