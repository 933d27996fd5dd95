"""Every way the dice can fall, judged by the same rules as a roll."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.rules import DESPAIR_ONES, PLAIN_DICE, SIDES, is_despair, outcome_of, success_level
from takuroku_rules.notation.spread import Weigher
from takuroku_rules.odds import Odds, Risk


class Fall(NamedTuple):
    value: int
    despair: bool


@lru_cache(maxsize=32)
def falls(dice: int) -> Mapping[Fall, int]:
    """Counts the throws with too few 1s for Despair. Those with enough are whatever is left."""
    weigher = Weigher()
    left = Counter(weigher.sum_of(dice, SIDES))
    ways: Counter[Fall] = Counter()
    for ones in range(DESPAIR_ONES):
        # A die that shows no 1 is a five-sided die plus one.
        for rest, count in weigher.sum_of(dice - ones, SIDES - 1).items():
            ways[Fall(rest + dice, is_despair(ones, dice))] += count * comb(dice, ones)
            left[rest + dice] -= count * comb(dice, ones)
    for value, count in left.items():
        ways[Fall(value, is_despair(DESPAIR_ONES, dice))] += count
    return +ways


def plain_totals(plus: int) -> dict[int, int]:
    """Of two dice and a number: the Master's target before it is rolled, or a character without Hot Soul."""
    return {fall.value + plus: ways for fall, ways in falls(PLAIN_DICE).items()}


def despair_risk(dice: int) -> Risk:
    despairing = sum(ways for fall, ways in falls(dice).items() if fall.despair)
    return Risk("despair", words.DESPAIR, Fraction(despairing, SIDES**dice))


def check_odds(dice: int, base: int, targets: Mapping[int, int], *, despair_fails: bool = False) -> Odds:
    """`targets` are the ways in which each target can come up."""
    cases = (
        (outcome_of(success_level(fall.value + base, target, doomed=fall.despair and despair_fails)), m * n)
        for fall, m in falls(dice).items()
        for target, n in targets.items()
    )
    return Odds.tally(cases, (despair_risk(dice),) if dice > PLAIN_DICE else ())


def active_odds(base: int, passive_base: int, difficulty: int) -> Odds:
    """Of the active side meeting the Master's target and then winning, with two dice each."""

    def wins(total: int, target: int, answer: int) -> bool:
        outcomes = outcome_of(success_level(total, target)), outcome_of(success_level(answer, total))
        return outcomes == ("success", "failure")

    return Odds.tally(
        ("success" if wins(total, target, answer) else "failure", k * m * n)
        for total, k in plain_totals(base).items()
        for target, m in plain_totals(difficulty).items()
        for answer, n in plain_totals(passive_base).items()
    )
