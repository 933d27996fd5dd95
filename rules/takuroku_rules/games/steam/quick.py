"""`5SB+5>=22` is a check against a known target, and `5SB+5@12` first rolls the Master's 2D6 + 12."""

from msgspec import Struct
from msgspec.structs import replace

from takuroku_rules import kit
from takuroku_rules.kit import Odds, Outcome, Refusal, Text

from . import words
from .odds import check_odds, despair_risk, plain_totals
from .rules import PLAIN_DICE, outcome_of, success_level
from .terms import TargetTerms, dice_row, throw

DIE = "SB"


class _QuickCheck(Struct, frozen=True):
    quick: kit.Quick

    def roll(self, dice: kit.Dice) -> kit.Rolled:
        quick, target = self.quick, self.quick.target
        steps: list[Text | str | int] = [f"({quick.text(DIE)})"]
        rows: list[kit.DiceRow] = []
        if quick.at is not None:
            masters = TargetTerms(difficulty=quick.at).roll(dice)
            target = masters.total
            steps.append(words.TARGET + Text.of(f" {masters.reading}{quick.at:+}={target}"))
            rows.append(replace(dice_row(masters.reading), label=words.TARGET))
        thrown = throw(dice, quick.count)
        total = thrown.value + quick.modifier
        steps += [f"{thrown}{quick.signed_modifier}", total]
        figures: dict[str, int | bool] = {}
        outcome = None
        if target is not None:
            level = figures["level"] = success_level(total, target)
            outcome = outcome_of(level)
            steps += [words.level_words(level), words.result_words(level)]
        figures["despair"] = thrown.despairs
        if thrown.despairs:
            steps.append(words.DESPAIR)
        return kit.Rolled.of(*steps, total=total, outcome=outcome, rows=(*rows, dice_row(thrown)), extra=figures)

    def outcomes(self) -> tuple[Outcome, ...]:
        return () if self.quick.target is None and self.quick.at is None else ("success", "failure")

    def outcome_for(self, total: int, rolled: kit.Rolled) -> Outcome | None:
        if rolled.total is None or "level" not in rolled.extra:
            return None
        return outcome_of(rolled.extra["level"] + total - rolled.total)

    def odds(self) -> Odds:
        quick = self.quick
        if quick.at is not None:
            targets = plain_totals(quick.at)
        elif quick.target is not None:
            targets = {quick.target: 1}
        else:
            raise kit.no_target()
        # `takuroku odds` always answers with the chance of Despair, even where two dice make it 0.
        return replace(check_odds(quick.count, quick.modifier, targets), risks=(despair_risk(quick.count),))


class QuickChecks(kit.QuickForm):
    die = DIE

    def read(self, quick: kit.Quick) -> kit.Rollable:
        two_targets = quick.target is not None and quick.at is not None
        if quick.count < PLAIN_DICE or quick.comparison not in (None, ">=") or two_targets:
            problem = Text(
                "SBはダイス2個以上で、5SB+5>=22（目標値）か 5SB+5@12（難易度修正）の形で書きます。",
                "SB takes two dice or more, and either a target, as in 5SB+5>=22, or a difficulty, as in 5SB+5@12.",
            )
            raise Refusal("bad_notation", problem)
        return _QuickCheck(quick)
