from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from takuroku_rules.notation import parse
from tests.support.notation import refusal_of, rolled


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("2D6+1>=8", [6, 6]),
        ("(1D6-2D4)/2R*-3<2", [6, 4, 4]),
        ("1D8/1D3U=2", [8, 3]),
        ("4D4KH2>6", [4] * 4),
        ("4D4DH1-1D3<>3", [4, 4, 4, 4, 3]),
        ("3D5KL0+1D2=1", [5, 5, 5, 2]),
        ("2D66KL1<=33", [6] * 4),
        ("2D66>=77", [6] * 4),
        ("0D6>=0", []),
        ("4DF+1>=2", [3] * 4),
        ("D%<=35", [100]),
        ("4D4D1 + 1 >= 9", [4] * 4),
    ],
)
def test_the_odds_equal_a_count_of_every_possible_roll(text, sides):
    outcomes = Counter(rolled(text, *faces).outcome for faces in product(*(range(1, side + 1) for side in sides)))
    assert parse(text).odds().outcomes == {key: Fraction(ways, outcomes.total()) for key, ways in outcomes.items()}


def test_icepool_agrees_on_large_rolls():
    assert parse("60D10>=350").odds().outcomes["success"] == (60 @ icepool.d10 >= 350).probability(True)
    assert parse("12D20KH5>80").odds().outcomes["success"] == (icepool.d20.highest(12, 5) > 80).probability(True)


def exploding(sides):
    """Deep enough that a longer run changes none of the outcomes below."""
    return icepool.d(sides).explode(depth=30)


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("3D6!>=10", lambda: 3 @ exploding(6) >= 10),
        ("3D6!+2>60", lambda: 3 @ exploding(6) + 2 > 60),
        ("1D6! = 6", lambda: exploding(6) == 6),
        ("2D4! = 19", lambda: 2 @ exploding(4) == 19),
        ("1D2! <> 21", lambda: exploding(2) != 21),
        ("1D6!+1D8!-1D20<=4", lambda: exploding(6) + exploding(8) - icepool.d20 <= 4),
        ("20-2*1D4!>=1", lambda: 20 - 2 * exploding(4) >= 1),
        ("(1D6!+1D4)/20>=3", lambda: (exploding(6) + icepool.d4) // 20 >= 3),
        ("-1D6!*-3<50", lambda: exploding(6) * 3 < 50),
    ],
)
def test_icepool_agrees_on_dice_that_explode(text, oracle):
    assert parse(text).odds().outcomes.get("success", 0) == oracle().probability(True)


def test_the_odds_of_a_repeat_are_those_of_each_roll():
    assert parse("x3 2D6>=7").odds().outcomes == {"success": Fraction(7, 12), "failure": Fraction(5, 12)}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2D6", "need a target"),
        ("2D6>=?", "need a target"),
        ("3B6>=4", "neither succeeds nor fails"),
        ("6/(1D2-1)>3", "divisor"),
        ("1D6!-1D6!>=0", "oppose each other"),
        ("1D6!*1D4>=9", "multiplied"),
        ("1D2!>=1000000", "too many"),
        ("200D10000>=5", "too many"),
        ("1D10000*1D10000>=5", "too many"),
        ("200D100KH100>=5", "too many"),
    ],
)
def test_odds_are_refused_with_the_reason(text, reason):
    refusal = refusal_of(parse(text).odds)
    assert refusal.code == "no_odds"
    assert reason in refusal.text.en
