"""What a command would do, before it is sent. Nothing is drawn and nothing is written."""

from takuroku_events.log.audience import ONLOOKER
from takuroku_projections.views.lines import line_at
from takuroku_rules.core.command import Command
from takuroku_rules.core.context import DiceNeeded, Inputs
from takuroku_rules.core.game import Game
from takuroku_rules.core.knowledge import Knowledge
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Preview
from takuroku_rules.table.decide import decide


def preview(game: Game, knowledge: Knowledge, seat: str, command: Command, inputs: Inputs) -> Preview:
    """`inputs` has no dice. Raises the `Refusal` that the command would get."""
    try:
        events = decide(game, knowledge, seat, command, inputs)
    except DiceNeeded as needed:
        return Preview(to=needed.to, draws=True, lines=[], seen=inputs.seq - 1)
    view = Viewpoint(game, knowledge.public, ONLOOKER)
    lines = (line_at(view, seq, inputs.now, event) for seq, event in enumerate(events, inputs.seq))
    return Preview(to=events[0].to, draws=False, lines=[line for line in lines if line], seen=inputs.seq - 1)
