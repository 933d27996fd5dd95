"""Turns a sum's parse tree into an expression, and refuses the mistakes that show before any die is rolled."""

from typing import Any

from lark import Token, Tree

from takuroku_rules.notation import faults, limits
from takuroku_rules.notation.arithmetic import (
    TENS_AND_UNITS,
    Brackets,
    Chain,
    DiceTerm,
    Expression,
    Keep,
    Negative,
    Number,
    Operation,
    value_of,
)
from takuroku_rules.notation.exploding import ExplodingDice
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.fudge import FudgeDice

Node = Any
"""A tree, a token, or None for an optional part that is absent. The grammar says which."""

_USUAL_SIDES = 6
_KEEP_SPELLINGS = {"MAX": "KH", "MIN": "KL", "K": "KH", "D": "DL"}
_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}


def place_of(node: Node) -> int:
    return int(node.meta.start_pos if isinstance(node, Tree) else node.start_pos)


class SumReader:
    def __init__(self, *, sort: bool = False) -> None:
        self._sort = sort
        self.dice = 0
        """How many dice have been asked for so far."""

    def expression(self, node: Node) -> Expression:
        if isinstance(node, Token):
            return Number(100 if node == "%" else int(node))
        match str(node.data), node.children:
            case "sum" | "product", [only]:
                return self.expression(only)
            case "sum" | "product", [first, *operations]:
                return Chain(self.expression(first), tuple(map(self._operation, operations)))
            case "modifier", operations:
                return Chain(Number(0), tuple(map(self._operation, operations)))
            case "signed", [*minuses, inner]:
                return Negative(self.expression(inner)) if len(minuses) % 2 else self.expression(inner)
            case "dice", [count, sides, keep]:
                return self._dice_term(self.count(count), sides, keep)
            case "die", [sides, keep]:
                return self._dice_term(1, sides, keep)
            case "exploding", [count, sides, mark]:
                return self._exploding(self._dice_of(count), self.sides(sides), mark)
            case "fudge", [count]:
                return FudgeDice(self._dice_of(count))
        return Brackets(self.expression(node.children[0]))

    def number(self, node: Node) -> int:
        value = value_of(self.expression(node))
        if value is None:
            raise Fault(faults.DICE_IN_NUMBER, place_of(node))
        return value

    def at_least(self, least: int, node: Node) -> int:
        number = self.number(node)
        if number < least:
            raise Fault(faults.TOO_FEW.fill(least=least), place_of(node))
        return number

    def count(self, node: Node, least: int = 0) -> int:
        return limits.DICE_IN_TERM.check(self.at_least(least, node))

    def sides(self, node: Node) -> int:
        sides = self.number(node)
        if sides < 1:
            raise Fault(faults.NO_SIDES, place_of(node))
        return limits.SIDES.check(sides)

    def _dice_term(self, count: int, typed_sides: Node, keep: Node) -> DiceTerm:
        sides = _USUAL_SIDES if typed_sides is None else self.sides(typed_sides)
        self.dice += 2 * count if sides == TENS_AND_UNITS else count
        kept = self._keep(*keep.children) if keep else None
        # `1d20d6` drops every die, and is more likely two rolls run together.
        if kept and keep.children[0] == "D" and not kept.kept_of(count):
            raise Fault(faults.DROPS_ALL, place_of(keep))
        return DiceTerm(count, sides, kept, self._sort)

    def _dice_of(self, typed_count: Node) -> int:
        count = 1 if typed_count is None else self.count(typed_count)
        self.dice += count
        return count

    def _exploding(self, count: int, sides: int, mark: Token) -> ExplodingDice:
        if sides in (1, TENS_AND_UNITS):
            raise Fault(faults.ENDLESS if sides == 1 else faults.CANNOT_EXPLODE, place_of(mark))
        return ExplodingDice(count, sides)

    def _keep(self, how: Token, number: Node = None) -> Keep:
        return Keep(_KEEP_SPELLINGS.get(how, str(how)), 1 if number is None else self.at_least(0, number))

    def _operation(self, node: Node) -> Operation:
        operator, operand = _OPERATORS[node.data], self.expression(node.children[0])
        if operator in "+-" and isinstance(operand, Negative):
            return Operation("-" if operator == "+" else "+", operand.inner)
        if operator == "/":
            if value_of(operand) == 0:
                raise Fault(faults.ZERO_DIVISOR, place_of(node.children[0]))
            if rounding := node.children[1]:
                operator += rounding.children[0].replace("C", "U")
        return Operation(operator, operand)
