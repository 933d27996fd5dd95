"""One writer at a time for a SQLite store, among all threads and processes.

SQLite's own lock does not cover checkpoints. Up to 3.51.2, a checkpoint that runs while another connection commits can
lose that commit (the "WAL-reset bug"), and job processes and upkeep commands write beside the server.
"""

import sqlite3
from pathlib import Path
from threading import RLock

_HAS_WAL_RESET_BUG = sqlite3.sqlite_version_info < (3, 51, 3)


class WriterLock:
    """Reentrant. Between processes it is a transaction on an empty database, which works alike on every system."""

    def __init__(self, database: Path, seconds: float) -> None:
        self._file = database.with_name(f"{database.name}-writer")
        self._seconds = seconds
        self._threads = RLock()
        self._depth = 0
        self._connection: sqlite3.Connection | None = None

    def __enter__(self) -> None:
        self._threads.acquire()
        try:
            if _HAS_WAL_RESET_BUG and not self._depth:
                self._connected().execute("BEGIN IMMEDIATE")
        except BaseException:
            self._threads.release()
            raise
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        try:
            if self._connection and not self._depth:
                self._connection.rollback()
        finally:
            self._threads.release()

    def close(self) -> None:
        with self._threads:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            if not self._file.exists():
                self._file.touch(0o600)
            self._connection = sqlite3.connect(
                self._file, timeout=self._seconds, isolation_level=None, check_same_thread=False
            )
            self._connection.execute("PRAGMA journal_mode = MEMORY").fetchall()
        return self._connection
