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
    """The game's own account of how the dice were read."""


class Terms(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that a roll depends on but its dice: base, pool, each modifier and its source, target and house rules."""

    def roll(self, dice: Dice) -> Verdict[Any]:
        raise NotImplementedError

    def odds(self) -> Odds | None:
        """None where the roll has no outcome of its own."""
        return None

    def outcomes(self) -> tuple[Outcome, ...]:
        """Those that a roll of this kind can have, and so all that a correction may name."""
        return ()

    def outcome_for(self, total: int, *, fumble: bool) -> Outcome | None:
        """How a total is judged. Whether the dice fumbled does not depend on it."""
        return None
