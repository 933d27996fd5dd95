"""One command several times over: `x3 2D6`."""

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_events.text import Text
from takuroku_rules.display.lines import DiceRow
from takuroku_rules.notation.rolled import Rollable, Rolled
from takuroku_rules.values.odds import Odds


class Repeat(Struct, frozen=True):
    times: int
    command: Rollable

    def roll(self, dice: Dice) -> Rolled:
        results = {f"#{turn}": self.command.roll(dice) for turn in range(1, self.times + 1)}
        words = Text(
            "\n\n".join(f"{turn}\n{result.text}" for turn, result in results.items()),
            "\n\n".join(f"{turn}\n{result.english or result.text}" for turn, result in results.items()),
        )
        rows = tuple(
            DiceRow(row.dice, Text.of(f"{turn} ") + row.label if row.label else Text.of(turn))
            for turn, result in results.items()
            for row in result.rows
        )
        return Rolled.of(words, rows=rows)

    def odds(self) -> Odds:
        """The odds of each single roll."""
        return self.command.odds()
