"""State is never changed in place, so a refused or uncommitted command leaves no trace."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def put(mapping: dict[K, V], key: K, value: V | None, ahead_of: K | None = None) -> dict[K, V]:
    """A copy with `key` set to `value`, or without `key` if `value` is None.

    A new key goes just ahead of the key `ahead_of`, or last if there is no such key.
    """
    if ahead_of in mapping and key not in mapping and value is not None:
        items = list(mapping.items())
        items.insert(list(mapping).index(ahead_of), (key, value))
        return dict(items)
    copy = mapping.copy()
    if value is None:
        copy.pop(key, None)
    else:
        copy[key] = value
    return copy
