"""Cypher's arithmetic: throwing the dice, judging a total, ranking a contest and reading a draw of cards."""

from typing import Literal, NamedTuple

from msgspec import Struct

from takuroku_rules import kit
from takuroku_rules.kit import Outcome

SIDES = 10
MIRACLE_COST = 1
HEROISM_LEVELS = 2
HEROISM_ROUNDS = 10
PERSONAL_CARDS = 3

Mode = Literal["2D10H", "1D10"]
DICE_IN_A_THROW: dict[Mode, int] = {"2D10H": 2, "1D10": 1}

Throw = tuple[int, ...]


def adds_a_throw(throw: Throw) -> bool:
    return min(throw) == SIDES


def is_fumble(first: Throw) -> bool:
    return max(first) == 1


class Reading(Struct, frozen=True):
    throws: tuple[Throw, ...]
    """The first throw, and then each added one. A throw is worth its higher die."""

    @classmethod
    def thrown(cls, mode: Mode, dice: kit.Dice) -> "Reading":
        throws: list[Throw] = []
        while not throws or adds_a_throw(throws[-1]):
            throws.append(tuple(dice.roll(SIDES) for _ in range(DICE_IN_A_THROW[mode])))
        return cls(tuple(throws))

    @property
    def value(self) -> int:
        return sum(map(max, self.throws))

    @property
    def fumble(self) -> bool:
        return is_fumble(self.throws[0])

    def text(self) -> str:
        """As in `10[10,10]+9[3,9]`."""
        return "+".join(f"{max(throw)}[{','.join(map(str, throw))}]" for throw in self.throws)

    def row(self) -> kit.DiceRow:
        def mark(throw: Throw, place: int) -> kit.Mark:
            if self.fumble:
                return "bad"
            return "counted" if place == throw.index(max(throw)) else "dropped"

        return kit.DiceRow(
            tuple(kit.Die(SIDES, face, mark(t, place)) for t in self.throws for place, face in enumerate(t))
        )


def outcome_of(total: int, target: int | None, *, fumble: bool) -> Outcome | None:
    if fumble:
        return "fumble"
    if target is None:
        return None
    return "success" if total >= target else "failure"


class Standing(NamedTuple):
    """The sort key for a side of a contest. The greater ranks higher, and equal ones are tied."""

    unfumbled: bool
    total: int
    passive: bool

    @classmethod
    def of(cls, total: int, *, passive: bool, fumble: bool = False) -> "Standing":
        return cls(not fumble, 0 if fumble else total, passive)


def luck_of(matches: int, *, plus_one: bool) -> Outcome:
    """`matches` is how many of the character's three cards were drawn."""
    if plus_one:
        return "fumble"
    return "critical" if matches > 1 else "success" if matches else "failure"


def starting_skill_points(level: int, *, plus_one: bool) -> int:
    return level if plus_one else 2 * level


def outcomes_against(target: int | None) -> tuple[Outcome, ...]:
    return ("fumble",) if target is None else ("success", "failure", "fumble")
