"""The log that people read."""

from collections.abc import Iterable

from msgspec.structs import replace

from takuroku_events.entry import Entry
from takuroku_events.text import Text, listed
from takuroku_rules.display import Line
from takuroku_rules.event import Event
from takuroku_rules.viewpoint import Viewpoint


def line_of(view: Viewpoint, entry: Entry, event: Event) -> Line | None:
    """It is the same for every seat that may read the entry, so `view` can be an onlooker's."""
    return line_at(view, entry.seq, entry.at, event)


def line_at(view: Viewpoint, seq: int, at: str, event: Event) -> Line | None:
    line = event.line(view)
    if line is None:
        return None
    shares = event.draw.shares if event.draw else event.shares
    return replace(
        line,
        seq=seq,
        at=at,
        by=event.by,
        thread=event.thread,
        private=_readers(view, event),
        witnesses=tuple([share.seat for share in shares]),
        missed=event.unlock.missed if event.unlock else (),
    )


def lines_of(view: Viewpoint, entries: Iterable[Entry]) -> list[Line]:
    """The lines of entries as a seat was given them: a sealed entry has none."""
    read = view.game.vocabulary.event
    return [line for entry in entries if entry.body is not None and (line := line_of(view, entry, read(entry.body)))]


def _readers(view: Viewpoint, event: Event) -> Text | None:
    if event.to is None:
        return None
    gm = (view.game.gm_title,) if event.to.gm else ()
    return listed((*map(view.seat_name, event.to.seats), *gm))
