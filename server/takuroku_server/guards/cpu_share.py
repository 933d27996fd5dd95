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
_STEP_SECONDS = 0.004
"""Smaller charges are added up until they come to this, since most commands make several."""
_Debts = tuple[float, float, dict[str, float]]
"""A share, how many seconds ahead a debt may reach before its table must wait, and when each debt will be repaid."""


class CpuShare:
    """A table may use `burst` seconds at once, then `share` of each second. Tables of one allowance share this."""

    def __init__(self, share: float, burst: float, peak: "CpuShare | None" = None) -> None:
        """`peak` is a higher share with a shorter burst, so that others have turns while a burst is being spent."""
        self._debts: list[_Debts] = [(share, burst / share, {}), *(peak._debts if peak else ())]
        self._loop_thread = get_ident()
        self._unbilled: dict[str, float] = {}
        self._held_until: dict[str, float] = {}
        """Only for the allowances that have overspent, so that the rest cost one look-up."""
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
        seconds += self._unbilled.pop(allowance, 0.0)
        if seconds < _STEP_SECONDS:
            self._unbilled[allowance] = seconds
            return
        now = monotonic()
        for share, window, repaid_at in self._debts:
            at = repaid_at.get(allowance, now)
            at = repaid_at[allowance] = (at if at > now else now) + seconds / share
            if at - window > now:
                self._held_until[allowance] = max(at - window, self._held_until.get(allowance, 0))

    def delay(self, allowance: str) -> float:
        """The seconds until the table is within its share again."""
        return max(0, self._held_until.get(allowance, 0) - monotonic())

    async def throttle(self, allowance: str) -> None:
        """Wait until the table is within its share. Waiters resume one at a time, so as not to block other tables."""
        if allowance in self._held_until and self.delay(allowance):
            async with self._queues.setdefault(allowance, asyncio.Lock()):
                await asyncio.sleep(self.delay(allowance))

    def forget_idle(self) -> None:
        self._unbilled.clear()
        now = monotonic()
        for times in (self._held_until, *(repaid_at for _, _, repaid_at in self._debts)):
            for allowance, at in times.copy().items():
                if at <= now:
                    del times[allowance]
