"""Heavy reading and reckoning, kept away from play.

A thread that computes would hold the interpreter's lock against the event loop, and slow every table. So these jobs run
in other processes, a few at a time, and one at a time for each allowance: a table, or all those of one opener.
"""

import asyncio
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Literal, TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, fail_after, to_process, to_thread
from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.store import Store, open_store
from takuroku_events.text import Text
from takuroku_server.limits import Limits
from takuroku_server.pace import Pace
from takuroku_server.settings import Settings
from takuroku_server.storage import Storage

T = TypeVar("T")
Lane = Literal["quick", "long"]
"""Apart, so that a forecast never waits for an export."""
FEW_ENTRIES = 1_000
"""Reading this many is over before another process could be told of it."""
_NICENESS = 5
_THREAD_SHARE, _THREAD_BURST = 0.01, 0.2
"""A table that keeps asking for such short reads has them done in a process too."""


class Places:
    """So many at once for each holder."""

    def __init__(self, limits: Limits, name: str) -> None:
        self._limits, self._name = limits, name
        self._taken: Counter[str] = Counter()

    def __len__(self) -> int:
        return self._taken.total()

    @contextmanager
    def one(self, holder: str = "") -> Iterator[None]:
        if self._taken[holder] >= getattr(self._limits, self._name):
            raise self._limits.passed(self._name)
        self._taken[holder] += 1
        try:
            yield
        finally:
            self._taken[holder] -= 1
            if not self._taken[holder]:
                del self._taken[holder]


class Jobs:
    """A job must be picklable: a module's function, or a `partial` of one."""

    def __init__(self, settings: Settings, storage: Storage) -> None:
        self._settings, self._storage, self._store = settings, storage, storage.store
        self._places = Places(settings.limits, "jobs_per_table")
        self._lanes = {"quick": CapacityLimiter(2), "long": CapacityLimiter(2)}
        self._processes = CapacityLimiter(4)
        self._threads = CapacityLimiter(4)
        self.pace = Pace(_THREAD_SHARE, _THREAD_BURST)
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def read(self, allowance: str, job: Callable[[Store], T], *, entries: int, lane: Lane = "quick") -> T:
        """Run a job that reads about so many `entries` from the store."""
        elsewhere = partial(_with_store, self._settings.database, job)
        async with self._storage.waiting():
            if entries > FEW_ENTRIES and self._settings.job_processes:
                return await self.compute(allowance, elsewhere, lane)
            async with self._turn(allowance, "thread"):
                if self.pace.owed(allowance) and self._settings.job_processes:
                    return await self.compute(allowance, elsewhere)
                work = partial(self.pace.run, allowance, job, self._store)
                return await to_thread.run_sync(work, abandon_on_cancel=True, limiter=self._threads)

    async def compute(self, allowance: str, job: Callable[[], T], lane: Lane = "quick") -> T:
        if not self._settings.job_processes:
            return await to_thread.run_sync(job, limiter=self._threads)
        limits, time_limit = self._settings.limits, f"{lane}_job_seconds"
        with self._places.one(allowance):
            async with self._turn(allowance, lane), self._lanes[lane]:
                try:
                    with fail_after(getattr(limits, time_limit)):
                        result = await to_process.run_sync(_attempt, job, cancellable=True, limiter=self._processes)
                except TimeoutError:
                    raise limits.passed(time_limit) from None
        if isinstance(result, _Refused):
            raise Refusal(result.code, result.text, retry=result.retry)
        return result

    def _turn(self, allowance: str, lane: str) -> asyncio.Lock:
        return self._turns.setdefault((allowance, lane), asyncio.Lock())


class _Refused(Struct, frozen=True):
    code: str
    text: Text
    retry: bool


@cache
def _give_way_to_play() -> None:
    """There may be more job processes than cores."""
    if sys.platform != "win32":
        os.nice(_NICENESS)


def _attempt(job: Callable[[], T]) -> T | _Refused:
    _give_way_to_play()
    try:
        return job()
    except Refusal as refusal:
        return _Refused(refusal.code, refusal.text, refusal.retry)


def _with_store(database: Path | str, job: Callable[[Store], T]) -> T:
    return job(_store_of_this_process(database))


_store_of_this_process = cache(open_store)
