"""The exact binomial test. Unlike chi-squared, it stays accurate in the far tails of a small sample."""

from math import exp, lgamma, log


def chance_of_straying(count: int, trials: int, chance: float) -> float:
    """The two-sided p-value: twice the chance of a count at least this far out on the same side, capped at 1."""
    if count < trials * chance:
        count, chance = trials - count, 1 - chance
    ways = lgamma(trials + 1) - lgamma(count + 1) - lgamma(trials - count + 1)
    term = tail = exp(ways + count * log(chance) + (trials - count) * log(1 - chance))
    while term > tail * 1e-12:
        term *= (trials - count) / (count + 1) * chance / (1 - chance)
        tail += term
        count += 1
    return min(1.0, 2 * tail)
