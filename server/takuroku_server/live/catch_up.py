"""Packs entries into frames of a bounded size, and reads the past entries that a joining client needs."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec import Raw, Struct

from takuroku_events.log.audience import ONLOOKER, Reader
from takuroku_events.log.entry import ENVELOPE_CHARACTERS, Entry
from takuroku_events.store import Store
from takuroku_projections.reading.paging import PageSize
from takuroku_projections.views.lines import line_of
from takuroku_projections.wire.frames import Entries, encode_frame
from takuroku_rules.core.state import State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Line
from takuroku_rules.games import game_named
from takuroku_server.live.packing import Packing
from takuroku_server.storage.snapshots import TableDamaged

RECENT = 200
MAX_RECENT_BYTES = 2**17
_FRAME_CHARACTERS = 100_000
"""The size of a frame's entries. With their lines, it stays well under websocket libraries' usual 1 MiB limit."""


def in_frames(
    entries: Sequence[Entry], lines: Sequence[Line | Raw | None], view: Raw | None = None, resume: str | None = None
) -> list[bytes]:
    """`lines` has an item for each entry; a sealed entry's line is left out. The `view` goes in the last frame."""
    frames: list[bytes] = []
    held: list[Entry] = []
    shown: list[Any] = []
    size = 0
    for entry, line in zip(entries, lines, strict=True):
        if size > _FRAME_CHARACTERS:
            frames.append(encode_frame(Entries(held, shown)))
            held, shown, size = [], [], 0
        held.append(entry)
        size += ENVELOPE_CHARACTERS + len(entry.body or "")
        if line is not None and entry.body is not None:
            shown.append(line)
    frames.append(encode_frame(Entries(held, shown, cast(Any, view), resume)))
    return frames


class Page(Struct, frozen=True):
    frames: list[bytes]
    last: int
    has_erased: bool


def recent_start(store: Store, table: str, reader: Reader, head: int, most_bytes: int | None) -> int:
    """The `seq` after which catch-up begins, for a client that named none."""
    after, size = max(0, head - RECENT), 0
    most_bytes = min(most_bytes or MAX_RECENT_BYTES, MAX_RECENT_BYTES)
    for seq, body_bytes in reversed(store.readable_sizes(table, reader, after, head).items()):
        size += body_bytes
        if size > most_bytes and seq < head:
            return seq
    return after


def read_page(
    table: str, game: str, state: State, reader: Reader, packing: Packing, after: int, until: int, store: Store
) -> Page:
    """A full page ends before `until`. `state` is the public state, at `until` or later."""
    onlooker, size = Viewpoint(game_named(game), state, ONLOOKER), PageSize()
    entries: list[Entry] = []
    lines: list[Line | None] = []
    for seq, stored in enumerate(store.scan(table, after, until), after + 1):
        entry = stored.for_reader(reader)
        try:
            line = line_of(onlooker, entry, onlooker.game.vocabulary.event(entry.body)) if entry.body else None
        except (ValueError, LookupError):
            raise TableDamaged(seq) from None
        if entry.seq != seq:
            raise TableDamaged(seq)
        entries.append(entry)
        lines.append(line)
        size.add((entry, line))
        if size.is_full:
            break
    last = after + len(entries)
    if last < until and not size.is_full:
        raise TableDamaged(last + 1)
    has_erased = any(entry.body is None and entry.audience == "all" for entry in entries)
    return Page([packing.pack(frame) for frame in in_frames(entries, lines)], last, has_erased)
