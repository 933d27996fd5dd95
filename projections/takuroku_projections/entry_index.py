"""The entries read so far, kept on disk, because a later command may cite any of them."""

import sqlite3
from array import array
from collections.abc import Iterator
from tempfile import TemporaryFile

from msgspec import msgpack

from takuroku_events.entry import Entry

_PAGE = 64
_decode_page = msgpack.Decoder(list[Entry]).decode


class EntryIndex:
    """Entries are found by their place in the order added, which in a sound log is their `seq`.

    They are written a page at a time to a plain file, which is several times as quick as a row each.
    """

    def __init__(self) -> None:
        # Both files are private, and the system deletes them even if this process is killed.
        self._pages = TemporaryFile()  # noqa: SIM115 - closed by `close`
        self._page_starts = array("Q", [0])
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript("""
            PRAGMA page_size = 32768;
            PRAGMA journal_mode = OFF;
            CREATE TABLE threads (thread INTEGER, place INTEGER, PRIMARY KEY (thread, place)) WITHOUT ROWID;
        """)
        self._count = 0
        self._last_page: list[Entry] = []
        self._last_threads: list[tuple[int, int]] = []
        self._read: tuple[int, list[Entry]] = (-1, [])

    def close(self) -> None:
        self._database.close()
        self._pages.close()

    def add(self, entry: Entry, thread: int | None) -> None:
        self._count += 1
        self._last_page.append(entry)
        if thread and 0 < thread < self._count:
            self._last_threads.append((thread, self._count))
        if len(self._last_page) == _PAGE:
            self._write_page()

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        return map(self._entry, range(max(after, 0) + 1, min(until, self._count) + 1))

    def thread(self, seq: int) -> list[Entry]:
        """The entry at `seq`, then every entry that names it as its thread."""
        if not 0 < seq <= self._count:
            return []
        written = self._database.execute("SELECT * FROM threads WHERE thread = ? ORDER BY place", (seq,))
        places = (place for thread, place in (*written, *self._last_threads) if thread == seq)
        return [self._entry(place) for place in (seq, *places)]

    def _entry(self, place: int) -> Entry:
        number, offset = divmod(place - 1, _PAGE)
        if number == self._count // _PAGE:
            return self._last_page[offset]
        if number != self._read[0]:
            start = self._pages.seek(self._page_starts[number])
            self._read = number, _decode_page(self._pages.read(self._page_starts[number + 1] - start))
        return self._read[1][offset]

    def _write_page(self) -> None:
        try:
            start = self._pages.seek(self._page_starts[-1])
            self._page_starts.append(start + self._pages.write(msgpack.encode(self._last_page)))
            self._database.executemany("INSERT INTO threads VALUES (?, ?)", self._last_threads)
        except (OSError, sqlite3.OperationalError) as problem:
            raise OSError(f"The temporary folder cannot hold the log's index: {problem}") from None
        self._last_page, self._last_threads = [], []
