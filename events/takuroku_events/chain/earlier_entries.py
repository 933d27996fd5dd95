"""What a checker remembers of earlier entries, since a reveal or an erasure may name any of them."""

import struct
from bisect import bisect_left
from hashlib import sha256
from typing import IO

_RECORD = struct.Struct(">Q32s32s")
NO_NOTICE = bytes(32)


class EarlierEntries:
    """A record for each limited entry goes to `scratch`, which may be a file. Memory holds one bit an entry."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._records = 0
        self._permanent = bytearray()

    def add_limited(self, seq: int, digest: str, binding: bytes) -> None:
        self._scratch.write(_RECORD.pack(seq, sha256(digest.encode()).digest(), binding))
        self._records += 1

    def binding_of(self, seq: int, digest: str) -> bytes | None:
        """The `binding` of the notice after a limited entry. None if no limited entry has this seq and digest."""
        place = bisect_left(range(self._records), seq, key=lambda index: self._record(index)[0])
        record = self._record(place) if place < self._records else None
        self._scratch.seek(self._records * _RECORD.size)
        return record[2] if record and record[:2] == (seq, sha256(digest.encode()).digest()) else None

    def _record(self, index: int) -> tuple[int, bytes, bytes]:
        self._scratch.seek(index * _RECORD.size)
        return _RECORD.unpack(self._scratch.read(_RECORD.size))

    def mark_permanent(self, place: int) -> None:
        """Record that the entry at this position is part of a roll or a promise, so it may never be erased."""
        while len(self._permanent) <= place >> 3:
            self._permanent += bytes(256)
        self._permanent[place >> 3] |= 1 << (place & 7)

    def is_permanent(self, place: int) -> bool:
        return 0 <= place >> 3 < len(self._permanent) and bool(self._permanent[place >> 3] & 1 << (place & 7))
