"""Each table's share of the node's own processor. Rates count commands, and some commands cost far more than others."""

import asyncio
from collections.abc import Callable
from threading import get_ident
from time import monotonic, thread_time
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_MAX_WALL_PER_CPU = 8
"""The most wall time charged per second of CPU time. Beyond that the process was paused, which is no table's fault."""


class CpuShare:
    """A table may use `burst` seconds at once, then `share` of each second. Tables of one allowance share this."""

    def __init__(self, share: float, burst: float, peak: "CpuShare | None" = None) -> None:
        """`peak` is a higher share with a shorter burst, so that others have turns while a burst is being spent."""
        self._share, self._window, self._peak = share, burst / share, peak
        self._loop_thread = get_ident()
        self._repaid_at: dict[str, float] = {}
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def run(self, allowance: str, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Run `work` and charge its CPU time or, on the event loop, its wall time. Any thread may call this."""
        began, start = monotonic(), thread_time()
        try:
            return work(*arguments)
        finally:
            seconds = thread_time() - start
            if get_ident() == self._loop_thread:
                seconds = min(monotonic() - began, _MAX_WALL_PER_CPU * seconds)
            self.charge(allowance, seconds)

    def charge(self, allowance: str, seconds: float) -> None:
        self._repaid_at[allowance] = max(self._repaid_at.get(allowance, 0), monotonic()) + seconds / self._share
        if self._peak:
            self._peak.charge(allowance, seconds)

    def delay(self, allowance: str) -> float:
        """The seconds until the table is within its share again."""
        delay = self._repaid_at.get(allowance, 0) - monotonic() - self._window
        return max(delay, self._peak.delay(allowance) if self._peak else 0)

    async def throttle(self, allowance: str) -> None:
        """Wait until the table is within its share. Waiters resume one at a time, so as not to block other tables."""
        if self.delay(allowance):
            async with self._queues.setdefault(allowance, asyncio.Lock()):
                await asyncio.sleep(self.delay(allowance))

    def forget_idle(self) -> None:
        now = monotonic()
        self._repaid_at = {allowance: at for allowance, at in self._repaid_at.copy().items() if at > now}
        if self._peak:
            self._peak.forget_idle()
