"""The size limit of a page of history. An entry can be half a megabyte, so counting entries is not enough."""

from msgspec import json

MAX_PAGE_BYTES = 2 * 2**20


class PageSize:
    """Counts a page's bytes as JSON. The item that fills a page stays in it, so every page makes progress.

    Add only what the reader is given, or the place where a page ends would leak the length of a secret.
    """

    def __init__(self) -> None:
        self._bytes = 0

    def add(self, item: object) -> int:
        """Return the item's size."""
        size = len(json.encode(item))
        self._bytes += size
        return size

    def remove(self, size: int) -> None:
        self._bytes -= size

    @property
    def is_full(self) -> bool:
        return self._bytes >= MAX_PAGE_BYTES
