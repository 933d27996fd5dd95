"""Whether the store is usable, as reported by `/readyz`, the metrics and the log."""

import logging

from takuroku_events.refusal import Refusal
from takuroku_events.store import OVERDUE, StoreUnavailable
from takuroku_events.text import Text
from takuroku_server.storage.async_store import AsyncStore

logger = logging.getLogger(__name__)


class Health:
    """Any failed or overdue database call begins an outage. Only a successful `try_store` ends it."""

    def __init__(self, storage: AsyncStore) -> None:
        self._storage, self._store = storage, storage.store
        self._trouble: Text | None = None

    def trouble(self) -> Text | None:
        """What is wrong with the store, if anything."""
        for timer in (self._store.reads, self._store.writes):
            if cause := OVERDUE if timer.overdue else timer.failure:
                timer.failure = None
                self._begin_outage(cause)
        return self._trouble

    async def give_up_if_down(self) -> None:
        if self.trouble():
            self._storage.give_up_overdue()

    async def try_store(self) -> None:
        """Try a read and a write. Reads can work while commits fail, and a node that is not ready gets no commands."""
        was_down = self.trouble() is not None
        try:
            await self._storage.run(self._store.ping)
            await self._storage.run(self._store.try_writing, was_down)
        except Refusal as problem:
            self._begin_outage(problem.cause if isinstance(problem, StoreUnavailable) else problem.text)
            return
        if was_down and not self._storage.overdue:
            self._trouble = self._store.reads.failure = self._store.writes.failure = None
            logger.warning("store_up")

    def _begin_outage(self, cause: Text) -> None:
        if self._trouble is None:
            logger.warning("store_down", extra={"cause": cause.en})
        self._trouble = cause
