"""One bound on all that a node holds for clients that are not reading it, on sockets and over HTTP."""

from collections import Counter
from typing import Protocol

_NEGLIGIBLE = 16 * 1024
_AFTER_CUTTING = 0.75
"""Of the limit, so that the next frame does not start it all again."""


class Holder(Protocol):
    """A connection."""

    @property
    def allowance(self) -> str:
        """Whom it counts against."""

    def unread_bytes(self) -> int: ...

    def cut_off(self) -> None:
        """Drop the connection and all that waits for it, at once."""


class Unread:
    """Past the limit, whoever holds the most loses connections. Refusing new ones would punish everyone else."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._held: dict[Holder, int] = {}
        self._total = 0
        """Too high if clients have read since, so all are asked again before any is cut off."""

    def note(self, holder: Holder) -> None:
        """Call whenever it may hold more than before."""
        self._total -= self._held.pop(holder, 0)
        if (size := holder.unread_bytes()) > _NEGLIGIBLE:
            self._held[holder] = size
            self._total += size
            if self._total > self._limit:
                self._make_room()

    def recount(self) -> int:
        """Also forgets those that have caught up or closed."""
        self._held = {holder: size for holder in self._held if (size := holder.unread_bytes())}
        self._total = sum(self._held.values())
        return self._total

    def _make_room(self) -> None:
        if self.recount() <= self._limit:
            return
        totals = Counter[str]()
        by_allowance: dict[str, list[Holder]] = {}
        for holder in sorted(self._held, key=self._held.__getitem__):
            totals[holder.allowance] += self._held[holder]
            by_allowance.setdefault(holder.allowance, []).append(holder)
        while self._total > self._limit * _AFTER_CUTTING:
            ((allowance, _),) = totals.most_common(1)
            largest = by_allowance[allowance].pop()
            size = self._held.pop(largest)
            totals[allowance] -= size
            self._total -= size
            largest.cut_off()
