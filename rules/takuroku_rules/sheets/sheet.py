"""A character sheet. Every game stores the same shape, and its `Layout` says what goes in it."""

from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from takuroku_rules.values.frozen import put
from takuroku_rules.values.limits import MAX_NOTE, Amount, Name, Note

Cell = Amount | bool | Annotated[str, Meta(max_length=MAX_NOTE)]
Row = dict[Name, Cell]


class Resource(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    value: Amount = 0
    max: Amount | None = None


class Sheet(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    numbers: dict[Name, Amount] = {}
    """The game's own numbers, by their key in the layout."""
    lists: dict[Name, dict[Name, Row]] = {}
    """Skills, powers and the like: the list's key in the layout, then the row's name."""
    resources: dict[Name, Resource] = {}
    """Free counters such as HP. A game's points are never among them."""
    params: dict[Name, Note] = {}
    """Free values, for the palette and for whatever the rules leave to the players."""

    def rows(self, listing: str) -> dict[str, Row]:
        return self.lists.get(listing, {})

    def with_row(self, listing: str, name: str, row: Row | None, ahead_of: str | None = None) -> Self:
        return replace(self, lists={**self.lists, listing: put(self.rows(listing), name, row, ahead_of)})
