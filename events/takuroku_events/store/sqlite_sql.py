"""SQLite's statements for commits and catch-up.

The driver releases the GIL for every row that it steps over, and a busy event loop is slow to hand it back. So these
statements write many rows at once, and return many answers in one row.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain

from sqlalchemy import Connection, Table

from takuroku_events.store.backend import TAIL_COLUMNS, Row

_MOST_ROWS = 128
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


def insert(connection: Connection, table: Table, rows: Sequence[Row], on_conflict: str = "") -> None:
    done = 0
    while done < len(rows):
        # Powers of two keep the statements few enough to stay prepared.
        count = min(_MOST_ROWS, 1 << (len(rows) - done).bit_length() - 1)
        values = tuple(chain.from_iterable(rows[done : done + count]))
        connection.exec_driver_sql(_insert_statement(table, count, on_conflict), values)
        done += count


@cache
def _insert_statement(table: Table, count: int, on_conflict: str) -> str:
    row = f"({', '.join('?' * len(table.columns))})"
    return (
        f"INSERT INTO {table.name} ({', '.join(table.columns.keys())}) VALUES {', '.join([row] * count)} {on_conflict}"
    )
