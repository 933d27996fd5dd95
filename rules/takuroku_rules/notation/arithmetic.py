"""Expressions of dice and numbers: how each is written and rolled, and the values that it can give."""

import operator
from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.display.lines import DiceRow, Die, Mark
from takuroku_rules.notation.distribution import Distribution, WayCounter

TENS_AND_UNITS = 66
"""In a sum, a die of 66 sides is two d6 read as digits."""


def _nearest(dividend: int, divisor: int) -> int:
    """Divides and rounds to the nearest integer, with halves going away from zero."""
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


class Expression(Protocol):
    @property
    def text(self) -> str: ...

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        """Returns the value and its written working, and adds the rolled dice to `rows`."""

    def distribution(self, counter: WayCounter) -> Distribution: ...


class Number(Struct, frozen=True):
    value: int

    @property
    def text(self) -> str:
        return str(self.value)

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        return self.value, self.text

    def distribution(self, counter: WayCounter) -> Distribution:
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


class DiceTerm(Struct, frozen=True):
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

    def distribution(self, counter: WayCounter) -> Distribution:
        kept = self.keep.kept_of(self.count) if self.keep else self.count
        if self.sides == TENS_AND_UNITS:
            faces = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        elif kept == self.count:
            return counter.sum_of(self.count, self.sides)
        else:
            faces = list(range(1, self.sides + 1))
        return counter.best_of(self.count, faces[::-1] if self.keep and self.keep.highest else faces, kept)


class Negative(Struct, frozen=True):
    inner: Expression

    @property
    def text(self) -> str:
        return f"-{self.inner.text}"

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        value, working = self.inner.roll(dice, rows)
        return -value, f"-{working}"

    def distribution(self, counter: WayCounter) -> Distribution:
        return counter.combine({0: 1}, self.inner.distribution(counter), operator.sub)


class Brackets(Struct, frozen=True):
    inner: Expression

    @property
    def text(self) -> str:
        return f"({self.inner.text})"

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        value, working = self.inner.roll(dice, rows)
        return value, f"({working})"

    def distribution(self, counter: WayCounter) -> Distribution:
        return self.inner.distribution(counter)


class Operation(Struct, frozen=True):
    sign: str
    """An operator, and after `/` the letter for its rounding."""
    operand: Expression

    def around(self, operand: str) -> str:
        return f"{self.sign[0]}{operand}{self.sign[1:]}"


class Chain(Struct, frozen=True):
    """Operations of equal precedence, from left to right. A flat list spares a long sum deep recursion."""

    first: Expression
    operations: tuple[Operation, ...]

    @property
    def text(self) -> str:
        return self.first.text + "".join([operation.around(operation.operand.text) for operation in self.operations])

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        value, working = self.first.roll(dice, rows)
        for operation in self.operations:
            operand, shown = operation.operand.roll(dice, rows)
            if operand == 0 and operation.sign[0] == "/":
                problem = Text("割る数 {divisor} が0になりました。", "The divisor {divisor} came to zero.")
                raise Refusal("division_by_zero", problem.fill(divisor=shown))
            value = _OPERATIONS[operation.sign](value, operand)
            working += operation.around(shown)
        return value, working

    def distribution(self, counter: WayCounter) -> Distribution:
        counts = self.first.distribution(counter)
        for operation in self.operations:
            operand = operation.operand.distribution(counter)
            if 0 in operand and operation.sign[0] == "/":
                problem = Text(
                    "割る数が0になることがあるため、確率は出せません。",
                    "There are no odds: a divisor can come to zero.",
                )
                raise Refusal("no_odds", problem)
            counts = counter.combine(counts, operand, _OPERATIONS[operation.sign])
        return counts


def value_of(expression: Expression) -> int | None:
    """The expression's value, or None if it depends on dice."""
    match expression:
        case Number(value):
            return value
        case Brackets(inner):
            return value_of(inner)
        case Negative(inner):
            return None if (size := value_of(inner)) is None else -size
        case Chain(first, operations):
            total = value_of(first)
            for operation in operations:
                if total is None or (operand := value_of(operation.operand)) is None:
                    return None
                total = _OPERATIONS[operation.sign](total, operand)
            return total
    return None
