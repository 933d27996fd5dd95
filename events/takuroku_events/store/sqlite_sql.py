"""SQLite's statements for commits and catch-up.

The driver releases the GIL for every row that it steps over, and a busy event loop is slow to hand it back. So these
statements write many rows at once, and return many answers in one row.
"""

import sqlite3
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain
from typing import Any, cast

from msgspec import json
from sqlalchemy import Connection, Table

from takuroku_events.store.backend import TAIL_COLUMNS, Row

_MOST_ROWS = 64
PREPARED = 5 * _MOST_ROWS
"""How many statements a connection keeps prepared: an insert of each length for the busy tables, and the rest."""
CLAIM = """
    SELECT json_group_object(id, json_array(
        coalesce((SELECT seq || ':' || hash FROM entries WHERE table_id = id ORDER BY seq DESC LIMIT 1), ''),
        home = ?, imported_key IS NOT NULL))
    FROM tables WHERE id IN (SELECT value FROM json_each(?))
"""
ACKS = """
    SELECT json_group_array(json_array(table_id, command, seq)) FROM json_each(?) CROSS JOIN entries
    WHERE table_id = json_extract(value, '$[0]') AND command = json_extract(value, '$[1]')
"""
_START = "json_extract(value, '$[1]')"
TAILS = f"""
    SELECT key, {TAIL_COLUMNS.format(start=_START)} FROM json_each(?) CROSS JOIN entries
    WHERE table_id = json_extract(value, '$[0]') AND seq IN (
        SELECT seq FROM (
            SELECT seq, total(size) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS earlier FROM (
                SELECT seq, CASE WHEN seq > {_START} THEN length(CAST(body AS BLOB)) END AS size FROM entries
                WHERE table_id = json_extract(value, '$[0]') AND seq >= {_START}
                ORDER BY seq LIMIT ?))
        WHERE earlier < ?)
    ORDER BY seq
"""


def execute(connection: Connection, statement: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
    """Runs on the driver itself, and raises its errors. SQLAlchemy would hold the GIL several times as long."""
    return cast(sqlite3.Connection, connection.connection.dbapi_connection).execute(statement, values)


def one_value(connection: Connection, statement: str, argument: str) -> Any:
    return execute(connection, statement, (argument,)).fetchone()[0]


def insert(connection: Connection, table: Table, rows: Sequence[Row], on_conflict: str = "") -> None:
    for start in range(0, len(rows), _MOST_ROWS):
        some = rows[start : start + _MOST_ROWS]
        execute(connection, _insert_statement(table, len(some), on_conflict), tuple(chain.from_iterable(some)))


def delete_rows(connection: Connection, table: Table, of_tables: Collection[str]) -> None:
    statement = f"DELETE FROM {table.name} WHERE table_id IN (SELECT value FROM json_each(?))"
    execute(connection, statement, (json.encode(list(of_tables)).decode(),))


@cache
def _insert_statement(table: Table, count: int, on_conflict: str) -> str:
    row = f"({', '.join('?' * len(table.columns))})"
    return (
        f"INSERT INTO {table.name} ({', '.join(table.columns.keys())}) VALUES {', '.join([row] * count)} {on_conflict}"
    )
