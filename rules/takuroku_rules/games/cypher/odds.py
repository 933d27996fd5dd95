"""Exact odds. A roll can add throws without end, but their chances form a geometric series with a closed form."""

from collections.abc import Callable, Sequence
from decimal import Context, Decimal, Inexact, localcontext
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from math import comb, prod
from operator import le, lt
from typing import NamedTuple

from takuroku_rules.kit import Odds

from . import tarot
from .rules import DICE_IN_A_THROW, SIDES, Mode, Standing, adds_a_throw, is_fumble, luck_of

# Every chance on d10s is a finite decimal. Decimals multiply far faster than fractions, and rounding would raise.
_EXACT = Context(prec=100_000, traps=[Inexact])
_Order = Callable[[Standing, Standing], bool]


class _Throws(NamedTuple):
    """The chances of one throw."""

    fumble: Decimal
    added: Decimal
    at_least: tuple[Decimal, ...]
    """The chances that the throw is worth at least 1, at least 2, and so on up to 10."""


@cache
def _throws(mode: Mode) -> _Throws:
    throws = list(product(range(1, SIDES + 1), repeat=DICE_IN_A_THROW[mode]))
    each = _EXACT.divide(1, len(throws))
    worth = (sum(each for throw in throws if max(throw) >= value) for value in range(1, SIDES + 1))
    return _Throws(
        each * sum(map(is_fumble, throws)), each * sum(map(adds_a_throw, throws)), tuple(map(Decimal, worth))
    )


@lru_cache(maxsize=4096)
def _reaches(mode: Mode, value: int) -> Decimal:
    """The chance of no fumble, and dice worth `value` or more. From 2 up, ten more takes one more added throw."""
    throws = _throws(mode)
    if value <= 1:
        return 1 - throws.fumble
    added, rest = divmod(value - 1, SIDES)
    return _EXACT.multiply(_EXACT.power(throws.added, added), throws.at_least[rest])


def mean(mode: Mode) -> Fraction:
    throws = _throws(mode)
    return Fraction(sum(throws.at_least)) / (1 - Fraction(throws.added))


def check_odds(mode: Mode, base: int, target: int) -> Odds:
    success, fumble = Fraction(_reaches(mode, target - base)), Fraction(_throws(mode).fumble)
    return Odds.tally([("success", success), ("failure", 1 - success - fumble), ("fumble", fumble)])


class Contender(NamedTuple):
    """A side that has yet to roll."""

    base: int
    passive: bool


def contest_odds(mode: Mode, own: Contender, rolled: Sequence[Standing], unrolled: Sequence[Contender]) -> Odds:
    """Winning outright counts as a success, and sharing first place as intermediate. `unrolled` sides use 2D10H."""
    alone, first = (_leads(mode, own, rolled, unrolled, behind) for behind in (lt, le))
    fumble = Fraction(_throws(mode).fumble)
    return Odds.tally(
        [("success", alone), ("intermediate", first - alone), ("failure", 1 - first - fumble), ("fumble", fumble)]
    )


def _leads(
    mode: Mode, own: Contender, rolled: Sequence[Standing], unrolled: Sequence[Contender], behind: _Order
) -> Fraction:
    """The chance of no fumble, with every rival `behind`."""

    def standing(total: int, side: Contender = own) -> Standing:
        return Standing.of(total, passive=side.passive)

    def exactly(total: int) -> Decimal:
        return _reaches(mode, total - own.base) - _reaches(mode, total - own.base + 1)

    # A rival is not behind if their dice come to at least this side's total plus their handicap.
    handicaps = [behind(standing(0, rival), standing(0)) - rival.base for rival in unrolled]
    # From this total up, every rolled rival is behind, and ten more scales every other chance by a fixed ratio.
    steady = 2 + max([own.base, *(rival.base for rival in unrolled), *(rival.total for rival in rolled)])
    with localcontext(_EXACT):
        below_steady = sum(
            exactly(total) * prod(1 - _reaches("2D10H", total + handicap) for handicap in handicaps)
            for total in range(own.base + 1, steady)
            if all(behind(rival, standing(total)) for rival in rolled)
        )
        tens = [
            _expanded(exactly(total), [_reaches("2D10H", total + handicap) for handicap in handicaps])
            for total in range(steady, steady + SIDES)
        ]
        coefficients = [Fraction(sum(column)) for column in zip(*tens, strict=True)]
    own_ratio, rivals_ratio = Fraction(_throws(mode).added), Fraction(_throws("2D10H").added)
    geometric_series = (c / (1 - own_ratio * rivals_ratio**power) for power, c in enumerate(coefficients))
    return sum(geometric_series, Fraction(below_steady))


def _expanded(factor: Decimal, chances: Sequence[Decimal]) -> list[Decimal]:
    """The coefficients of x⁰, x¹ … in `factor` times the product of (1 − chance × x)."""
    terms, zero = [factor], [Decimal(0)]
    for chance in chances:
        terms = [term - chance * lower for term, lower in zip(terms + zero, zero + terms, strict=True)]
    return terms


def luck_odds(hand: tarot.Hand, deck: int, count: int) -> Odds:
    lucky = sum(card < deck for card in hand.cards)
    unlucky = int(hand.plus_one is not None and hand.plus_one < deck)
    return Odds.tally(
        (luck_of(good, plus_one=bool(bad)), comb(lucky, good) * comb(deck - lucky - unlucky, count - good - bad))
        for good in range(lucky + 1)
        for bad in range(unlucky + 1)
        if good + bad <= count
    )
