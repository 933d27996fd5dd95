"""Fudge dice, `4DF`: each shows −1, 0 or +1."""

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_rules.display.lines import DiceRow, Die
from takuroku_rules.notation.distribution import Distribution, WayCounter

_SIDES = 3
_BLANK = 2
"""The face that counts as 0."""
_SYMBOLS = {1: "−", 2: "0", 3: "+"}


class FudgeDice(Struct, frozen=True):
    count: int

    @property
    def text(self) -> str:
        return f"{self.count}DF"

    def roll(self, dice: Dice, rows: list[DiceRow]) -> tuple[int, str]:
        faces = [dice.roll(_SIDES) for _ in range(self.count)]
        if faces:
            rows.append(DiceRow(tuple(Die(_SIDES, face, symbol=_SYMBOLS[face]) for face in faces)))
        values = [face - _BLANK for face in faces]
        return sum(values), f"{sum(values)}[{','.join(map(str, values))}]"

    def distribution(self, counter: WayCounter) -> Distribution:
        return {total - _BLANK * self.count: ways for total, ways in counter.sum_of(self.count, _SIDES).items()}
