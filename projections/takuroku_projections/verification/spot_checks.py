"""What can still be checked of an event whose command cannot be decided again."""

from takuroku_events.log.audience import ONLOOKER, may_read
from takuroku_events.log.entry import Entry
from takuroku_projections.verification.faults import FaultFound, fault
from takuroku_rules.core.command import AboutEntry, Command
from takuroku_rules.core.event import Event
from takuroku_rules.core.game import Game
from takuroku_rules.core.roll import Roll
from takuroku_rules.core.state import State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.table.characters.points import PointsChanged
from takuroku_rules.table.characters.resources import ResourceSet
from takuroku_rules.table.characters.sheet_edits import NumberSet, RowSet
from takuroku_rules.table.chat.message_edits import AmendMessage, EraseMessage, RetractMessage
from takuroku_rules.table.chat.messages import MessageAmended, MessageErased, MessageRetracted
from takuroku_rules.table.chat.reveals import Revealed, RevealEntry
from takuroku_rules.table.rulings.findings import follows_from_dice
from takuroku_rules.table.sessions import SessionStarted


def spot_check(game: Game, state: State, seq: int, event: Event) -> None:
    """`state` is from just before the event. Raises `FaultFound` or, for a nonsensical event, any exception."""
    event.line(Viewpoint(game, state, ONLOOKER))
    if isinstance(event, Roll) and not event.command:
        raise FaultFound(fault(seq, "uncaused"))
    if isinstance(event, Roll) and not follows_from_dice(game, event):
        raise FaultFound(fault(seq, "wrong_result"))
    if not _fits_state(state, event):
        raise FaultFound(fault(seq, "wrong_before"))


def may_send(state: State, seat: str | None, command: Command) -> bool:
    if seat is None:
        return "host" in command.roles
    seated = state.seats.get(seat)
    return seated is not None and not seated.removed and seated.role in command.roles


def fits_unread_message(game: Game, state: State, command: AboutEntry, event: Event, message: Entry) -> bool:
    """Whether `command` can have led to `event`, given that its `message` is sealed: erased, withheld or edited."""
    sender = state.seats[event.by or ""].reader
    fits_readers = event.to is None or (message.audience != "all" and may_read(sender, message, event.to))
    if event.thread != command.seq or not fits_readers:
        return False
    match command, event:
        case AmendMessage() as amend, MessageAmended() as amended:
            return amended.text == amend.text
        case RetractMessage(), MessageRetracted():
            return True
        case EraseMessage(), MessageErased() as erased:
            return (erased.author in (None, sender.seat) or sender.role == "gm") and erased.erase[:1] == (command.seq,)
        case RevealEntry(), Revealed() as revealed:
            wording = game.vocabulary.event(revealed.reveal.body)
            is_amendment = isinstance(wording, MessageAmended) and wording.thread == command.seq
            return is_amendment and may_read(sender, message, wording.to)
    return False


def _fits_state(state: State, event: Event) -> bool:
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
