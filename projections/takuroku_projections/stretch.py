"""A stretch of the log with all that it takes to replay and check it, in the shape that the HTML export has."""

from typing import Any

from msgspec import Struct

from takuroku_events.entry import Entry
from takuroku_events.standing import Standing
from takuroku_projections.replay import patches_of, view_at
from takuroku_projections.seat_log import SeatLog, thread_of, viewpoint_at
from takuroku_projections.settled import settle
from takuroku_projections.table_view import TableView
from takuroku_rules.display import Line


class Stretch(Struct, frozen=True):
    anchor: Standing
    view: TableView
    """Like `anchor`, just before the first entry."""
    entries: list[Entry]
    """With those that were revealed since opened."""
    lines: list[Line]
    """Settled."""
    patches: list[tuple[int, dict[str, Any]]]


def stretch_of(log: SeatLog, after: int, until: int) -> Stretch:
    """It reads its own entries' threads and nothing else, so it costs the same anywhere in a log of any length."""
    after, until = min(after, log.head), min(until, log.head)
    view, entries = viewpoint_at(log, log.head), list(log.entries(after, until))
    opened: dict[int, Entry] = {}
    lines: dict[int, Line] = {}
    for entry in entries:
        if entry.seq not in opened:
            thread = thread_of(log, entry.seq)
            opened |= {recorded.entry.seq: recorded.entry for recorded in thread}
            lines |= settle(view, thread)
    return Stretch(
        log.moment(after)[1],
        view_at(log, after),
        [opened.get(entry.seq, entry) for entry in entries],
        [lines[entry.seq] for entry in entries if entry.seq in lines],
        list(patches_of(log, after, until)),
    )
