"""The exact odds of a roll's outcomes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import prod
from typing import TypeVar

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_events.text import Text
from takuroku_rules.values.outcome import OUTCOME_WORDS, Outcome

T = TypeVar("T")
_MOST_DICE = 96_000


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

    def opposite(self) -> "Odds":
        """The odds for someone who wants the roll to fail."""
        wins = ("critical", "success")
        return Odds.tally(("failure" if outcome in wins else "success", p) for outcome, p in self.outcomes.items())


class Forecast(Struct, frozen=True):
    """What a seat is shown before it chooses: the odds of one option, or a line of advice, or both."""

    label: Text
    odds: Odds | None = None


def every_throw(roll: Callable[[Dice], T], most: int) -> list[tuple[T, Fraction]] | None:
    """What `roll` gives for each way that its dice can fall, with the chance of it. None if there are over `most`."""
    results, dice = [], _CountingDice()
    for _ in range(most):
        results.append((roll(dice), Fraction(1, prod(sides for sides, _ in dice.faces))))
        if len(dice.faces) * most > _MOST_DICE:
            return None
        if not dice.advance():
            return results
    return None


class _CountingDice:
    """Dice that step through every possible throw, like an odometer. A roll that draws an extra die adds a digit."""

    def __init__(self) -> None:
        self.faces: list[tuple[int, int]] = []
        self._place = 0

    def roll(self, sides: int) -> int:
        if self._place == len(self.faces):
            self.faces.append((sides, 1))
        self._place += 1
        return self.faces[self._place - 1][1]

    def advance(self) -> bool:
        self._place = 0
        while self.faces:
            sides, face = self.faces.pop()
            if face < sides:
                self.faces.append((sides, face + 1))
                return True
        return False
