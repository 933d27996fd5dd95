"""What differs between the two databases."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from msgspec import Struct, json
from sqlalchemy import ColumnElement, Connection, Engine, Table

from takuroku_events.store.schema import STORED

Row = tuple[object, ...]
STORED_COLUMNS = ", ".join(column.name for column in STORED)


class Claim(Struct, array_like=True, gc=False):
    head: str
    """As `seq:hash`."""
    at_home: bool
    """False if the table's seeds were made in another database."""
    read_only: bool


decode_claims = json.Decoder(dict[str, Claim], strict=False).decode
decode_acks = json.Decoder(list[tuple[str, str, int]]).decode


class Backend(Protocol):
    readers: Engine

    def open(self) -> None:
        """Make or upgrade the schema. Refuses a database that cannot hold a store, or has lost the one that it had."""

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction on the one writer connection, which is durable once the block ends."""

    def maintaining(self) -> AbstractContextManager[Connection]:
        """The same for work that may take long, and that no other node may do at the same time."""

    def home(self, connection: Connection) -> str:
        """Names this very database. Any copy of it, however it was made, has another name."""

    def claim(self, connection: Connection, tables: Collection[str]) -> dict[str, Claim]:
        """Reserve these tables for this transaction. One that another has is left out, never waited for."""

    def acks(self, connection: Connection, commands: Sequence[tuple[str, str]]) -> list[tuple[str, str, int]]:
        """Those of these tables and command keys that are committed, each with its last entry."""

    def tails(self, connection: Connection, starts: Sequence[tuple[str, int]], limit: int) -> Sequence[Sequence[Any]]:
        """Up to `limit` entries of each table from its `seq` on: the start's place, then `STORED_COLUMNS`."""

    def insert(self, connection: Connection, table: Table, rows: Sequence[Row], on_conflict: str = "") -> None:
        """Insert whole rows with as few statements as can be."""

    def utf8(self, text: ColumnElement[str]) -> ColumnElement[bytes]:
        """A text as its bytes, which spares decoding it only for a JSON reader to encode it again."""

    def scrub(self, *, erased: bool = False) -> None:
        """Drive erased text out of the database's files. Without `erased`, finish what a reader held up before."""

    def compact(self) -> None:
        """Leave no trace of entries that were deleted."""

    def faults(self) -> list[str]:
        """What the database's own check of its files finds."""

    def close(self) -> None: ...
