"""Each table's share of the node's own processor. Rates count commands, and some commands cost far more than others."""

import asyncio
from collections.abc import Callable
from time import monotonic, thread_time
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Pace:
    """A table may use `burst` seconds at once, and `share` of each second from then on."""

    def __init__(self, share: float, burst: float) -> None:
        self._share, self._window = share, burst / share
        self._rested_at: dict[str, float] = {}

    def run(self, table: str, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Processor time is counted, so a busy machine costs a table nothing. Any thread may call this."""
        start = thread_time()
        try:
            return work(*arguments)
        finally:
            self.charge(table, thread_time() - start)

    def charge(self, table: str, seconds: float) -> None:
        self._rested_at[table] = max(self._rested_at.get(table, 0), monotonic()) + seconds / self._share

    def owed(self, table: str) -> float:
        """The seconds until the table is within its share again."""
        return max(0, self._rested_at.get(table, 0) - monotonic() - self._window)

    async def rest(self, table: str) -> None:
        if owed := self.owed(table):
            await asyncio.sleep(owed)

    def forget_rested(self) -> None:
        now = monotonic()
        self._rested_at = {table: at for table, at in self._rested_at.copy().items() if at > now}
