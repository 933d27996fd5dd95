"""Exact chances."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct

from takuroku_events.text import Text
from takuroku_rules.outcome import OUTCOME_WORDS, Outcome


class Risk(Struct, frozen=True):
    """Something that may happen beside any outcome, such as Despair."""

    key: str
    label: Text
    chance: Fraction


class Odds(Struct, frozen=True):
    outcomes: dict[Outcome, Fraction]
    """Exclusive, best first, none of them zero, and summing to 1."""
    risks: tuple[Risk, ...] = ()

    @classmethod
    def tally(cls, ways: Iterable[tuple[Outcome, int | Fraction]], risks: tuple[Risk, ...] = ()) -> "Odds":
        """Add up weighted cases that together cover every way the dice can fall."""
        weights: defaultdict[Outcome, int | Fraction] = defaultdict(int)
        for outcome, weight in ways:
            weights[outcome] += weight
        whole = sum(weights.values())
        return cls(
            {outcome: Fraction(weights[outcome]) / whole for outcome in OUTCOME_WORDS if weights[outcome]}, risks
        )


class Forecast(Struct, frozen=True):
    """What a seat is shown before it chooses: the odds of one option, or a line of advice, or both."""

    label: Text
    odds: Odds | None = None
