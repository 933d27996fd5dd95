"""Which rules decided a command. The table's rules and each game's have separate version numbers."""

from msgspec import Struct

TABLE_VERSION = 2
"""Raise it when a command that every table has, or the dice notation, would be decided differently."""


class Version(Struct, frozen=True, gc=False):
    table: int = 1
    game: int = 1

    def is_at_least(self, other: "Version") -> bool:
        return self.table >= other.table and self.game >= other.game

    def __str__(self) -> str:
        return f"{self.table}.{self.game}"


FIRST_VERSION = Version()
