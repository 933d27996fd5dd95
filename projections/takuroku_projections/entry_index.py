"""The entries read so far, kept on disk, because a later command may cite any of them."""

import sqlite3
from collections.abc import Iterator

from msgspec import msgpack

from takuroku_events.entry import Entry

_BATCH = 1000
_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(Entry).decode


class EntryIndex:
    """Entries are found by their place in the order added, which in a sound log is their `seq`."""

    def __init__(self) -> None:
        # An empty name gives a private file that the system deletes, even if this process is killed.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE entries (place INTEGER PRIMARY KEY, thread INTEGER, entry BLOB);
            CREATE INDEX threads ON entries (thread) WHERE thread IS NOT NULL;
        """)
        self._waiting: list[tuple[int, int | None, bytes]] = []
        self._count = 0

    def close(self) -> None:
        self._database.close()

    def add(self, entry: Entry, thread: int | None) -> None:
        self._count += 1
        self._waiting.append((self._count, thread if thread and 0 < thread < self._count else None, _encode(entry)))
        if len(self._waiting) == _BATCH:
            self._write()

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        until = min(until, self._count)
        for start in range(max(after, 0), until, _BATCH):
            yield from self._select("place > ? AND place <= ?", start, min(start + _BATCH, until))

    def thread(self, seq: int) -> list[Entry]:
        """The entry at `seq`, then every entry that names it as its thread."""
        return self._select("place = ? OR thread = ?", seq, seq) if 0 < seq <= self._count else []

    def _select(self, condition: str, *values: int) -> list[Entry]:
        self._write()
        rows = self._database.execute(f"SELECT entry FROM entries WHERE {condition} ORDER BY place", values)
        return [_decode(entry) for (entry,) in rows]

    def _write(self) -> None:
        if self._waiting:
            try:
                self._database.executemany("INSERT INTO entries VALUES (?, ?, ?)", self._waiting)
            except sqlite3.OperationalError as problem:
                raise OSError(f"The temporary folder cannot hold the log's index: {problem}") from None
            self._waiting.clear()
