"""The GM's forms for ruling on one entry, whether or not it was challenged."""

from takuroku_events.log.audience import Reader
from takuroku_projections.reading.current_lines import current_lines_of
from takuroku_projections.reading.seat_log import SeatLog, require_entry, thread_of
from takuroku_projections.views.marks import is_void
from takuroku_rules.core.roll import Roll
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.offers import Action
from takuroku_rules.table.rulings.forms import ruling_actions


def ruling_forms(log: SeatLog, reader: Reader, seq: int) -> list[Action]:
    """Empty for anyone but the GM, and for an entry that is void or is neither a roll nor a change of a number."""
    require_entry(log, seq)
    view, thread = Viewpoint(log.game, log.moment(log.head)[0], reader), thread_of(log, seq)
    event = next((recorded.event for recorded in thread if recorded.entry.seq == seq), None)
    line = current_lines_of(view, thread).get(seq)
    if event is None or line is None or not (line.disputable or isinstance(event, Roll)) or is_void(line):
        return []
    return list(ruling_actions(view, seq, event, line.outcome))
