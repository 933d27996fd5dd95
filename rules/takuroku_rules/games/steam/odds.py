"""Every way the dice can fall, judged by the same rules as a roll."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import comb, prod
from typing import NamedTuple

from takuroku_rules import kit
from takuroku_rules.kit import Odds, Outcome

from . import words
from .rules import DESPAIR_ONES, PLAIN_DICE, SIDES, is_despair, outcome_of, success_level


class Fall(NamedTuple):
    value: int
    despair: bool


@lru_cache(maxsize=32)
def falls(dice: int) -> Mapping[Fall, int]:
    """Counts the throws with too few 1s for Despair. Those with enough are whatever is left."""
    weigher = kit.Weigher()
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


def despair_risk(dice: int) -> kit.Risk:
    despairing = sum(ways for fall, ways in falls(dice).items() if fall.despair)
    return kit.Risk("despair", words.DESPAIR, Fraction(despairing, SIDES**dice))


def check_odds(dice: int, base: int, targets: Mapping[int, int], *, despair_fails: bool = False) -> Odds:
    """`targets` are the ways in which each target can come up."""
    cases = (
        (outcome_of(success_level(fall.value + base, target, doomed=fall.despair and despair_fails)), m * n)
        for fall, m in falls(dice).items()
        for target, n in targets.items()
    )
    return Odds.tally(cases, _risks(dice))


def active_odds(
    dice: int, base: int, passive_base: int, targets: Mapping[int, int], *, despair_fails: bool = False
) -> Odds:
    """Of the active side meeting the Master's target, and then beating a passive side that rolls two dice."""

    def outcome(fall: Fall, target: int, answer: int) -> Outcome:
        total = fall.value + base
        own = outcome_of(success_level(total, target, doomed=fall.despair and despair_fails))
        return own if outcome_of(success_level(answer, total)) == "failure" else "failure"

    answers = plain_totals(passive_base)
    cases = (
        (outcome(fall, target, answer), k * m * n)
        for fall, k in falls(dice).items()
        for target, m in targets.items()
        for answer, n in answers.items()
    )
    return Odds.tally(cases, _risks(dice))


def equals_odds(
    dice: int, base: int, levels: Sequence[int], bases: Sequence[int], target: int, *, despair_fails: bool = False
) -> Odds:
    """First place alone is a success, and shared it is intermediate.

    Some rivals have reached `levels`, and the rest will roll two dice on `bases`.
    """
    rivals = [{level: 1} for level in levels]
    rivals += [{success_level(total, target): ways for total, ways in plain_totals(b).items()} for b in bases]

    @cache
    def all_below(level: int) -> int:
        return prod(sum(ways for theirs, ways in rival.items() if theirs < level) for rival in rivals)

    whole = prod(sum(rival.values()) for rival in rivals)
    cases: list[tuple[Outcome, int]] = []
    for fall, ways in falls(dice).items():
        level = success_level(fall.value + base, target, doomed=fall.despair and despair_fails)
        alone, first = ways * all_below(level), ways * all_below(level + 1)
        cases += [("success", alone), ("intermediate", first - alone), ("failure", ways * whole - first)]
    return Odds.tally(cases, _risks(dice))


def _risks(dice: int) -> tuple[kit.Risk, ...]:
    return (despair_risk(dice),) if dice > PLAIN_DICE else ()
