from fractions import Fraction

import icepool
import pytest

from takuroku.testing import refused
from takuroku_events.fairness.dice import GivenDice
from takuroku_rules.games import game_named
from takuroku_rules.games.yuragi.odds import odds_of, sensible
from takuroku_rules.games.yuragi.rules import Target
from takuroku_rules.notation import parse


def quick(text):
    return parse(text, game_named("yuragi").quick)


class TestJudging:
    @pytest.mark.parametrize(
        ("total", "difficulty", "outcome"),
        [
            (9, 8, "success"),
            (8, 8, "success"),
            (7, 8, "intermediate"),
            (4, 8, "intermediate"),
            (3, 8, "failure"),
            (4, 7, "intermediate"),
            (3, 7, "failure"),
            (0, 0, "success"),
            (0, 1, "failure"),
            (0, -3, "success"),
        ],
    )
    def test_a_total_succeeds_at_the_difficulty_and_fails_under_half_of_it(self, total, difficulty, outcome):
        assert Target(difficulty).outcome(total, spoiled=False) == outcome

    def test_a_one_fails_whatever_the_total(self):
        assert Target(2).outcome(30, spoiled=True) == "failure"

    def test_the_house_rule_moves_only_the_tie(self):
        outcomes = [Target(8, tie_is_intermediate=True).outcome(total, spoiled=False) for total in (3, 7, 8, 9)]
        assert outcomes == ["failure", "intermediate", "intermediate", "success"]


class TestOdds:
    @pytest.mark.parametrize(("dice", "chance"), [(1, "1/6"), (2, "11/36"), (3, "91/216")])
    def test_the_chance_of_a_one_is_not_the_rulebooks_30_and_50_percent(self, dice, chance):
        assert odds_of(dice, 0, Target(0)).outcomes["failure"] == Fraction(chance)

    @pytest.mark.parametrize("tie", [False, True])
    @pytest.mark.parametrize(
        ("dice", "flat", "difficulty"), [(1, 0, 5), (2, 4, 12), (3, 2, 23), (7, 3, 33), (12, 0, 60)]
    )
    def test_icepool_agrees(self, dice, flat, difficulty, tie):
        def judged(total):
            if total * 2 < difficulty:
                return "failure"
            return "success" if total >= difficulty + tie else "intermediate"

        theirs = (dice @ icepool.Die([-1000, 2, 3, 4, 5, 6]) + flat).map(judged)
        expected = {outcome: Fraction(ways, theirs.denominator()) for outcome, ways in theirs.items()}
        assert odds_of(dice, flat, Target(difficulty, tie)).outcomes == expected

    @pytest.mark.parametrize(("difficulty", "numbers"), [(8, [0]), (9, [1, 0]), (12, [2, 3, 1, 0]), (99, [0])])
    def test_of_four_powers_only_numbers_of_dice_that_gain_something_are_sensible(self, difficulty, numbers):
        choices = {dice: odds_of(dice, 2 * (4 - dice), Target(difficulty)) for dice in range(5)}
        assert sorted(sensible(choices)) == sorted(numbers)
        best = max(odds.outcomes.get("success", 0) for odds in choices.values())
        assert choices[sensible(choices)[0]].outcomes.get("success", 0) == best


class TestQuickForm:
    @pytest.mark.parametrize(
        ("text", "faces", "result", "total", "outcome"),
        [
            ("2YG+4>=8", [3, 5], "(2YG+4>=8) ＞ 8[3,5]+4 ＞ 12 ＞ 成功", 12, "success"),
            ("２ｙｇ＋４＞＝８", [1, 6], "(2YG+4>=8) ＞ 7[1,6]+4 ＞ 11 ＞ 失敗（1の目）", 11, "failure"),
            ("1YG>=8", [4], "(1YG>=8) ＞ 4[4] ＞ 4 ＞ 中間判定", 4, "intermediate"),
            ("0YG+2>=2", [], "(0YG+2>=2) ＞ 2 ＞ 成功", 2, "success"),
            ("2YG+4>8", [2, 2], "(2YG+4>8) ＞ 4[2,2]+4 ＞ 8 ＞ 中間判定", 8, "intermediate"),
        ],
    )
    def test_it_rolls_and_judges(self, text, faces, result, total, outcome):
        rolled = quick(text).roll(GivenDice(faces))
        assert (rolled.text, rolled.total, rolled.outcome) == (result, total, outcome)

    def test_it_has_odds_for_as_many_dice_as_it_rolls(self):
        assert quick("2YG+4>=8").odds().outcomes == {"success": Fraction(25, 36), "failure": Fraction(11, 36)}
        assert quick("200YG>=400").odds().outcomes["success"] == Fraction(5, 6) ** 200

    @pytest.mark.parametrize("text", ["2YG+4", "2YG<3", "2YG@3"])
    def test_it_needs_a_difficulty_to_reach(self, text):
        with refused("bad_notation") as caught:
            quick(text)
        assert "2YG+4>=8" in caught.value.text.en
