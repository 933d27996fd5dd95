"""The free space for an embedded store. Writes stop before it runs out, as SQLite needs room even to delete."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from takuroku_events.store.errors import NEARLY_FULL, StoreUnavailable

_MIB = 2**20
_RESERVE = 64 * _MIB
_SPARE = 2 * _MIB
_PLENTY = 256 * _MIB
_TRUST_SECONDS = 0.1
"""With plenty of room, commits skip the check of free space for this long."""


class Disk:
    def __init__(self, database: Path) -> None:
        self._folder = database.parent
        self._journal = database.with_name(f"{database.name}-wal")
        self._spare = database.with_name(f"{database.name}-spare")
        total = shutil.disk_usage(self._folder).total
        self._reserve, self._spare_bytes = min(_RESERVE, total // 8), min(_SPARE, total // 16)
        self._plenty_until = 0.0

    def free(self) -> int:
        return shutil.disk_usage(self._folder).free

    def has_room_for(self, size: int) -> bool:
        return self.free() > 1.1 * size

    def is_exhausted(self) -> bool:
        """Whether there may be no room even for the journal of a small transaction."""
        return self.free() < self._spare_bytes // 2

    def require_room(self, empty_journal: Callable[[], None], reusable_bytes: Callable[[], int]) -> None:
        """Refuse a write that would use the reserve. Free pages inside the database's file count as room."""
        if monotonic() < self._plenty_until:
            return
        if (free := self.free()) > _PLENTY:
            self._plenty_until = monotonic() + _TRUST_SECONDS
            return
        # Emptying the journal grows the main file first, so keep it smaller than what the spare file can free.
        if _size(self._journal) > (0 if free < self._reserve else self._spare_bytes // 4):
            empty_journal()
            free = self.free()
        if free < self._reserve and (self.is_exhausted() or free + reusable_bytes() < self._reserve):
            raise StoreUnavailable(NEARLY_FULL)

    def keep_spare(self) -> None:
        """Hold some space in a file of our own, in case another program fills the disk to the last byte."""
        if _size(self._spare) < self._spare_bytes and self.free() >= 2 * self._spare_bytes:
            with suppress(OSError):
                self._spare.touch(0o600)
                self._spare.write_bytes(bytes(self._spare_bytes))

    def use_spare(self) -> bool:
        """If space is short, delete the spare file and return True."""
        if is_short := self.free() < self._reserve:
            self._spare.unlink(missing_ok=True)
        return is_short


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
