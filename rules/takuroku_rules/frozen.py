"""State is never changed in place, so a refused or uncommitted command leaves no trace."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def put(mapping: dict[K, V], key: K, value: V | None) -> dict[K, V]:
    """A copy with `key` set to `value`, or without `key` if `value` is None."""
    copy = mapping.copy()
    if value is None:
        copy.pop(key, None)
    else:
        copy[key] = value
    return copy
