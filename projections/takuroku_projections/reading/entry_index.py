"""The entries read so far, kept on disk, because a later command may cite any of them. Pictures are kept with them."""

import sqlite3
from array import array
from collections.abc import Iterator
from tempfile import TemporaryFile

from msgspec import Struct, msgpack

from takuroku_events.log.entry import Entry

_PAGE = 64


class _Page(Struct, array_like=True):
    entries: list[Entry] = []
    threads: list[int | None] = []


_encode_page, _decode_page = msgpack.Encoder().encode, msgpack.Decoder(_Page).decode


class EntryIndex:
    """Entries are found by the order in which they were added, which in a valid log is their `seq`.

    They are written a page at a time to a plain file, which is several times as quick as a database row each. SQLite
    records only the threads that continue past the page where they began, which are few.
    """

    def __init__(self) -> None:
        # Both files are private, and the system deletes them even if this process is killed.
        self._pages = TemporaryFile(buffering=2**18)  # noqa: SIM115 - closed by `close`
        self._page_starts = array("Q", [0])
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript("""
            PRAGMA page_size = 32768;
            PRAGMA journal_mode = OFF;
            CREATE TABLE sequels (thread INTEGER, page INTEGER, PRIMARY KEY (thread, page)) WITHOUT ROWID;
            CREATE TABLE pictures (picture TEXT PRIMARY KEY, content BLOB);
        """)
        self._count = 0
        self._last = _Page()
        self._read = (-1, _Page())

    def close(self) -> None:
        self._database.close()
        self._pages.close()

    def extend(self, entries: list[Entry], threads: list[int | None]) -> None:
        """`threads[i]` is the thread that `entries[i]` names, if any."""
        self._count += len(entries)
        possible = [thread if thread and 0 < thread < self._count else None for thread in threads]
        entries, threads = self._last.entries + entries, self._last.threads + possible
        whole = len(entries) - len(entries) % _PAGE
        self._write([_Page(entries[at : at + _PAGE], threads[at : at + _PAGE]) for at in range(0, whole, _PAGE)])
        self._last = _Page(entries[whole:], threads[whole:])

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        return map(self._entry, range(max(after, 0) + 1, min(until, self._count) + 1))

    def thread(self, seq: int) -> list[Entry]:
        """The entry at `seq`, then every later entry that names it as its thread."""
        if not 0 < seq <= self._count:
            return []
        found = [self._entry(seq)]
        sequels = self._database.execute("SELECT page FROM sequels WHERE thread = ?", (seq,))
        for number in sorted({(seq - 1) // _PAGE, *(page for (page,) in sequels), self._count // _PAGE}):
            page = self._page(number)
            placed = enumerate(zip(page.entries, page.threads, strict=True), number * _PAGE + 1)
            found += [entry for place, (entry, thread) in placed if thread == seq and place > seq]
        return found

    def add_picture(self, picture: str, content: bytes) -> None:
        try:
            self._database.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?)", (picture, content))
        except sqlite3.OperationalError as problem:
            raise OSError(f"The temporary folder cannot hold the log's pictures: {problem}") from None

    def has_picture(self, picture: str) -> bool:
        return self._database.execute("SELECT 1 FROM pictures WHERE picture = ?", (picture,)).fetchone() is not None

    def picture(self, picture: str) -> bytes | None:
        found = self._database.execute("SELECT content FROM pictures WHERE picture = ?", (picture,)).fetchone()
        return bytes(found[0]) if found else None

    def _entry(self, place: int) -> Entry:
        number, offset = divmod(place - 1, _PAGE)
        return self._page(number).entries[offset]

    def _page(self, number: int) -> _Page:
        if number == self._count // _PAGE:
            return self._last
        if number != self._read[0]:
            start = self._pages.seek(self._page_starts[number])
            self._read = number, _decode_page(self._pages.read(self._page_starts[number + 1] - start))
        return self._read[1]

    def _write(self, pages: list[_Page]) -> None:
        sequels = []
        try:
            self._pages.seek(self._page_starts[-1])
            for number, page in enumerate(pages, len(self._page_starts) - 1):
                self._page_starts.append(self._page_starts[-1] + self._pages.write(_encode_page(page)))
                sequels += [(thread, number) for thread in set(page.threads) if thread and thread <= number * _PAGE]
            self._pages.flush()
            self._database.executemany("INSERT INTO sequels VALUES (?, ?)", sequels)
        except (OSError, sqlite3.OperationalError) as problem:
            raise OSError(f"The temporary folder cannot hold the log's index: {problem}") from None
