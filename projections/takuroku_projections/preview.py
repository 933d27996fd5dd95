"""What a command would do, before it is sent. Nothing is drawn and nothing is written."""

from takuroku_events.audience import ONLOOKER
from takuroku_projections.session_log import line_at
from takuroku_rules.command import Command
from takuroku_rules.decide import decide
from takuroku_rules.display import Preview
from takuroku_rules.game import Game
from takuroku_rules.knowledge import Knowledge
from takuroku_rules.turn import Context, DiceNeeded
from takuroku_rules.viewpoint import Viewpoint


def preview(game: Game, knowledge: Knowledge, seat: str, command: Command, context: Context) -> Preview:
    """`context` has no dice. Raises the `Refusal` that the command would get."""
    try:
        events = decide(game, knowledge, seat, command, context)
    except DiceNeeded as needed:
        return Preview(to=needed.to, draws=True, lines=[], seen=context.seq - 1)
    view = Viewpoint(game, knowledge.public, ONLOOKER)
    lines = (line_at(view, seq, context.now, event) for seq, event in enumerate(events, context.seq))
    return Preview(to=events[0].to, draws=False, lines=[line for line in lines if line], seen=context.seq - 1)
