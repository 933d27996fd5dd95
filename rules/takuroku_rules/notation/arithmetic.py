"""Sums of dice and numbers: how each part is written, rolled and weighed."""

import operator
from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.display.lines import DiceRow, Die, Mark
from takuroku_rules.notation.spread import Spread, Weigher

TENS_AND_UNITS = 66
"""In a sum, a die of 66 sides is two d6 read as digits."""


def _nearest(dividend: int, divisor: int) -> int:
    """Halves go away from zero."""
    size = (2 * abs(dividend) + abs(divisor)) // (2 * abs(divisor))
    return size if (dividend < 0) == (divisor < 0) else -size


_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "/F": operator.floordiv,
    "/U": lambda dividend, divisor: -(-dividend // divisor),
    "/R": _nearest,
}


class Part(Protocol):
    @property
    def text(self) -> str: ...

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        """The value and its working. The dice that fell are added to `rows`."""

    def spread(self, weigher: Weigher) -> Spread: ...


class Number(Struct, frozen=True):
    value: int

    @property
    def text(self) -> str:
        return str(self.value)

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        return self.value, self.text

    def spread(self, weigher: Weigher) -> Spread:
        return {self.value: 1}


class Keep(Struct, frozen=True):
    how: str
    """KH, KL, DH or DL."""
    number: int

    @property
    def highest(self) -> bool:
        return self.how in ("KH", "DL")

    def kept_of(self, count: int) -> int:
        named = min(self.number, count)
        return named if self.how[0] == "K" else count - named


class Handful(Struct, frozen=True):
    count: int
    sides: int
    keep: Keep | None = None
    sort: bool = False

    @property
    def text(self) -> str:
        return f"{self.count}D{self.sides}" + (f"{self.keep.how}{self.keep.number}" if self.keep else "")

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        if self.sides == TENS_AND_UNITS:
            faces = [10 * dice.roll(6) + dice.roll(6) for _ in range(self.count)]
        else:
            faces = [dice.roll(self.sides) for _ in range(self.count)]
        if self.keep or self.sort:
            faces.sort()
        kept = self.keep.kept_of(self.count) if self.keep else self.count
        first = self.count - kept if self.keep and self.keep.highest else 0
        shown: list[Die] = []
        for place, face in enumerate(faces):
            mark: Mark = "plain" if first <= place < first + kept else "dropped"
            if self.sides == TENS_AND_UNITS:
                shown += [Die(6, digit, mark) for digit in divmod(face, 10)]
            else:
                shown.append(Die(self.sides, face, mark))
        if shown:
            rows.append(DiceRow(tuple(shown)))
        total = sum(faces[first : first + kept])
        return total, f"{total}[{','.join(map(str, faces))}]"

    def spread(self, weigher: Weigher) -> Spread:
        kept = self.keep.kept_of(self.count) if self.keep else self.count
        if self.sides == TENS_AND_UNITS:
            faces = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        elif kept == self.count:
            return weigher.sum_of(self.count, self.sides)
        else:
            faces = list(range(1, self.sides + 1))
        return weigher.best_of(self.count, faces[::-1] if self.keep and self.keep.highest else faces, kept)


class Negative(Struct, frozen=True):
    inner: Part

    @property
    def text(self) -> str:
        return f"-{self.inner.text}"

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        value, working = self.inner.roll(dice, rows)
        return -value, f"-{working}"

    def spread(self, weigher: Weigher) -> Spread:
        return weigher.combine({0: 1}, self.inner.spread(weigher), operator.sub)


class Brackets(Struct, frozen=True):
    inner: Part

    @property
    def text(self) -> str:
        return f"({self.inner.text})"

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        value, working = self.inner.roll(dice, rows)
        return value, f"({working})"

    def spread(self, weigher: Weigher) -> Spread:
        return self.inner.spread(weigher)


class Operation(Struct, frozen=True):
    operation: str
    """An operator, and after `/` the letter for its rounding."""
    operand: Part

    def around(self, operand: str) -> str:
        return f"{self.operation[0]}{operand}{self.operation[1:]}"


class Chain(Struct, frozen=True):
    """Steps of equal precedence, from left to right. It is flat so that a long sum needs no deep recursion."""

    first: Part
    steps: tuple[Operation, ...]

    @property
    def text(self) -> str:
        return self.first.text + "".join([step.around(step.operand.text) for step in self.steps])

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        value, working = self.first.roll(dice, rows)
        for step in self.steps:
            operand, shown = step.operand.roll(dice, rows)
            if operand == 0 and step.operation[0] == "/":
                problem = Text("割る数 {divisor} が0になりました。", "The divisor {divisor} came to zero.")
                raise Refusal("division_by_zero", problem.fill(divisor=shown))
            value = _OPERATIONS[step.operation](value, operand)
            working += step.around(shown)
        return value, working

    def spread(self, weigher: Weigher) -> Spread:
        spread = self.first.spread(weigher)
        for step in self.steps:
            operand = step.operand.spread(weigher)
            if 0 in operand and step.operation[0] == "/":
                problem = Text(
                    "割る数が0になることがあるため、確率は出せません。",
                    "There are no odds: a divisor can come to zero.",
                )
                raise Refusal("no_odds", problem)
            spread = weigher.combine(spread, operand, _OPERATIONS[step.operation])
        return spread


def value_of(part: Part) -> int | None:
    """What a part comes to, or None if that depends on dice."""
    match part:
        case Number(value):
            return value
        case Brackets(inner):
            return value_of(inner)
        case Negative(inner):
            return None if (size := value_of(inner)) is None else -size
        case Chain(first, steps):
            total = value_of(first)
            for step in steps:
                if total is None or (operand := value_of(step.operand)) is None:
                    return None
                total = _OPERATIONS[step.operation](total, operand)
            return total
    return None
