"""Entries as frames of a bounded size, and a page of the past as one reader may have it."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from takuroku_events.audience import ONLOOKER, Reader
from takuroku_events.entry import ENVELOPE_CHARACTERS, Entry
from takuroku_events.frames import Entries, encode_frame
from takuroku_events.store import Store
from takuroku_projections.session_log import line_of
from takuroku_rules.display import Line
from takuroku_rules.games import game_named
from takuroku_rules.state import State
from takuroku_rules.viewpoint import Viewpoint
from takuroku_server.history import TableDamaged

_FRAME_CHARACTERS = 100_000
"""Of entries. With their lines, a frame stays well under the 1 MiB that websocket libraries take by default."""


def in_frames(
    entries: Sequence[Entry], lines: Sequence[Line | None], view: dict[str, Any] | None = None
) -> list[bytes]:
    """`lines` has a place for each entry, and that of a sealed one is left out. `view` goes with the last."""
    frames: list[bytes] = []
    held: list[Entry] = []
    shown: list[Line] = []
    size = 0
    for entry, line in zip(entries, lines, strict=True):
        if size > _FRAME_CHARACTERS:
            frames.append(encode_frame(Entries(held, shown)))
            held, shown, size = [], [], 0
        held.append(entry)
        size += ENVELOPE_CHARACTERS + len(entry.body or "")
        if line is not None and entry.body is not None:
            shown.append(line)
    frames.append(encode_frame(Entries(held, shown, view)))
    return frames


class Page(Struct, frozen=True):
    frames: list[bytes]
    has_erased: bool


def read_page(table: str, game: str, state: State, reader: Reader, after: int, until: int, store: Store) -> Page:
    entries, lines = read_entries(table, game, state, reader, after, until, store)
    return Page(in_frames(entries, lines), any(entry.body is None and entry.audience == "all" for entry in entries))


def read_entries(
    table: str, game: str, state: State, reader: Reader, after: int, until: int, store: Store
) -> tuple[list[Entry], list[Line | None]]:
    """`state` is the public one, at `until` or later."""
    onlooker = Viewpoint(game_named(game), state, ONLOOKER)
    entries = [stored.for_reader(reader) for stored in store.scan(table, after, until)]
    lines = []
    for seq, entry in enumerate(entries, after + 1):
        try:
            lines.append(line_of(onlooker, entry, onlooker.game.vocabulary.event(entry.body)) if entry.body else None)
        except (ValueError, LookupError):
            raise TableDamaged(seq) from None
        if entry.seq != seq:
            raise TableDamaged(seq)
    if after + len(entries) < until:
        raise TableDamaged(after + len(entries) + 1)
    return entries, lines
