"""Group commit: whatever is waiting when the disk falls free goes into the next transaction."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from takuroku_events.store.errors import BUSY, StoreUnavailable
from takuroku_events.store.records import Append, Conflict, Result
from takuroku_events.store.store import Store

_LARGEST_BATCH = 1000
_TIDY_SECONDS = 2.0
# The pauses before asking again for a table that another node is writing: about 12 s in all, which outlasts a
# node that hangs in its transaction.
_PAUSES = (*(0.001 * 2**step for step in range(8)), *(0.25,) * 47)

_Waiting = tuple[Append, "asyncio.Future[Result]"]


class Committer:
    """The event loop's way of writing to a store. It owns one writer thread, and is used from one loop."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "takuroku-writer")
        self._waiting: list[_Waiting] = []
        self._writing: asyncio.Task[None] | None = None
        self._tidying: asyncio.Task[None] | None = None
        self._closed = False

    async def append(self, append: Append) -> Result:
        """Return once `append` is durable or was turned away. Cancelling the wait does not take it back."""
        for pause in _PAUSES:
            if self._closed:
                break
            result = await self._enqueue(append)
            if not (isinstance(result, Conflict) and result.busy):
                return result
            await asyncio.sleep(pause)
        raise StoreUnavailable(BUSY)

    async def close(self) -> None:
        """Write what is waiting, and stop. The store stays open."""
        self._closed = True
        if self._tidying:
            self._tidying.cancel()
            with suppress(asyncio.CancelledError):
                await self._tidying
        if self._writing:
            await self._writing
        self._thread.shutdown()

    def _enqueue(self, append: Append) -> "asyncio.Future[Result]":
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((append, answer))
        if self._writing is None:
            self._writing = asyncio.create_task(self._write_all())
            self._tidying = self._tidying or asyncio.create_task(self._keep_tidy())
        return answer

    async def _write_all(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:_LARGEST_BATCH], self._waiting[_LARGEST_BATCH:]
                await self._write(batch)
        finally:
            self._writing = None

    async def _write(self, batch: list[_Waiting]) -> None:
        appends = [append for append, _ in batch]
        try:
            results = await asyncio.get_running_loop().run_in_executor(self._thread, self._store.commit, appends)
        except Exception as problem:
            if len(batch) > 1 and not isinstance(problem, StoreUnavailable):
                # Not the database as a whole, so one table's trouble must not fail the rest.
                for waiting in batch:
                    await self._write([waiting])
                return
            for _, answer in batch:
                if not answer.done():
                    answer.set_exception(problem)
            return
        for (_, answer), result in zip(batch, results, strict=True):
            if not answer.done():
                answer.set_result(result)

    async def _keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(_TIDY_SECONDS)
            await asyncio.get_running_loop().run_in_executor(self._thread, self._store.tidy)
