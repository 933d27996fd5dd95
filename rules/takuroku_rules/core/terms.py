"""What a roll depends on besides its dice, and the verdict that the dice then give."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_rules.values.odds import Odds
from takuroku_rules.values.outcome import Outcome

R = TypeVar("R")


class Verdict(Struct, Generic[R], frozen=True):
    total: int | None
    outcome: Outcome | None
    reading: R
    """How the game read the dice, in a type of its own."""


class Terms(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that a roll depends on but its dice: base, pool, each modifier and its source, target and house rules."""

    def roll(self, dice: Dice) -> Verdict[Any]:
        raise NotImplementedError

    def odds(self) -> Odds | None:
        """None where the roll has no outcome of its own."""
        return None

    def outcomes(self) -> tuple[Outcome, ...]:
        """The outcomes that a roll of this kind can have. A correction may name only these."""
        return ()

    def outcome_for(self, total: int, *, fumble: bool) -> Outcome | None:
        """The outcome of a total. `fumble` is passed in, because it depends on the dice and not on the total."""
        return None
