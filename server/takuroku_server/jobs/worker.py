"""The side of a job that runs in another process."""

import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from takuroku_events.store import Store, open_store

T = TypeVar("T")
_NICENESS = 5
_store_of_this_process = cache(open_store)


def at_low_priority(job: Callable[[], T]) -> T:
    """Live play must come first, and there may be more job processes than cores."""
    lower_priority(_NICENESS)
    return job()


def with_store(database: Path | str, job: Callable[[Store], T]) -> T:
    return job(_store_of_this_process(database))


@cache
def lower_priority(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
