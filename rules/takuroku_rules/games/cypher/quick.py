"""`2D10H+5>=12` is a check and `1D10H+5>=12` a random check. With no comparison they give the total alone."""

from msgspec import Struct

from takuroku_rules import kit
from takuroku_rules.kit import Odds, Outcome, Refusal, Text

from . import words
from .odds import check_odds
from .rules import DICE_IN_A_THROW, Mode, Reading, outcome_of, outcomes_against

FARTHEST_FOR_ODDS = 10_000
_MODES = {count: mode for mode, count in DICE_IN_A_THROW.items()}


class _QuickCheck(Struct, frozen=True):
    quick: kit.Quick
    mode: Mode

    def roll(self, dice: kit.Dice) -> kit.Rolled:
        reading = Reading.thrown(self.mode, dice)
        total = reading.value + self.quick.modifier
        outcome = outcome_of(total, self.quick.target, fumble=reading.fumble)
        steps = f"({self.quick.text(QuickChecks.die)})", reading.text() + self.quick.signed_modifier, total
        verdict = (words.DICE_OUTCOMES[outcome],) if outcome else ()
        return kit.Rolled.of(*steps, *verdict, total=total, outcome=outcome, rows=(reading.row(),))

    def outcomes(self) -> tuple[Outcome, ...]:
        return outcomes_against(self.quick.target)

    def outcome_for(self, total: int, rolled: kit.Rolled) -> Outcome | None:
        return outcome_of(total, self.quick.target, fumble=rolled.outcome == "fumble")

    def odds(self) -> Odds:
        if self.quick.target is None:
            raise kit.no_target()
        if self.quick.target - self.quick.modifier > FARTHEST_FOR_ODDS:
            problem = Text(
                "確率を出せるのは、目標値と判定値の差が{most:,}までのときです。",
                "Odds are worked out for a target at most {most:,} above the check value.",
            )
            raise Refusal("no_odds", problem.fill(most=FARTHEST_FOR_ODDS))
        return check_odds(self.mode, self.quick.modifier, self.quick.target)


class QuickChecks(kit.QuickForm):
    die = "D10H"

    def read(self, quick: kit.Quick) -> kit.Rollable:
        if quick.count not in _MODES or quick.comparison not in (None, ">=") or quick.at is not None:
            problem = Text(
                "2D10H+5>=12 か 1D10H+5>=12 の形で書いてください。目標値は省略できます。",
                "Write it as 2D10H+5>=12 or 1D10H+5>=12, with or without the target.",
            )
            raise Refusal("bad_notation", problem)
        return _QuickCheck(quick, _MODES[quick.count])
