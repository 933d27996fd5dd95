"""What one command is decided with: the table as its sender knows it, the clock, the dice and the entries it cites."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_events.log.audience import Audience, Reader, may_read
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.event import Event, Recorded
from takuroku_rules.core.state import State
from takuroku_rules.core.terms import Terms
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.values.versions import Version

if TYPE_CHECKING:
    from takuroku_rules.core.game import Game


class RecordingDice(Dice, Protocol):
    drawn: list[tuple[int, int]]


class Inputs(Struct, frozen=True):
    seq: int
    """Of the command's first entry."""
    now: str
    """The `at` of its entries."""
    dice: RecordingDice | None = None
    """Without dice, a command that would draw raises `DiceNeeded`."""
    cited: Sequence[Recorded] = ()
    """The threads of what the command cites, in order, and whole: `Context.cited` asks who may read them."""
    version: Version | None = None
    """The rules that once decided the command, to decide it again. None for today's."""


class DiceNeeded(Exception):
    """The command is in order, and is about to draw under these terms, for these readers."""

    def __init__(self, terms: Terms, to: Audience | None) -> None:
        self.terms, self.to = terms, to


class _Withheld(Struct):
    terms: Terms
    to: Audience | None

    def roll(self, sides: int) -> int:
        raise DiceNeeded(self.terms, self.to)


class Context(Viewpoint):
    def __init__(self, game: "Game", state: State, reader: Reader, inputs: Inputs) -> None:
        super().__init__(game, state, reader)
        self._inputs = inputs
        if inputs.version is not None:
            self.version = inputs.version
        self.seq = inputs.seq
        """Of the next event. Checks, characters and effects take their ids from it."""
        self.now = inputs.now
        self.drawing: tuple[Terms, Audience | None] | None = None

    def dice(self, terms: Terms, to: Audience | None = None) -> Dice:
        """The dice for the command's one roll. Refuse first whatever can be refused: a drawn die spends the seed."""
        self.drawing = terms, to
        return self._inputs.dice or _Withheld(terms, to)

    @property
    def earlier(self) -> Sequence[Recorded]:
        """All that was fetched for the command, whoever may read it."""
        return self._inputs.cited

    def thread(self, thread: int) -> list[Recorded]:
        return [recorded for recorded in self._inputs.cited if recorded.thread == thread]

    def cited(self, seq: int) -> tuple[Recorded, Event]:
        """An entry that the command cites and that its sender may read, at least since it was revealed."""
        for recorded in self._inputs.cited:
            event = recorded.event
            if recorded.entry.seq == seq and event and (self.is_public(recorded) or self._reads(recorded, event)):
                return recorded, event
        raise Refusal("unknown_entry", Text("その発言やロールは見つかりません。", "There is no such entry to be read."))

    def is_public(self, recorded: Recorded) -> bool:
        """A message counts as revealed whichever of its wordings was."""
        seq = recorded.entry.seq
        reveals = ((e.reveal.seq, e.thread) for other in self._inputs.cited if (e := other.event) and e.reveal)
        return recorded.entry.audience == "all" or any(seq in revealed for revealed in reveals)

    def _reads(self, recorded: Recorded, event: Event) -> bool:
        return may_read(self.reader, recorded.entry, event.to)
