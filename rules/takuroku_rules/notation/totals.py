"""Commands that come to one number: `2D6+1>=7`, `D66` and `C(7/2)`."""

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_rules.display.lines import DiceRow, Die
from takuroku_rules.notation.arithmetic import DiceTerm, Expression, Number
from takuroku_rules.notation.comparison import Comparison
from takuroku_rules.notation.exploding import distribution_for_target
from takuroku_rules.notation.rolled import Rolled, WithoutOutcome, no_target
from takuroku_rules.values.odds import Odds
from takuroku_rules.values.outcome import OUTCOME_WORDS, Outcome


class Total(Struct, frozen=True):
    sum: Expression
    test: Comparison | None = None
    open_test: str = ""
    """A comparison with `?` as its target, which the GM judges."""

    def roll(self, dice: Dice) -> Rolled:
        rows: list[DiceRow] = []
        total, working = self.sum.roll(dice, rows)
        command = f"({self.sum.text}{self.test or self.open_test})"
        steps = (command, total) if self._is_one_value() else (command, working, total)
        if self.test is None:
            return Rolled.of(*steps, total=total, rows=tuple(rows))
        outcome = _judge(self.test, total)
        return Rolled.of(*steps, OUTCOME_WORDS[outcome], total=total, outcome=outcome, rows=tuple(rows))

    def odds(self) -> Odds:
        if self.test is None:
            raise no_target()
        counts = distribution_for_target(self.sum, self.test.target)
        return Odds.tally((_judge(self.test, total), ways) for total, ways in counts.items())

    def outcomes(self) -> tuple[Outcome, ...]:
        return ("success", "failure") if self.test or self.open_test else ()

    def outcome_for(self, total: int, rolled: Rolled) -> Outcome | None:
        return _judge(self.test, total) if self.test else rolled.outcome

    def _is_one_value(self) -> bool:
        term = self.sum
        return isinstance(term, Number) or (isinstance(term, DiceTerm) and term.count <= 1 and not term.keep)


def _judge(test: Comparison, total: int) -> Outcome:
    return "success" if test.holds(total) else "failure"


class TensAndUnits(WithoutOutcome, Struct, frozen=True):
    order: str
    """A or S for ascending, D for descending, N or nothing for as rolled."""

    def roll(self, dice: Dice) -> Rolled:
        faces = [dice.roll(6), dice.roll(6)]
        if self.order in ("A", "S", "D"):
            faces.sort(reverse=self.order == "D")
        total = 10 * faces[0] + faces[1]
        row = DiceRow(tuple(Die(6, face) for face in faces))
        return Rolled.of(f"(D66{self.order})", total, total=total, rows=(row,))


class Calculation(WithoutOutcome, Struct, frozen=True):
    text: str
    value: int

    def roll(self, dice: Dice) -> Rolled:
        return Rolled.of(f"c{self.text}", self.value, total=self.value)
