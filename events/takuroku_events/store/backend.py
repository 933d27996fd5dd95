"""What differs between the two databases."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine, Table

Row = tuple[object, ...]


class Backend(Protocol):
    readers: Engine

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction on the one writer connection, which is durable once the block ends."""

    def maintaining(self) -> AbstractContextManager[Connection]:
        """The same for work that may take long, and that no other node may do at the same time."""

    def home(self, connection: Connection) -> str:
        """Names this very database. Any copy of it, however it was made, has another name."""

    def claim(self, connection: Connection, tables: Collection[str]) -> dict[str, tuple[str, bool]]:
        """Reserve playable tables for this transaction, without ever waiting for one that another has.

        For each that it got: its head as `seq:hash`, and whether this database is its home.
        """

    def insert(self, connection: Connection, table: Table, rows: Sequence[Row], on_conflict: str = "") -> None:
        """Insert whole rows with as few statements as can be."""

    def scrub(self, *, erased: bool = False) -> None:
        """Drive erased text out of the database's files. Without `erased`, finish what a reader held up before."""

    def faults(self) -> list[str]:
        """What the database's own check of its files finds."""

    def close(self) -> None: ...
