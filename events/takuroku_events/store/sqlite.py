"""The embedded store: one file, one writer connection, and readers that never wait for it."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec import json
from sqlalchemy import URL, ColumnElement, Connection, Engine, LargeBinary, create_engine

from takuroku_events.refusal import Refusal
from takuroku_events.store import compaction, sqlite_sql
from takuroku_events.store.backend import Backend, Claim, decode_claims, write_and_delete
from takuroku_events.store.disk import Disk
from takuroku_events.store.errors import StoreMissing, refusing
from takuroku_events.store.markers import Markers, count_run
from takuroku_events.store.migrations import migrate
from takuroku_events.store.writer_lock import WriterLock

_BUSY_SECONDS = 10
_SCRUB_WAIT_MS = 100
# For every connection that writes. Only some builds of SQLite, such as Debian's, delete securely by default.
_WRITING = ("fullfsync = ON", "secure_delete = ON")


class SQLite(Backend):
    acks_sql, tails_sql = sqlite_sql.ACKS, sqlite_sql.TAILS

    def __init__(self, path: Path, *, create: bool) -> None:
        self._path = path.resolve()
        self._markers = Markers(self._path)
        self._may_create = create and not self._markers.exist()
        if not (path.exists() and path.stat().st_size):
            if not self._may_create:
                raise StoreMissing(path)
            if not path.exists():
                path.touch(0o600)  # SQLite gives the journal the permissions of the main file.
        self._home = ""
        self._has_written = self._compaction_due = self._gone = False
        self._lock = WriterLock(self._path, _BUSY_SECONDS)
        self._disk = Disk(self._path)
        self._compaction = compaction.Compaction(self._disk, self._compaction_step)
        self._scrub_due = True  # The last run may have died between an erasure and its scrub.
        self._writer = self._engine(self._connect_writer, pool_size=1, max_overflow=0)
        self.readers = self._engine(self._connect_reader, pool_size=4, max_overflow=28)

    def _engine(self, creator: object, **pool: int) -> Engine:
        url = URL.create("sqlite", database=str(self._path))
        return create_engine(url, creator=creator, hide_parameters=True, **pool)

    def _connect(self, *pragmas: str) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?mode=rw"
        connection = sqlite3.connect(
            uri,
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
            cached_statements=sqlite_sql.PREPARED,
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
            *([] if self._path.stat().st_size else [compaction.SHRINKABLE]),
            "journal_mode = WAL",
            "synchronous = FULL",
            *_WRITING,
            # Statement journals hold copies of rows, which must not reach a temporary file.
            "temp_store = MEMORY",
            "cache_size = -16384",
            # Many tables touch the same index pages again and again: copy those back less often.
            "wal_autocheckpoint = 8000",
        )

    def _connect_reader(self) -> sqlite3.Connection:
        return self._connect("query_only = ON")

    def open(self) -> None:
        if self._disk.is_exhausted() and not self._path.with_name(f"{self._path.name}-shm").exists():
            self._disk.use_spare()  # SQLite needs room for that file even to read.
        with self.maintaining() as connection:
            is_new = migrate(connection, self._path, create=self._may_create)
        self._home = self._markers.home()
        with self.maintaining() as connection:
            if not self._markers.reconcile_runs(connection) and not is_new:
                # A store from 0.1.0, whose home was the inode and a time, and whose compaction could leave stale text.
                old_home = f"{self._path.stat().st_ino} %"
                connection.exec_driver_sql("UPDATE tables SET home = ? WHERE home LIKE ?", (self._home, old_home))
                self._compaction_due = True

    @contextmanager
    def writing(self, *, needs_room: bool = True) -> Iterator[Connection]:
        if self._gone:
            raise StoreMissing(self._path)  # What is written to a deleted file is lost when the server stops.
        if needs_room:
            self._disk.require_room(self._empty_journal, self._reusable_bytes)
        if not self._has_written:
            self._has_written = True
            if self._compaction_due:
                with suppress(Refusal), refusing():
                    with self.maintaining() as connection:
                        compaction.ask_for_rewrite(connection)
                    self.compact()
            self._count_run()
        with self.maintaining() as connection:
            yield connection

    @contextmanager
    def maintaining(self) -> Iterator[Connection]:
        with self._lock, self._writer.begin() as connection:
            sqlite_sql.execute(connection, "BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def removing(self) -> Iterator[Connection]:
        with self._making_room(), self.maintaining() as connection:
            yield connection

    delete_table = staticmethod(compaction.delete_table)
    delete_leftovers = staticmethod(compaction.delete_leftovers)

    def make_room(self) -> None:
        """`tidy` does this."""

    def try_writing(self, thorough: bool) -> None:
        with self._lock:
            self._disk.keep_spare()
        # Taking the lock and checking free space is enough of a trial, so an idle server writes nothing.
        with self.writing() as connection:
            if thorough:
                write_and_delete(connection)

    def _reusable_bytes(self) -> int:
        with self.readers.connect() as connection:
            return int(connection.exec_driver_sql(compaction.FREE_BYTES).scalar_one())

    @contextmanager
    def _making_room(self) -> Iterator[None]:
        """The journal is emptied afterwards too, since a transaction that fails leaves it as large as it grew."""
        with self._lock:
            if self._disk.use_spare():
                self._empty_journal()
            try:
                yield
            finally:
                self._empty_journal()

    @contextmanager
    def _compaction_step(self) -> Iterator[sqlite3.Connection]:
        with self._making_room(), closing(self._connect(*_WRITING)) as connection:
            yield connection

    def _count_run(self) -> None:
        """Raise the run count in the database and its marker, before a process's first write and after its last."""
        with suppress(Refusal, OSError), refusing():
            with self.maintaining() as connection:
                runs = count_run(connection)
            self._markers.record_run(runs)

    def home(self, connection: Connection) -> str:
        return self._home

    def claim(self, connection: Connection, tables: Collection[str]) -> dict[str, Claim]:
        wanted = json.encode(list(tables)).decode()
        return decode_claims(sqlite_sql.execute(connection, sqlite_sql.CLAIM, (self._home, wanted)).fetchone()[0])

    one_value = staticmethod(sqlite_sql.one_value)
    insert = staticmethod(sqlite_sql.insert)
    delete_rows = staticmethod(sqlite_sql.delete_rows)

    def utf8(self, text: ColumnElement[str]) -> ColumnElement[bytes]:
        return text.cast(LargeBinary)

    def scrub(self, *, erased: bool = False) -> None:
        """`secure_delete` blanks the pages, but their older versions stay in the journal until it is emptied."""
        self._gone = not self._path.exists()
        if erased or self._scrub_due:
            self._empty_journal()

    def _empty_journal(self) -> None:
        """If a reader or a full disk prevents it, the next `scrub` tries again."""
        self._scrub_due = True
        waiting = f"busy_timeout = {_SCRUB_WAIT_MS}"
        with suppress(sqlite3.Error), self._lock, closing(self._connect(waiting, *_WRITING)) as connection:
            self._scrub_due = bool(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])

    def compact(self) -> None:
        try:
            self._compaction.run()
        finally:
            self._disk.keep_spare()

    def tidy(self) -> None:
        self.scrub()
        # If another program fills the disk, a journal that the main file has no room for can never be emptied.
        with self._lock, self._writer.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            is_due = self._compaction.is_due(connection)
        if is_due:
            self.compact()

    def faults(self) -> list[str]:
        with self.readers.connect() as connection:
            found = connection.exec_driver_sql("PRAGMA integrity_check(10)").scalars()
            return [line for line in found if line != "ok"]

    def close(self) -> None:
        self.readers.dispose()
        if self._has_written:
            self._count_run()
        self.scrub()
        self._writer.dispose()
        self._lock.close()
