"""Every read of the store. Each is one short statement, so no reader blocks the writer."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, starmap
from typing import Any

from sqlalchemy import Executable, Select, bindparam, func, literal_column, null, select, union_all

from takuroku_events.log.audience import Reader, Stored, may_read
from takuroku_events.log.entry import ENVELOPE_CHARACTERS, MAX_SEQ, ChainLink
from takuroku_events.log.pictures import PictureUse, Size
from takuroku_events.store import pictures
from takuroku_events.store.backend import Backend
from takuroku_events.store.call_timer import CallTimer
from takuroku_events.store.records import Answer, Credential, OpenLock, Snapshot, TableRecord, fingerprint
from takuroku_events.store.rows import OPENER, command_key, stored_from, table_from
from takuroku_events.store.schema import STORED, answers, credentials, entries, facts, locks, seeds, snapshots, tables
from takuroku_events.store.sizes import (
    MAX_THREAD_BYTES,
    READ_BYTES,
    ByteLength,
    cut_by_bytes,
    fetch_within,
    require_readable,
)
from takuroku_events.store.tabs import TAB_OF_BODY

PAGE = 1000
_LINKS_PER_PAGE = 5000
"""A fold does so little with each entry that the cost of each query shows."""
_MOST_PARAMETERS = 10_000

_OF_TABLE = entries.c.table_id == bindparam("table")
_STORED = select(*STORED).where(_OF_TABLE)
_IN_RANGE = _OF_TABLE & (entries.c.seq > bindparam("after")) & (entries.c.seq <= bindparam("until"))
_RANGE = select(*STORED).where(_IN_RANGE).order_by(entries.c.seq).limit(bindparam("limit"))
# The page is small, so that even the largest entries fit in memory.
_LATEST = select(*STORED).where(_IN_RANGE).order_by(entries.c.seq.desc()).limit(25)
_BODY_BYTES = func.coalesce(ByteLength(entries.c.body), 0)
_SIZE = select(func.coalesce(func.sum(_BODY_BYTES + ENVELOPE_CHARACTERS), 0))
_RANGE_SIZE = _SIZE.where(_IN_RANGE)
_THREAD_SIZE = _SIZE.where(_OF_TABLE, entries.c.thread == bindparam("seq"))
_BODY_SIZES = (
    select(*[null() if column is entries.c.body else column for column in STORED], _BODY_BYTES)
    .where(_IN_RANGE)
    .order_by(entries.c.seq)
)
_TABLES = select(tables, select(facts.c.value).where(facts.c.name == OPENER + tables.c.id).scalar_subquery())
_THREAD = union_all(
    _STORED.where(entries.c.seq == bindparam("seq")),
    _STORED.where(entries.c.thread == bindparam("seq"), entries.c.seq != bindparam("seq")),
).order_by("seq")
_THREADS_PAST = (
    select(entries.c.thread)
    .where(_OF_TABLE, entries.c.thread > bindparam("after"), entries.c.thread <= bindparam("until"))
    .group_by(entries.c.thread)
    .having(func.max(entries.c.seq) > bindparam("seq"))
)
_HEAD = select(func.coalesce(func.max(entries.c.seq), 0)).where(entries.c.table_id == tables.c.id).scalar_subquery()
_HEADS = select(tables.c.id, _HEAD).where(tables.c.id.in_(bindparam("tables")))
_ACKED = select(entries.c.seq).where(_OF_TABLE, entries.c.command == bindparam("command"))
_ANSWERS = select(answers).where(answers.c.table_id.in_(bindparam("tables")))
_CREDENTIAL = select(credentials).where(credentials.c.hash == bindparam("hash"))


class Reads:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.reads, self.writes = CallTimer(), CallTimer()
        dialect = backend.readers.dialect.name
        # SQLite makes rows as they are fetched. PostgreSQL sends them all at once, so its queries must end themselves.
        streams = dialect == "sqlite"
        self._range: Select[Any] = _RANGE if streams else cut_by_bytes(_RANGE)
        self._thread: Executable = _THREAD if streams else cut_by_bytes(_THREAD)
        self._latest_in_tab = _LATEST.where(literal_column(TAB_OF_BODY[dialect]) == bindparam("tab"))
        found = self._range.selected_columns
        body = backend.utf8(found.body).label("body")
        self._links = self._range.with_only_columns(found.seq, found.audience, found.prev, found.hash, body)

    def _rows(self, query: Executable, **values: object) -> Sequence[Sequence[Any]]:
        with self.reads.timed(), self._backend.readers.connect() as connection:
            return connection.execute(query, values).all()

    def _entries(self, query: Executable, most: int, **values: object) -> Iterator[Sequence[Sequence[Any]]]:
        """Yield a few rows at a time, up to about `most` bytes. The iterator holds a connection until it ends."""
        with self.reads.timed(), self._backend.readers.connect() as connection:
            yield from fetch_within(connection.execute(query, values | {"bytes": most}), most)

    def ping(self) -> None:
        self._rows(select(tables.c.id).limit(1))

    def table(self, table: str) -> TableRecord | None:
        """Unlike the other reads, this accepts any text as an id."""
        rows = self._rows(_TABLES.where(tables.c.id == table)) if table.isprintable() else ()
        return table_from(rows[0]) if rows else None

    def tables(self) -> list[TableRecord]:
        return [table_from(row) for row in self._rows(_TABLES.order_by(tables.c.id))]

    def opened_by(self, opener: str) -> list[str]:
        rows = self._rows(select(facts.c.name).where(facts.c.name.startswith(OPENER), facts.c.value == opener))
        return [name.removeprefix(OPENER) for (name,) in rows]

    def heads(self, ids: Collection[str]) -> dict[str, int]:
        """The latest `seq` of each of these tables that still exists."""
        wanted = list(ids)
        parts = (wanted[start : start + _MOST_PARAMETERS] for start in range(0, len(wanted), _MOST_PARAMETERS))
        return {table: seq for part in parts for table, seq in self._rows(_HEADS, tables=part)}

    def head(self, table: str) -> int:
        return self.heads([table]).get(table, 0)

    def read(self, table: str, after: int = 0, until: int | None = None, limit: int = PAGE) -> list[Stored]:
        """Large entries cut the page short of `limit`, so only an empty page means that there are no more."""
        found = self._entries(self._range, READ_BYTES, table=table, limit=_in_range(limit), **_bounds(after, until))
        return stored_from([row for rows in found for row in rows])

    def tails(self, starts: Sequence[tuple[str, int]], limit: int, most_bytes: int = READ_BYTES) -> list[list[Stored]]:
        """For each (table, seq): that entry without its body, and the entries after it, `limit` at most.

        A tail also ends once the bodies after its first have reached `most_bytes`.
        """
        with self.reads.timed(), self._backend.readers.connect() as connection:
            rows = self._backend.tails(connection, starts, limit, most_bytes)
        tails: list[list[Stored]] = [[] for _ in starts]
        for row, stored in zip(rows, stored_from([row[1:] for row in rows]), strict=True):
            tails[row[0]].append(stored)
        return tails

    def scan(self, table: str, after: int = 0, until: int | None = None) -> Iterator[Stored]:
        """Any number of entries, a page at a time. No connection is held between pages."""
        while (until is None or after < until) and (page := self.read(table, after, until)):
            yield from page
            after = page[-1].entry.seq

    def latest(self, table: str, after: int, until: int, tab: str | None = None) -> Iterator[Stored]:
        """Like `scan`, newest first. With `tab`, only the entries whose body names it."""
        query = _LATEST if tab is None else self._latest_in_tab
        while page := stored_from(self._rows(query, table=table, tab=tab, **_bounds(after, until))):
            yield from page
            until = page[-1].entry.seq - 1

    def links(self, table: str, after: int = 0, until: int | None = None) -> Iterator[ChainLink]:
        """Like `scan`, for a fold. Links do not name their readers, so they must never be sent to a client."""
        return chain.from_iterable(self._link_pages(table, after, until))

    def _link_pages(self, table: str, after: int, until: int | None) -> Iterator[list[ChainLink]]:
        while until is None or after < until:
            page: list[ChainLink] = []
            bounds = _bounds(after, until)
            for rows in self._entries(self._links, READ_BYTES, table=table, limit=_LINKS_PER_PAGE, **bounds):
                page += starmap(ChainLink, rows)
            if not page:
                return
            yield page
            after = page[-1].seq

    def size(self, table: str, after: int, until: int) -> int:
        """The bytes of these entries, as `Entry.size` counts them."""
        return int(self._rows(_RANGE_SIZE, table=table, **_bounds(after, until))[0][0])

    def thread_size(self, table: str, seq: int) -> int:
        """The bytes of the entries that name `seq` as their thread."""
        return int(self._rows(_THREAD_SIZE, table=table, seq=_in_range(seq))[0][0])

    def readable_sizes(self, table: str, reader: Reader, after: int, until: int) -> dict[int, int]:
        """The bytes of each body in this range that `reader` may read, in order of `seq`."""
        rows = self._rows(_BODY_SIZES, table=table, **_bounds(after, until))
        found = zip(stored_from(rows), rows, strict=True)
        return {stored.entry.seq: row[-1] for stored, row in found if may_read(reader, stored.entry, stored.to)}

    def thread(self, table: str, seq: int) -> list[Stored]:
        """The entry at `seq`, then every entry that names it as its thread. Refuses one too large to hold."""
        found = self._entries(self._thread, MAX_THREAD_BYTES, table=table, seq=_in_range(seq))
        thread = stored_from([row for rows in found for row in rows])
        require_readable(sum(stored.entry.size for stored in thread))
        return thread

    def whole_threads(self, table: str, seqs: Sequence[int]) -> list[Stored]:
        """Every entry of the threads that these entries belong to, in order. Refuses if they are too large."""
        found: dict[int, Stored] = {}
        size = 0
        for seq in seqs:
            thread = self.thread(table, seq)
            if thread and (root := thread[0].thread) and root != seq:
                thread = self.thread(table, root)
            fresh = {stored.entry.seq: stored for stored in thread if stored.entry.seq not in found}
            size += sum(stored.entry.size for stored in fresh.values())
            require_readable(size)
            found |= fresh
        return [found[seq] for seq in sorted(found)]

    def threads_past(self, table: str, seq: int, after: int, until: int) -> set[int]:
        """The threads that begin in this range and continue after `seq`."""
        bounds = _bounds(after, until) | {"seq": _in_range(seq)}
        return {thread for (thread,) in self._rows(_THREADS_PAST, table=table, **bounds)}

    def acked(self, table: str, seat: str, command_id: str) -> int | None:
        """The last entry of this command, if it was committed."""
        rows = self._rows(_ACKED, table=table, command=command_key(seat, command_id))
        return rows[0][0] if rows else None

    def credential(self, token: str) -> Credential | None:
        rows = self._rows(_CREDENTIAL, hash=fingerprint(token))
        return Credential(*rows[0]) if rows else None

    def seeds(self, table: str) -> dict[str, str]:
        rows = self._rows(select(seeds.c.seat, seeds.c.seed).where(seeds.c.table_id == table))
        return {seat: seed for seat, seed in rows if seed is not None}

    def open_lock(self, table: str) -> OpenLock | None:
        rows = self._rows(select(locks.c.seq, locks.c.private).where(locks.c.table_id == table))
        return OpenLock(*rows[0]) if rows else None

    def answers(self, open_locks: Sequence[tuple[str, int]]) -> list[list[Answer]]:
        """For each (table, lock's seq): each witness's first answer, by seat id."""
        found: defaultdict[tuple[str, int], list[Answer]] = defaultdict(list)
        for table, *answer in self._rows(_ANSWERS, tables=[table for table, _ in open_locks]):
            found[table, answer[0]].append(Answer(*answer))
        return [sorted(found[lock], key=lambda answer: answer.seat) for lock in open_locks]

    def locked_tables(self) -> list[str]:
        return [row[0] for row in self._rows(select(locks.c.table_id))]

    def snapshot(self, table: str, version: str, at: int | None = None) -> Snapshot | None:
        """The latest snapshot at or before `at`."""
        columns = snapshots.c
        query = select(columns.seq, columns.version, columns.state).where(
            columns.table_id == table,
            columns.version == version,
            columns.seq <= (MAX_SEQ if at is None else _in_range(at)),
        )
        rows = self._rows(query.order_by(columns.seq.desc()).limit(1))
        return Snapshot(*rows[0]) if rows else None

    def may_see(self, table: str, picture: str, reader: Reader) -> bool:
        """Whether `reader` may read an entry that names the picture. Accepts any text as its hash."""
        rows = self._rows(pictures.NAMING_ENTRIES, table=table, picture=picture) if picture.isprintable() else ()
        return any(may_read(reader, stored.entry, stored.to) for stored in stored_from(rows))

    def picture_for(self, table: str, picture: str, reader: Reader, size: Size) -> bytes | None:
        return self.picture(table, picture, size) if self.may_see(table, picture, reader) else None

    def picture(self, table: str, picture: str, size: Size) -> bytes | None:
        """For upkeep. What is sent to a client comes from `picture_for`."""
        rows = self._rows(pictures.CONTENT, table=table, picture=picture, size=size)
        return rows[0][0] if rows else None

    def pictures(self, table: str) -> set[str]:
        return {picture for (picture,) in self._rows(pictures.KEPT, table=table)}

    def picture_bytes(self, table: str) -> int:
        return int(self._rows(pictures.BYTES, table=table)[0][0])

    def picture_uses(self, table: str) -> set[PictureUse]:
        return set(starmap(PictureUse, self._rows(pictures.USES, table=table)))

    def uploads(self, table: str, seat: str, since: int) -> set[str]:
        """The pictures that this seat has uploaded since then, and not named yet."""
        return {picture for (picture,) in self._rows(pictures.UPLOADED, table=table, seat=seat, since=since)}

    def tables_with_uploads(self, before: int) -> list[str]:
        return [table for (table,) in self._rows(pictures.TABLES_WITH_OLD_UPLOADS, before=before)]

    def restored_tables(self) -> list[str]:
        """Tables whose seeds were made in another database. They accept only an append that `renews`."""
        with self.reads.timed(), self._backend.readers.connect() as connection:
            restored = (tables.c.home != self._backend.home(connection)) & tables.c.imported_key.is_(None)
            return list(connection.execute(select(tables.c.id).where(restored)).scalars())


def _bounds(after: int, until: int | None) -> dict[str, int]:
    return {"after": _in_range(after), "until": MAX_SEQ if until is None else _in_range(until)}


def _in_range(seq: int) -> int:
    """A client may ask for any number, and neither database takes one past 64 bits."""
    return max(0, min(seq, MAX_SEQ))
