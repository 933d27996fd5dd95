"""What differs between the two databases."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from msgspec import Struct, json
from sqlalchemy import ColumnElement, Connection, Engine, Table, delete, insert

from takuroku_events.store.schema import STORED, snapshots

Row = tuple[object, ...]
_TRIAL_BYTES = 64 * 1024
TAIL_COLUMNS = ", ".join("CASE WHEN seq > {start} THEN body END" if c.name == "body" else c.name for c in STORED)
"""The columns of a stored entry. A tail's reader needs only the hash of the first, so that has no body."""


class Claim(Struct, array_like=True, gc=False):
    head: str
    """The table's last entry, as `seq:hash`."""
    at_home: bool
    """False if the table's seeds were made in another database."""
    read_only: bool


decode_claims = json.Decoder(dict[str, Claim], strict=False).decode
_decode_acks = json.Decoder(list[tuple[str, str, int]]).decode


def write_and_delete(connection: Connection) -> None:
    """A trial write, which needs more space than most commits and leaves the store unchanged."""
    nobody = f"trial/{secrets.token_hex(8)}"
    row = {"table_id": nobody, "version": "", "seq": 0, "state": secrets.token_bytes(_TRIAL_BYTES)}
    connection.execute(insert(snapshots), row)
    connection.execute(delete(snapshots).where(snapshots.c.table_id == nobody))


class Backend(Protocol):
    readers: Engine
    acks_sql: str
    tails_sql: str

    def open(self) -> None:
        """Make or upgrade the schema. Refuses a database that cannot hold a store, or has lost the one that it had."""

    def writing(self, *, needs_room: bool = True) -> AbstractContextManager[Connection]:
        """A transaction on the one writer connection, which is durable once the block ends.

        If it `needs_room`, it is refused where the disk is known to be nearly full.
        """

    def maintaining(self) -> AbstractContextManager[Connection]:
        """Like `writing`, for work that may take long and that no other node may do at the same time."""

    def removing(self) -> AbstractContextManager[Connection]:
        """Like `maintaining`, for the two deletions below. It first frees what disk space it can."""

    def delete_table(self, connection: Connection, table: str) -> bool:
        """Returns False if there is no such table. Its rows may remain, hidden from readers, until `compact`."""

    def delete_leftovers(self, connection: Connection, table: str) -> bool:
        """Like `delete_table`, for the rows of a table that has no row in `tables`."""

    def make_room(self) -> None:
        """If the last trial found the disk full, free what can be freed. This may take long."""

    def try_writing(self, thorough: bool) -> None:
        """Raise unless a commit would work now. Only a `thorough` trial needs as much room as one."""

    def home(self, connection: Connection) -> str:
        """An id of this database. Any copy of it, however it was made, has another id."""

    def claim(self, connection: Connection, tables: Collection[str]) -> dict[str, Claim]:
        """Lock these tables for this transaction. A table that is locked already is left out, not waited for."""

    def one_value(self, connection: Connection, statement: str, argument: str) -> Any:
        return connection.exec_driver_sql(statement, (argument,)).scalar_one()

    def acks(self, connection: Connection, commands: Sequence[tuple[str, str]]) -> list[tuple[str, str, int]]:
        """The (table, command key) pairs that are committed, each with the `seq` of its last entry."""
        return _decode_acks(self.one_value(connection, self.acks_sql, json.encode(commands).decode()))

    def tails(
        self, connection: Connection, starts: Sequence[tuple[str, int]], limit: int, most_bytes: int
    ) -> Sequence[Sequence[Any]]:
        """The rows of `Reads.tails`: the start's place, then `TAIL_COLUMNS`."""
        return connection.exec_driver_sql(self.tails_sql, (json.encode(starts).decode(), limit, most_bytes)).all()

    def insert(self, connection: Connection, table: Table, rows: Sequence[Row], on_conflict: str = "") -> None:
        """Insert whole rows with as few statements as can be."""

    def delete_rows(self, connection: Connection, table: Table, of_tables: Collection[str]) -> None:
        """Delete all the rows that these game tables have in `table`."""
        connection.execute(delete(table).where(table.c.table_id.in_(of_tables)))

    def utf8(self, text: ColumnElement[str]) -> ColumnElement[bytes]:
        """Select a text as bytes, which saves decoding it only for a JSON reader to encode it again."""

    def scrub(self, *, erased: bool = False) -> None:
        """Remove erased text from the database's files. Without `erased`, only retry a scrub that was blocked."""

    def compact(self) -> None:
        """Leave no trace of rows that were deleted, and free their space."""

    def tidy(self) -> None:
        """Finish any scrubbing or compaction that had to wait."""

    def faults(self) -> list[str]:
        """What the database's own check of its files finds."""

    def close(self) -> None: ...
