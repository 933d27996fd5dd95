"""Limits on how many sockets, jobs or downloads there may be at once."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from takuroku_server.config.limits import Limits


class ConcurrencyLimit:
    """Each holder has its own count. Unlike a semaphore, it refuses past the limit called `name`, and never waits."""

    def __init__(self, limits: Limits, name: str) -> None:
        self._limits, self._name = limits, name
        self._taken: Counter[str] = Counter()

    def __len__(self) -> int:
        return self._taken.total()

    @contextmanager
    def one(self, holder: str = "") -> Iterator[None]:
        if self._taken[holder] >= getattr(self._limits, self._name):
            raise self._limits.exceeded(self._name)
        self._taken[holder] += 1
        try:
            yield
        finally:
            self._taken[holder] -= 1
            if not self._taken[holder]:
                del self._taken[holder]
