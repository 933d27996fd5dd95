"""Every question that the store answers. Each is one short statement, so no reader holds up the writer."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import starmap
from typing import Any

from sqlalchemy import Executable, bindparam, func, select, union_all

from takuroku_events.audience import Stored
from takuroku_events.entry import MAX_SEQ, Link
from takuroku_events.store.backend import Backend
from takuroku_events.store.records import Answer, Credential, OpenLock, Snapshot, TableRecord, fingerprint
from takuroku_events.store.rows import command_key, stored_from, table_from
from takuroku_events.store.schema import STORED, answers, credentials, entries, locks, seeds, snapshots, tables
from takuroku_events.store.trips import Trips

PAGE = 1000
_FEW_ROWS = 100
_MOST_PARAMETERS = 10_000

_OF_TABLE = entries.c.table_id == bindparam("table")
_STORED = select(*STORED).where(_OF_TABLE)
_RANGE = (
    _STORED.where(entries.c.seq > bindparam("after"), entries.c.seq <= bindparam("until"))
    .order_by(entries.c.seq)
    .limit(bindparam("limit"))
)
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
        self.reads, self.writes = Trips(), Trips()
        links = entries.c.seq, entries.c.audience, entries.c.prev, entries.c.hash, backend.utf8(entries.c.body)
        self._links = _RANGE.with_only_columns(*links)

    def _rows(self, query: Executable, **values: object) -> Sequence[Sequence[Any]]:
        with self.reads.one(), self._backend.readers.connect() as connection:
            return connection.execute(query, values).all()

    def ping(self) -> None:
        self._rows(select(tables.c.id).limit(1))

    def table(self, table: str) -> TableRecord | None:
        """The one read that may be given any text as an id."""
        rows = self._rows(select(tables).where(tables.c.id == table)) if table.isprintable() else ()
        return table_from(rows[0]) if rows else None

    def tables(self) -> list[TableRecord]:
        return [table_from(row) for row in self._rows(select(tables).order_by(tables.c.id))]

    def heads(self, ids: Collection[str]) -> dict[str, int]:
        """The latest `seq` of each of these tables that still exists."""
        wanted = list(ids)
        parts = (wanted[start : start + _MOST_PARAMETERS] for start in range(0, len(wanted), _MOST_PARAMETERS))
        return {table: seq for part in parts for table, seq in self._rows(_HEADS, tables=part)}

    def read(self, table: str, after: int = 0, until: int | None = None, limit: int = PAGE) -> list[Stored]:
        until = MAX_SEQ if until is None else _in_range(until)
        return stored_from(self._rows(_RANGE, table=table, after=_in_range(after), until=until, limit=_in_range(limit)))

    def tails(self, starts: Sequence[tuple[str, int]], limit: int) -> list[list[Stored]]:
        """For each of these tables and entries: that entry and those after it, `limit` at most."""
        with self.reads.one(), self._backend.readers.connect() as connection:
            rows = self._backend.tails(connection, starts, limit)
        tails: list[list[Stored]] = [[] for _ in starts]
        for row, stored in zip(rows, stored_from([row[1:] for row in rows]), strict=True):
            tails[row[0]].append(stored)
        return tails

    def scan(self, table: str, after: int = 0, until: int | None = None) -> Iterator[Stored]:
        """Any number of entries, a page at a time. No connection is held between pages."""
        while page := self.read(table, after, until):
            yield from page
            if len(page) < PAGE:
                return
            after = page[-1].entry.seq

    def links(self, table: str, after: int = 0, until: int | None = None) -> Iterator[Link]:
        """Like `scan`, for a fold. They name no readers, so they are never sent to anyone."""
        after, until = _in_range(after), MAX_SEQ if until is None else _in_range(until)
        while True:
            page: list[Link] = []
            with self.reads.one(), self._backend.readers.connect() as connection:
                found = connection.execute(self._links, {"table": table, "after": after, "until": until, "limit": PAGE})
                # A few rows at a time are freed before they can set off the garbage collector.
                for rows in found.partitions(_FEW_ROWS):
                    page += starmap(Link, rows)
            yield from page
            if len(page) < PAGE:
                return
            after = page[-1].seq

    def thread(self, table: str, seq: int) -> list[Stored]:
        """The entry at `seq`, then every entry that names it as its thread."""
        return stored_from(self._rows(_THREAD, table=table, seq=_in_range(seq)))

    def threads_past(self, table: str, seq: int, after: int, until: int) -> set[int]:
        """Of the threads that begin in this range, those that go on after `seq`."""
        bounds = {"seq": _in_range(seq), "after": _in_range(after), "until": _in_range(until)}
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
        """For each of these tables and locks: each witness's first answer, by seat id."""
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

    def restored_tables(self) -> list[str]:
        """Tables whose seeds were made in another database. They take no entry but an append that `renews`."""
        with self.reads.one(), self._backend.readers.connect() as connection:
            restored = (tables.c.home != self._backend.home(connection)) & tables.c.imported_key.is_(None)
            return list(connection.execute(select(tables.c.id).where(restored)).scalars())


def _in_range(seq: int) -> int:
    """A client may ask for any number, and neither database takes one past 64 bits."""
    return max(0, min(seq, MAX_SEQ))
