"""What can still be checked of an event whose command cannot be decided again."""

from takuroku_events.audience import ONLOOKER
from takuroku_projections.verification.faults import FaultFound, fault
from takuroku_rules.command import Command
from takuroku_rules.event import Event
from takuroku_rules.game import Game
from takuroku_rules.roll import Roll
from takuroku_rules.state import State
from takuroku_rules.table.edits import NumberSet, RowSet
from takuroku_rules.table.findings import follows_from_dice
from takuroku_rules.table.points import PointsChanged, ResourceSet
from takuroku_rules.table.second_thoughts import (
    AboutMessage,
    EraseMessage,
    MessageErased,
    MessageRetracted,
    RetractMessage,
)
from takuroku_rules.table.sessions import SessionStarted
from takuroku_rules.viewpoint import Viewpoint


def spot_check(game: Game, state: State, seq: int, event: Event) -> None:
    """`state` is that before the event. Raises `FaultFound` or, if the event is nonsense, anything."""
    event.line(Viewpoint(game, state, ONLOOKER))
    if isinstance(event, Roll) and not event.command:
        raise FaultFound(fault(seq, "uncaused"))
    if isinstance(event, Roll) and not follows_from_dice(game, event):
        raise FaultFound(fault(seq, "wrong_result"))
    if not _follows_on(state, event):
        raise FaultFound(fault(seq, "wrong_before"))


def may_send(state: State, seat: str | None, command: Command) -> bool:
    if seat is None:
        return "host" in command.roles
    seated = state.seats.get(seat)
    return seated is not None and not seated.removed and seated.role in command.roles


def fits_unread_message(state: State, command: AboutMessage, event: Event) -> bool:
    """Whether `command` can have led to `event`, given that its message is sealed. Mostly it is so once erased."""
    if isinstance(command, RetractMessage):
        return isinstance(event, MessageRetracted) and event.thread == command.seq
    if not (isinstance(command, EraseMessage) and isinstance(event, MessageErased)):
        return False
    allowed = event.author in (None, event.by) or state.seats[event.by or ""].role == "gm"
    return allowed and event.to is None and event.erase[:1] == (event.thread,) == (command.seq,)


def _follows_on(state: State, event: Event) -> bool:
    match event:
        case SessionStarted():
            return event.number == len(state.sessions) + 1
        case PointsChanged():
            return state.characters[event.character].points == event.before and event.after >= 0
        case ResourceSet():
            return state.characters[event.character].sheet.resources.get(event.label) == event.before
        case NumberSet():
            return state.characters[event.character].sheet.numbers.get(event.key, event.before) == event.before
        case RowSet():
            return state.characters[event.character].sheet.rows(event.listing).get(event.row) == event.before
    return True
