"""Exact odds. They are judged by `Target.outcome`, as real rolls are."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from takuroku_rules.kit import Odds

from .rules import FLAT, MAX_CAP, SIDES, SPOILER, Target

MOST_CHOICES = 4
_SAFE_FACES = SIDES - SPOILER


@lru_cache(maxsize=1024)
def odds_of(dice: int, flat: int, target: Target) -> Odds:
    lowest = flat + dice * (SPOILER + 1)
    safe = [(target.outcome(lowest + over, spoiled=False), ways) for over, ways in enumerate(_safe_ways(dice))]
    return Odds.tally([*safe, (target.outcome(lowest, spoiled=True), SIDES**dice - _SAFE_FACES**dice)])


def _safe_ways(dice: int) -> list[int]:
    """In how many ways dice that show no 1 make each sum, from the lowest up.

    These are the coefficients of (1 + x + … + x⁴) to the power `dice`. Miller's recurrence finds them in one pass.
    """
    ways = [1]
    for k in range(1, dice * (_SAFE_FACES - 1) + 1):
        ways.append(sum((j * (dice + 1) - k) * ways[k - j] for j in range(1, min(k + 1, _SAFE_FACES))) // k)
    return ways


def merit(odds: Odds) -> tuple[Fraction, Fraction]:
    """The chance to succeed, then the chance not to fail."""
    return odds.outcomes.get("success", Fraction(0)), 1 - odds.outcomes.get("failure", Fraction(0))


def best_choices(powers: int, target: Target) -> dict[int, Odds]:
    """The odds of each sensible number of dice, with the other powers taken flat. The best comes first."""
    choices = {dice: odds_of(dice, FLAT * (powers - dice), target) for dice in range(min(powers, MAX_CAP) + 1)}
    return {dice: choices[dice] for dice in sensible(choices)}


def sensible(choices: Mapping[int, Odds]) -> list[int]:
    """The numbers of dice worth offering, likeliest to succeed first.

    A number is left out if fewer dice are at least as likely both to succeed and to avoid failure.
    """
    worth = {dice: merit(odds) for dice, odds in choices.items()}
    kept: list[int] = []
    for dice in sorted(choices):
        if not any(all(old >= new for old, new in zip(worth[fewer], worth[dice], strict=True)) for fewer in kept):
            kept.append(dice)
    return sorted(kept, key=worth.__getitem__, reverse=True)[:MOST_CHOICES]
