"""Opening a store, and every way of changing it."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Self, get_args

from msgspec.structs import astuple
from sqlalchemy import Connection, Table, delete, select, update
from sqlalchemy.exc import IntegrityError

from takuroku_events.log.audience import Stored
from takuroku_events.log.pictures import PictureUse, Size
from takuroku_events.refusal import Refusal
from takuroku_events.store import schema
from takuroku_events.store.backend import Backend, Row
from takuroku_events.store.batch import Batch
from takuroku_events.store.errors import StoreDamaged, StoreUnavailable, refusing
from takuroku_events.store.pictures import file_rows
from takuroku_events.store.postgres import Postgres
from takuroku_events.store.reads import PAGE
from takuroku_events.store.records import Append, Credential, PictureFiles, Result, TableRecord, fingerprint
from takuroku_events.store.rows import OPENER, entry_row, opener_facts, table_row
from takuroku_events.store.seat_access import SeatAccess
from takuroku_events.store.sqlite import SQLite
from takuroku_events.store.urls import parse_url
from takuroku_events.text import Text

_KEY = select(schema.facts.c.value).where(schema.facts.c.name == "key")
_GENERATION = select(schema.facts.c.value).where(schema.facts.c.name == "generation")
_REPLACE_FACT = "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
_WRONG_SECRET = Text(
    "このデータベースの卓は、別のシークレットで署名されています。TAKUROKU_SECRET を、これまでと同じ値にしてください。",
    "This store's tables are signed with another secret. Set TAKUROKU_SECRET to the one that it has always had.",
)
_EXISTS = Text("卓 {table} は、すでにこのサーバーにあります。", "The table {table} is already in this store.")


class Store(SeatAccess):
    """Safe to call from any thread. Any method may raise `StoreUnavailable` or `StoreDamaged`."""

    def commit(self, appends: Sequence[Append]) -> list[Result]:
        """Write these appends, of any tables, in one durable transaction, and return their results in order."""
        with self.writes.timed():
            try:
                results = self._commit(appends, careful=False)
            except (IntegrityError, sqlite3.IntegrityError):
                results = self._commit(appends, careful=True)
        if any(append.deletes for append in appends):
            self._backend.scrub(erased=True)
        return results

    def _commit(self, appends: Sequence[Append], *, careful: bool) -> list[Result]:
        with self._backend.writing() as connection:
            return Batch(self._backend, connection, appends, careful=careful).write()

    def tidy(self) -> None:
        """Finish what a long read, a full disk or a crash held up. A `Committer` calls this by itself."""
        with refusing():
            self._backend.tidy()

    def try_writing(self, thorough: bool = False) -> None:
        # Before the trial, which would take the few blocks that this needs. It is not timed, as it is no stall.
        with refusing():
            self._backend.make_room()
        with self.writes.timed():
            self._backend.try_writing(thorough)

    def claim_key(self, key: str, *, secret_elsewhere: bool = False) -> None:
        """Bind a new store to the server's public key, and refuse any other from then on.

        `secret_elsewhere` records that the store's folder is not meant to hold the secret, so that nobody misses it.
        """
        # A server must start on a disk that is nearly full, so that people can read and its host can remove a table.
        with refusing(), self._backend.writing(needs_room=False) as connection:
            self._backend.insert(connection, schema.facts, [("key", key)], "ON CONFLICT DO NOTHING")
            if connection.execute(_KEY).scalar_one() != key:
                raise Refusal("wrong_secret", _WRONG_SECRET)
            self._set_fact(connection, schema.SECRET_ELSEWHERE, "yes" if secret_elsewhere else "")

    def key(self) -> str | None:
        rows = self._rows(_KEY)
        return rows[0][0] if rows else None

    def _set_fact(self, connection: Connection, name: str, value: str) -> None:
        newest = f"{_REPLACE_FACT} WHERE facts.value != excluded.value"
        self._backend.insert(connection, schema.facts, [(name, value)], newest)

    def remove_table(self, table: str) -> bool:
        """Remove a table and all that belongs to it. False if there was none."""
        with refusing(), self._backend.removing() as connection:
            removed = self._backend.delete_table(connection, table)
            connection.execute(delete(schema.facts).where(schema.facts.c.name == OPENER + table))
            # For the embedded store's backups. On PostgreSQL a new row could keep a full disk from being cured.
            if removed and isinstance(self._backend, SQLite):
                self._set_fact(connection, schema.REMOVED + fingerprint(table), secrets.token_hex(8))
        if removed:
            # The deletion stands if compaction fails, and `tidy` finishes it later.
            with suppress(StoreUnavailable), refusing():
                self._backend.compact()
        return removed

    def drop_snapshots(self, table: str, after: int = 0, until: int | None = None) -> None:
        seq = schema.snapshots.c.seq
        dropping = delete(schema.snapshots).where(schema.snapshots.c.table_id == table, seq > after)
        with refusing(), self._backend.writing() as connection:
            connection.execute(dropping if until is None else dropping.where(seq <= until))

    def generation(self) -> int:
        """The generation of the seeds, which rises with each `disown_seeds`."""
        rows = self._rows(_GENERATION)
        return int(rows[0][0]) if rows else 0

    def disown_seeds(self, generation: int | None = None) -> bool:
        """Mark every table as restored, so that its seeds must be renewed, and begin a new generation.

        Given a `generation`, begin the one after that. If the store is already past it, do nothing and return False.
        """
        with refusing(), self._backend.maintaining() as connection:
            current = int(connection.execute(_GENERATION).scalar() or 0)
            if generation is not None and generation < current:
                return False
            self._set_fact(connection, "generation", str(max(current, generation or 0) + 1))
            connection.execute(update(schema.tables).values(home=""))
        return True

    def reach_generation(self, generation: int) -> None:
        """Raise the generation to another store's, without marking any table as restored."""
        with refusing(), self._backend.maintaining() as connection:
            if generation > int(connection.execute(_GENERATION).scalar() or 0):
                self._set_fact(connection, "generation", str(generation))

    def has_foreign_seeds(self) -> bool:
        """Whether any table's seeds were made in another database, and have not been disowned yet."""
        tables = schema.tables.c
        with self.reads.timed(), self._backend.readers.connect() as connection:
            foreign = tables.home.not_in(["", self._backend.home(connection)]) & tables.imported_key.is_(None)
            return connection.execute(select(tables.id).where(foreign).limit(1)).first() is not None

    def faults(self) -> list[Text]:
        try:
            with refusing():
                return [Text.of(" ".join(fault.split())) for fault in self._backend.faults()]
        except StoreDamaged as damage:
            return [damage.text]

    def adopt(
        self,
        record: TableRecord,
        entries: Iterable[Stored],
        credentials: Sequence[Credential],
        pictures: Iterable[PictureFiles] = (),
        uses: Iterable[PictureUse] = (),
    ) -> None:
        """Add a whole table, such as an imported archive. If `entries` raises, nothing of it stays."""
        parts: dict[Table, Iterator[Row]] = {
            schema.entries: (entry_row(record.id, stored) for stored in entries),
            schema.credentials: map(astuple, credentials),
            schema.pictures: (row for picture in pictures for row in file_rows(record.id, picture)),
            schema.picture_uses: ((record.id, *astuple(use)) for use in uses),
        }
        self._add_table(record, parts)

    def copy_table(self, source: "Store", record: TableRecord) -> None:
        """Copy a table unchanged, with its tokens, seeds, pictures and command ids. Nobody may be playing at it."""
        left_out = (schema.snapshots, schema.seat_requests, schema.pictures)
        parts = [part for part in schema.PARTS if part not in left_out]
        restored = record.id in source.restored_tables()
        rows = {part: source._dump(part, record.id) for part in parts}
        rows[schema.pictures] = source._dump_pictures(record.id)
        self._add_table(record, rows, restored=restored, facts=[(schema.COPIED + fingerprint(record.id), "")])

    def has_copied(self, table: str) -> bool:
        """Whether `copy_table` ever copied this table here."""
        name = schema.facts.c.name
        return bool(self._rows(select(name).where(name == schema.COPIED + fingerprint(table))))

    def _dump(self, part: Table, table: str) -> Iterator[Row]:
        with refusing(), self._backend.readers.connect() as connection:
            yield from map(tuple, connection.execute(select(part).where(part.c.table_id == table)))

    def _dump_pictures(self, table: str) -> Iterator[Row]:
        """One at a time, since PostgreSQL would send all the rows of a query at once."""
        for picture in self.pictures(table):
            for size in get_args(Size):
                if (content := self.picture(table, picture, size)) is not None:
                    yield table, picture, size, content

    def _add_table(
        self,
        record: TableRecord,
        parts: dict[Table, Iterator[Row]],
        *,
        restored: bool = False,
        facts: Sequence[Row] = (),
    ) -> None:
        """Short transactions let play go on meanwhile. The table's own row comes last, so it appears whole."""
        if self.table(record.id) is not None:
            raise Refusal("table_exists", _EXISTS.fill(table=record.id))
        self._clear_unfinished(record.id)
        try:
            with refusing():
                for part, rows in parts.items():
                    while page := list(islice(rows, len(get_args(Size)) if part is schema.pictures else PAGE)):
                        with self._backend.writing() as connection:
                            self._backend.insert(connection, part, page)
                with self._backend.writing() as connection:
                    home = "" if restored else self._backend.home(connection)
                    self._backend.insert(connection, schema.tables, [table_row(record, home)])
                    self._backend.insert(connection, schema.facts, [*opener_facts(record), *facts], _REPLACE_FACT)
        except BaseException:
            self._clear_unfinished(record.id)
            raise

    def _clear_unfinished(self, table: str) -> None:
        with refusing():
            with self._backend.removing() as connection:
                stands = connection.execute(select(schema.tables.c.id).where(schema.tables.c.id == table)).first()
                cleared = not stands and self._backend.delete_leftovers(connection, table)
            if cleared:
                self._backend.compact()

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_store(place: Path | str, *, create: bool = True) -> Store:
    """Open a SQLite file or a `postgresql://` URL, and upgrade its schema if need be.

    With `create`, a new store is made where there is none, but never in place of a SQLite file that has gone missing.
    """
    found = place if isinstance(place, Path) else parse_url(place)
    backend: Backend = SQLite(found, create=create) if isinstance(found, Path) else Postgres(found, create=create)
    try:
        with refusing():
            backend.open()
    except BaseException:
        backend.close()
        raise
    backend.scrub()
    return Store(backend)
