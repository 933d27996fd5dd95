"""Group commit: all appends that arrive during one transaction go into the next."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

from takuroku_events.refusal import Refusal
from takuroku_events.store.errors import BUSY, StoreUnavailable
from takuroku_events.store.records import Append, Conflict, Result
from takuroku_events.store.request_batcher import RequestBatcher
from takuroku_events.store.store import Store

_LARGEST_BATCH = 1000
_TIDY_SECONDS = 2.0
# The pauses between retries on a table that another node is writing: about 12 s in all, which outlasts a node that
# hangs in its transaction. The store's timeout may end them sooner.
_PAUSES = (*(0.001 * 2**step for step in range(8)), *(0.25,) * 47)


class Committer:
    """Writes to a store for one event loop, on a thread of its own."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "takuroku-writer")
        self._commits = RequestBatcher(store.commit, self._thread, _LARGEST_BATCH)
        self._tidying: asyncio.Task[None] | None = None
        self._closed = False

    async def append(self, append: Append) -> Result:
        """Return once `append` is durable or rejected. Cancelling the wait does not cancel the write."""
        deadline = monotonic() + self._store.writes.timeout
        for pause in _PAUSES:
            if self._closed or monotonic() > deadline:
                break
            self._store.writes.refuse_if_overdue()
            self._tidying = self._tidying or asyncio.create_task(self._keep_tidy())
            result = await self._commits.ask(append)
            if not (isinstance(result, Conflict) and result.busy):
                return result
            await asyncio.sleep(pause)
        raise StoreUnavailable(BUSY)

    def give_up(self) -> None:
        """Refuse every waiting append. One that still commits later looks like another node's write."""
        self._commits.give_up()

    async def close(self) -> None:
        """Write what is waiting, and stop. The store stays open."""
        self._closed = True
        if self._tidying:
            self._tidying.cancel()
            with suppress(asyncio.CancelledError):
                await self._tidying
        await self._commits.finish()
        await asyncio.to_thread(self._thread.shutdown)

    async def _keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(_TIDY_SECONDS)
            with suppress(Refusal):
                await asyncio.get_running_loop().run_in_executor(self._thread, self._store.tidy)
