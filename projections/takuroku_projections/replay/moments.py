"""A table's sessions, and the table as it was at any entry."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.log.audience import ONLOOKER
from takuroku_events.log.entry import Entry
from takuroku_projections.reading.seat_log import SeatLog, require_entry
from takuroku_projections.views.table_view import TableView, patch, table_view
from takuroku_rules.core.game import Game
from takuroku_rules.core.knowledge import Knowledge
from takuroku_rules.core.state import Session, State
from takuroku_rules.core.viewpoint import Viewpoint


class SessionView(Struct, frozen=True):
    number: int
    title: str
    first: int
    last: int | None
    started_at: str
    ended_at: str | None
    minutes: int
    """So far, for a session that is still being played."""
    players: tuple[str, ...]
    secret_rolls: int
    """How many of the session's rolls are still secret."""


def sessions_of(log: SeatLog) -> list[SessionView]:
    state = log.moment(log.head)[0]
    return [session_view(log, state, session) for session in state.sessions]


def session_view(log: SeatLog, state: State, session: Session) -> SessionView:
    end = session.ended_at or next(log.entries(log.head - 1)).at
    length = datetime.fromisoformat(end) - datetime.fromisoformat(session.started_at)
    return SessionView(
        session.number,
        session.title,
        session.first,
        session.last,
        session.started_at,
        session.ended_at,
        minutes=max(0, round(length.total_seconds() / 60)),
        players=tuple(seat.name for seat in state.seats.values() if seat.id in session.players),
        secret_rolls=len(session.secret_rolls),
    )


def view_at(log: SeatLog, seq: int) -> TableView:
    """The read-only view just after the entry at `seq`. At 0, the table before it was opened."""
    if seq:
        require_entry(log, seq)
    return _read_only_view(log.game, log.moment(seq)[0])


def patches_of(log: SeatLog, after: int, until: int) -> Iterator[tuple[int, dict[str, Any]]]:
    """The `seq` and patch of each entry that changes the view, starting from `view_at(log, after)`."""
    return ((entry.seq, changed) for entry, changed in entries_with_patches(log, after, until) if changed)


def entries_with_patches(log: SeatLog, after: int, until: int) -> Iterator[tuple[Entry, dict[str, Any]]]:
    """Every entry, with an empty patch if it changes nothing."""
    state, read = log.moment(after)[0], log.game.vocabulary.event
    knowledge, view = Knowledge(state), _read_only_view(log.game, state)
    for entry in log.entries(after, until):
        if entry.body is not None:
            knowledge = knowledge.after(read(entry.body))
        if (now := knowledge.fullest) is state:
            yield entry, {}
        else:
            state, before, view = now, view, _read_only_view(log.game, now)
            yield entry, patch(before, view)


def _read_only_view(game: Game, state: State) -> TableView:
    view = table_view(Viewpoint(game, state, ONLOOKER))
    return replace(view, tabs=tuple(replace(tab, writable=False) for tab in view.tabs))
