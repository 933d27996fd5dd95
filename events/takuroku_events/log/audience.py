"""Who may read an entry. Every reader of the log goes through `may_read`."""

from typing import Literal

from msgspec import Struct

from takuroku_events.log.entry import Entry

Role = Literal["gm", "player", "spectator"]


class Reader(Struct, frozen=True, gc=False):
    seat: str
    role: Role


class Audience(Struct, frozen=True, omit_defaults=True, gc=False):
    """The readers of a limited entry: these seats and, with `gm`, whoever is the GM at the time of reading."""

    seats: tuple[str, ...] = ()
    gm: bool = False


GM_ONLY = Audience(gm=True)
ONLOOKER = Reader("", "spectator")
"""A reader of public entries only."""


def may_read(reader: Reader, entry: Entry, to: Audience | None) -> bool:
    """`to` is the audience that the entry's body names. A limited entry that names none is for nobody."""
    if entry.audience == "all":
        return True
    return to is not None and (reader.seat in to.seats or (to.gm and reader.role == "gm"))


class Stored(Struct, frozen=True, gc=False):
    """A whole entry, with the parts of its body that are needed to route it without decoding it."""

    entry: Entry
    to: Audience | None = None
    thread: int | None = None

    def for_reader(self, reader: Reader) -> Entry:
        return self.entry if may_read(reader, self.entry, self.to) else self.entry.sealed()
