"""The embedded store: one file, one writer connection, and readers that never wait for it."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from threading import RLock
from typing import Any

from msgspec import json
from sqlalchemy import URL, ColumnElement, Connection, Engine, LargeBinary, Table, create_engine

from takuroku_events.store.backend import STORED_COLUMNS, Claim, Row, decode_acks, decode_claims

_BUSY_SECONDS = 10
_SCRUB_WAIT_MS = 100
_MOST_ROWS = 128
# The driver gives up the GIL for every row that it steps over, and a busy event loop is slow to hand it back.
# So the hot path sends many rows in one statement, and gets many answers in one row.
_CLAIM = """
    SELECT json_group_object(id, json_array(
        coalesce((SELECT seq || ':' || hash FROM entries WHERE table_id = id ORDER BY seq DESC LIMIT 1), ''),
        home = ?, imported_key IS NOT NULL))
    FROM tables WHERE id IN (SELECT value FROM json_each(?))
"""
_ACKS = """
    SELECT json_group_array(json_array(table_id, command, seq)) FROM json_each(?) CROSS JOIN entries
    WHERE table_id = json_extract(value, '$[0]') AND command = json_extract(value, '$[1]')
"""
_TAILS = f"""
    SELECT key, {STORED_COLUMNS} FROM json_each(?) CROSS JOIN entries
    WHERE table_id = json_extract(value, '$[0]') AND seq IN (
        SELECT seq FROM entries WHERE table_id = json_extract(value, '$[0]') AND seq >= json_extract(value, '$[1]')
        ORDER BY seq LIMIT ?)
    ORDER BY seq
"""


class SQLite:
    def __init__(self, path: Path) -> None:
        # SQLite gives the journal the permissions of the main file.
        if not path.exists():
            path.touch(0o600)
        self._path = path.resolve()
        self._home = _identity(self._path)
        self._lock = RLock()
        self._scrub_due = True  # The last run may have died between an erasure and its scrub.
        self._writer = self._engine(self._connect_writer, pool_size=1, max_overflow=0)
        self.readers = self._engine(self._connect_reader, pool_size=4, max_overflow=28)

    def _engine(self, creator: object, **pool: int) -> Engine:
        url = URL.create("sqlite", database=str(self._path))
        return create_engine(url, creator=creator, hide_parameters=True, **pool)

    def _connect(self, *pragmas: str) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?mode=rw"
        connection = sqlite3.connect(
            uri, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            for pragma in pragmas:
                connection.execute(f"PRAGMA {pragma}").fetchall()
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _connect_writer(self) -> sqlite3.Connection:
        return self._connect(
            "journal_mode = WAL",
            "synchronous = FULL",
            "fullfsync = ON",
            "secure_delete = ON",
            # Statement journals hold copies of rows, which must not reach a temporary file.
            "temp_store = MEMORY",
            "cache_size = -16384",
            # Many tables touch the same index pages again and again: copy those back less often.
            "wal_autocheckpoint = 8000",
        )

    def _connect_reader(self) -> sqlite3.Connection:
        return self._connect("query_only = ON")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._lock, self._writer.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    maintaining = writing

    def home(self, connection: Connection) -> str:
        return self._home

    def claim(self, connection: Connection, tables: Collection[str]) -> dict[str, Claim]:
        wanted = json.encode(list(tables)).decode()
        return decode_claims(connection.exec_driver_sql(_CLAIM, (self._home, wanted)).scalar_one())

    def acks(self, connection: Connection, commands: Sequence[tuple[str, str]]) -> list[tuple[str, str, int]]:
        return decode_acks(connection.exec_driver_sql(_ACKS, (json.encode(commands).decode(),)).scalar_one())

    def tails(self, connection: Connection, starts: Sequence[tuple[str, int]], limit: int) -> Sequence[Sequence[Any]]:
        return connection.exec_driver_sql(_TAILS, (json.encode(starts).decode(), limit)).all()

    def insert(self, connection: Connection, table: Table, rows: Sequence[Row], on_conflict: str = "") -> None:
        done = 0
        while done < len(rows):
            # Powers of two keep the statements few enough to stay prepared.
            count = min(_MOST_ROWS, 1 << (len(rows) - done).bit_length() - 1)
            values = tuple(chain.from_iterable(rows[done : done + count]))
            connection.exec_driver_sql(_insert(table, count, on_conflict), values)
            done += count

    def utf8(self, text: ColumnElement[str]) -> ColumnElement[bytes]:
        return text.cast(LargeBinary)

    def scrub(self, *, erased: bool = False) -> None:
        """`secure_delete` blanks the pages, but their older versions stay in the journal until it is emptied."""
        with self._lock, suppress(sqlite3.Error):
            self._scrub_due |= erased
            if self._scrub_due:
                with closing(self._connect(f"busy_timeout = {_SCRUB_WAIT_MS}", "fullfsync = ON")) as connection:
                    self._scrub_due = bool(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])

    def compact(self) -> None:
        """Deleting rows shifts their neighbours, and can leave stale copies that no later erasure would reach."""
        # Without room for a second copy this fails harmlessly, and the deletion stands.
        with self._lock, suppress(sqlite3.Error), closing(self._connect("fullfsync = ON")) as connection:
            connection.execute("VACUUM")
        self.scrub(erased=True)

    def faults(self) -> list[str]:
        with self.readers.connect() as connection:
            found = connection.exec_driver_sql("PRAGMA integrity_check(10)").scalars()
            return [line for line in found if line != "ok"]

    def close(self) -> None:
        self.readers.dispose()
        self.scrub()
        self._writer.dispose()


def _identity(path: Path) -> str:
    """A copy may be given the old file's inode number, but no copy can keep the change time of a marker beside it."""
    marker = path.with_name(f"{path.name}-home")
    with suppress(FileExistsError):
        marker.touch(0o600, exist_ok=False)
    return f"{path.stat().st_ino} {marker.stat().st_ctime_ns}"


@cache
def _insert(table: Table, count: int, on_conflict: str) -> str:
    row = f"({', '.join('?' * len(table.columns))})"
    return (
        f"INSERT INTO {table.name} ({', '.join(table.columns.keys())}) VALUES {', '.join([row] * count)} {on_conflict}"
    )
