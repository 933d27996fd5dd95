"""Removing a table from the embedded store, and giving its space back, on a disk that may be nearly full.

A transaction needs as much journal as the pages that it changes, so one large DELETE can fail on a full disk every
time. Instead the table's own row goes first, which removes it for every reader, and the rest follows in steps that fit.
What is left to do is recorded in `facts`, so any process can finish it after a crash.
"""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress

from sqlalchemy import Connection, select

from takuroku_events.store import schema
from takuroku_events.store.disk import Disk

SHRINKABLE = "auto_vacuum = INCREMENTAL"
FREE_BYTES = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
_USED_BYTES = f"SELECT page_count * page_size - ({FREE_BYTES}) FROM pragma_page_count, pragma_page_size"
_DUE = "compaction/"
"""The name of the fact that a rewrite is due or, followed by a table's id, that its rows await deletion."""
_TRIGGER = "tables_removed_whole"
_RECORD = "INSERT OR IGNORE INTO facts VALUES (?, '')"
_NEXT_TABLE = f"SELECT name FROM facts WHERE name GLOB '{_DUE}?*' LIMIT 1"
_JOURNAL_PER_ROW = 64 * 1024
_MOST_ROWS = 8192


def delete_table(connection: Connection, table: str) -> bool:
    """Delete the table's own row, without the trigger that would delete all the others at once."""
    execute = connection.exec_driver_sql
    trigger = execute("SELECT sql FROM sqlite_master WHERE name = ?", (_TRIGGER,)).scalar_one()
    execute(f"DROP TRIGGER {_TRIGGER}")
    deleted = execute("DELETE FROM tables WHERE id = ?", (table,)).rowcount
    execute(trigger)
    if deleted:
        execute(_RECORD, (_DUE + table,))
    return bool(deleted)


def delete_leftovers(connection: Connection, table: str) -> bool:
    rows = (select(part.c.table_id).where(part.c.table_id == table).limit(1) for part in schema.PARTS)
    if found := any(connection.execute(row).first() for row in rows):
        connection.exec_driver_sql(_RECORD, (_DUE + table,))
    return found or bool(connection.exec_driver_sql("SELECT 1 FROM facts WHERE name = ?", (_DUE + table,)).first())


def has_rows_to_delete(facts: Iterable[str]) -> bool:
    return any(name.startswith(_DUE) and name != _DUE for name in facts)


def ask_for_rewrite(connection: Connection) -> None:
    connection.exec_driver_sql(_RECORD, (_DUE,))


class Compaction:
    def __init__(self, disk: Disk, step: Callable[[], AbstractContextManager[sqlite3.Connection]]) -> None:
        """`step` gives a connection that may write, and empties the journal afterwards."""
        self._disk, self._step = disk, step
        self._rewrite_failed = False

    def is_due(self, connection: Connection) -> bool:
        """Whether `run` could finish something that an earlier one had to leave."""
        execute = connection.exec_driver_sql
        due = execute(f"SELECT name FROM facts WHERE name GLOB '{_DUE}*'").scalars().all()
        if due == [_DUE]:
            return not self._rewrite_failed and self._disk.has_room_for(execute(_USED_BYTES).scalar_one())
        return bool(due)

    def run(self) -> None:
        self._in_steps(_delete_rows)
        if not self._rewrite():
            self._in_steps(_drop_free_pages)
            self._rewrite()

    def _in_steps(self, work: Callable[[sqlite3.Connection, int], bool]) -> None:
        """`work` handles the given number of rows or pages, and returns whether there are more."""
        more, most = True, _MOST_ROWS
        while more:
            with self._step() as connection:
                count = max(1, min(most, self._disk.free() // _JOURNAL_PER_ROW))
                try:
                    more, most = work(connection, count), min(2 * count, _MOST_ROWS)
                except sqlite3.OperationalError as problem:
                    if count == 1 or problem.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                        raise
                    most = max(1, count // 4)

    def _rewrite(self) -> bool:
        """Deleting rows shifts their neighbours, and can leave stale copies that no later erasure would reach."""
        with self._step() as connection:
            if not self._disk.has_room_for(connection.execute(_USED_BYTES).fetchone()[0]):
                return False
            self._rewrite_failed = True
            with suppress(sqlite3.Error):
                # This also lets a store from 0.1.0 shrink without a rewrite from now on.
                connection.executescript(f"PRAGMA {SHRINKABLE}; VACUUM")
                connection.execute("DELETE FROM facts WHERE name = ?", (_DUE,))
                self._rewrite_failed = False
        return not self._rewrite_failed


def _delete_rows(connection: sqlite3.Connection, count: int) -> bool:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if not (due := connection.execute(_NEXT_TABLE).fetchone()):
            return False
        for part in schema.PARTS:
            some = f"SELECT rowid FROM {part.name} WHERE table_id = ? LIMIT ?"
            deleting = f"DELETE FROM {part.name} WHERE rowid IN ({some})"
            if not (count := count - connection.execute(deleting, (due[0].removeprefix(_DUE), count)).rowcount):
                return True
        connection.execute("DELETE FROM facts WHERE name = ?", due)
        connection.execute(_RECORD, (_DUE,))
    return True


def _drop_free_pages(connection: sqlite3.Connection, count: int) -> bool:
    """A store from 0.1.0 cannot drop free pages, and keeps them for new rows."""
    before = connection.execute("PRAGMA freelist_count").fetchone()[0]
    connection.executescript(f"PRAGMA incremental_vacuum({4 * count})")
    return bool(0 < connection.execute("PRAGMA freelist_count").fetchone()[0] < before)
