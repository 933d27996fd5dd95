"""`5SB+5>=22` is a check against a known target, and `5SB+5@12` first rolls the Master's 2D6 + 12."""

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.dice import Dice
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.display import DiceRow
from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.odds import check_odds, despair_risk, plain_totals
from takuroku_rules.games.steam.rules import PLAIN_DICE, outcome_of, success_level
from takuroku_rules.games.steam.terms import TargetTerms, dice_row, throw
from takuroku_rules.notation import Quick, QuickForm, Rollable, Rolled, no_target
from takuroku_rules.odds import Odds

DIE = "SB"


class _QuickCheck(Struct, frozen=True):
    quick: Quick

    def roll(self, dice: Dice) -> Rolled:
        quick, target = self.quick, self.quick.target
        steps: list[Text | str | int] = [f"({quick.text(DIE)})"]
        rows: list[DiceRow] = []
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
        return Rolled.of(*steps, total=total, outcome=outcome, rows=(*rows, dice_row(thrown)), extra=figures)

    def odds(self) -> Odds:
        quick = self.quick
        if quick.at is not None:
            targets = plain_totals(quick.at)
        elif quick.target is not None:
            targets = {quick.target: 1}
        else:
            raise no_target()
        # `takuroku odds` always answers with the chance of Despair, even where two dice make it 0.
        return replace(check_odds(quick.count, quick.modifier, targets), risks=(despair_risk(quick.count),))


class QuickChecks(QuickForm):
    die = DIE

    def read(self, quick: Quick) -> Rollable:
        two_targets = quick.target is not None and quick.at is not None
        if quick.count < PLAIN_DICE or quick.comparison not in (None, ">=") or two_targets:
            problem = Text(
                "SBはダイス2個以上で、5SB+5>=22（目標値）か 5SB+5@12（難易度修正）の形で書きます。",
                "SB takes two dice or more, and either a target, as in 5SB+5>=22, or a difficulty, as in 5SB+5@12.",
            )
            raise Refusal("bad_notation", problem)
        return _QuickCheck(quick)
