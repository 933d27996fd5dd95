"""Times the database calls in progress, so that another thread can tell when one takes too long."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

from takuroku_events.store.errors import OVERDUE, StoreUnavailable, refusing
from takuroku_events.text import Text


class CallTimer:
    """A database's own time-outs are not enough: a stopped process enforces none, and none covers a commit's wait."""

    def __init__(self) -> None:
        self.timeout = inf
        """After this many seconds a call is overdue. It continues, but no other may begin until it ends."""
        self.failure: Text | None = None
        """The cause of the last failed call. Whoever reports it clears it."""
        self._began: dict[object, float] = {}

    @property
    def overdue(self) -> bool:
        began = self._began.copy()
        return bool(began) and monotonic() - min(began.values()) > self.timeout

    def refuse_if_overdue(self) -> None:
        if self.overdue:
            raise StoreUnavailable(OVERDUE)

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Time the block, and raise the database's errors as refusals."""
        self.refuse_if_overdue()
        self._began[call := object()] = monotonic()
        try:
            with refusing():
                yield
        except StoreUnavailable as problem:
            self.failure = problem.cause
            raise
        finally:
            del self._began[call]
