"""Limits the total that a node buffers for clients that are not reading, on sockets and over HTTP."""

from collections import Counter
from typing import Protocol

_NEGLIGIBLE = 16 * 1024
_AFTER_CUTTING = 0.75
"""Connections are cut down to this fraction of the limit, so that the next frame does not cut more."""


class SendBuffer(Protocol):
    """A connection's unsent output."""

    @property
    def allowance(self) -> str:
        """The allowance that these bytes count against."""

    def unread_bytes(self) -> int: ...

    def cut_off(self) -> None:
        """Drop the connection and all that waits for it, at once."""


class UnreadLimit:
    """Past the limit, the allowance with the most unread bytes loses connections. Refusing new ones would hurt all."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._held: dict[SendBuffer, int] = {}
        self._total = 0
        """An overestimate if clients have read since, so it is recounted before any connection is cut."""

    def note(self, buffer: SendBuffer) -> None:
        """Call whenever this buffer may have grown."""
        self._total -= self._held.pop(buffer, 0)
        if (size := buffer.unread_bytes()) > _NEGLIGIBLE:
            self._held[buffer] = size
            self._total += size
            if self._total > self._limit:
                self._make_room()

    def recount(self) -> int:
        """Also forgets the connections that have caught up or closed."""
        self._held = {buffer: size for buffer in self._held if (size := buffer.unread_bytes())}
        self._total = sum(self._held.values())
        return self._total

    def _make_room(self) -> None:
        if self.recount() <= self._limit:
            return
        totals = Counter[str]()
        by_allowance: dict[str, list[SendBuffer]] = {}
        for buffer in sorted(self._held, key=self._held.__getitem__):
            totals[buffer.allowance] += self._held[buffer]
            by_allowance.setdefault(buffer.allowance, []).append(buffer)
        while self._total > self._limit * _AFTER_CUTTING:
            ((allowance, _),) = totals.most_common(1)
            largest = by_allowance[allowance].pop()
            size = self._held.pop(largest)
            totals[allowance] -= size
            self._total -= size
            largest.cut_off()
