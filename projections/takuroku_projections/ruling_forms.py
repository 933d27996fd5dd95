"""The GM's forms for ruling on one entry, whether or not it was challenged."""

from takuroku_events.audience import Reader
from takuroku_projections.marks import is_void
from takuroku_projections.seat_log import SeatLog, require_entry, thread_of
from takuroku_projections.settled import settle
from takuroku_rules.offers import Action
from takuroku_rules.roll import Roll
from takuroku_rules.table.menu import ruling_actions
from takuroku_rules.viewpoint import Viewpoint


def ruling_forms(log: SeatLog, reader: Reader, seq: int) -> list[Action]:
    """Empty for anyone but the GM, and for an entry that is void or is neither a roll nor a change of a number."""
    require_entry(log, seq)
    view, thread = Viewpoint(log.game, log.moment(log.head)[0], reader), thread_of(log, seq)
    event = next((recorded.event for recorded in thread if recorded.entry.seq == seq), None)
    line = settle(view, thread).get(seq)
    if event is None or line is None or not (line.disputable or isinstance(event, Roll)) or is_void(line):
        return []
    return list(ruling_actions(view, seq, event, line.outcome))
