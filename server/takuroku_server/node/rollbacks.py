"""Uses clients' receipts to detect that the store was rolled back, which the store cannot tell by itself."""

import asyncio

from takuroku_events.log.checkpoint import Receipt
from takuroku_server.config.refusals import refusal
from takuroku_server.live.services import Services
from takuroku_server.upkeep.renewal import renew_after_rollback, shows_rollback


class Rollbacks:
    def __init__(self, services: Services) -> None:
        self._storage, self._key = services.storage, services.keys.signer.key
        self._one_at_a_time = asyncio.Lock()

    async def check(self, receipt: Receipt | None) -> bool:
        """Whether the receipt is of a history that was lost. If so, every table has been renewed since."""
        storage = self._storage
        if receipt is None or not await storage.run(shows_rollback, storage.store, self._key, receipt):
            return False
        # Many clients reconnect at once, and only the first one's receipt needs to cause a renewal.
        async with self._one_at_a_time:
            if not await storage.run(renew_after_rollback, storage.store, receipt):
                raise refusal("busy")
        return True
