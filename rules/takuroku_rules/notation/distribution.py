"""Counting the ways in which dice can give each value."""

import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import comb

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

Distribution = dict[int, int]
"""The number of ways to get each value."""

_BUDGET = 1_200_000
"""The budget for one calculation of odds, in additions. Work is counted and not timed, so that all machines agree."""
_BITS_PER_ADDITION = 400


class WayCounter:
    """Counts the ways to get each value, and refuses once its budget of work is spent."""

    def __init__(self) -> None:
        self._budget_left = _BUDGET
        self.explosions = 2
        """A term of exploding dice is counted exactly while it adds fewer dice than this."""
        self.long_run: int | None = None
        """The total given to throws with more explosions than that. None gives them their least possible total."""

    def sum_of(self, count: int, sides: int) -> Distribution:
        self._spend(count * count * sides // 6 + count * sides)
        ways = [1]
        for _ in range(count):
            # A new die makes each entry the sum of a window of the old ones: a difference of running sums.
            running = list(accumulate(ways + [0] * (sides - 1)))
            ways = list(map(operator.sub, running, [0] * sides + running))
        return dict(enumerate(ways, count))

    def exploding(self, count: int, sides: int) -> Distribution:
        """Each explosion adds `sides`, and each of the `count` dice ends on a lower face."""
        if not count:
            return {0: 1}
        last_faces = self.sum_of(count, sides - 1)
        cost_factor = 1 + (count + self.explosions) * sides.bit_length() // _BITS_PER_ADDITION
        self._spend(self.explosions * (len(last_faces) + 10) * cost_factor)
        counts: Distribution = defaultdict(int)
        for added in range(self.explosions):
            _add(counts, last_faces, added * sides, comb(added + count - 1, added) * sides ** (self.explosions - added))
        rest = sides ** (count + self.explosions) - sum(counts.values())
        counts[self.long_run or self.explosions * sides + count] += rest
        return counts

    def best_of(self, count: int, best_first: Sequence[int], kept: int) -> Distribution:
        """The sum of the `kept` best of `count` dice. Dice are given their faces from the best face down."""
        if not kept:
            return {0: 1}
        counts: Distribution = defaultdict(int)
        unfinished: dict[int, Distribution] = {0: {0: 1}}
        for rank, face in enumerate(best_first, 1):
            worse = len(best_first) - rank
            following: dict[int, Distribution] = defaultdict(lambda: defaultdict(int))
            for placed, totals in unfinished.items():
                free, wanted = count - placed, kept - placed
                self._spend((len(totals) + 10) * (wanted + 1) * (1 + free * worse.bit_length() // _BITS_PER_ADDITION))
                enough = (worse + 1) ** free
                for showing in range(wanted):
                    orders = comb(free, showing)
                    enough -= orders * worse ** (free - showing)
                    _add(following[placed + showing], totals, showing * face, orders)
                _add(counts, totals, wanted * face, enough)
            unfinished = following
        return counts

    def combine(self, left: Distribution, right: Distribution, operation: Callable[[int, int], int]) -> Distribution:
        self._spend(len(left) * len(right) * _cost_factor(left) * _cost_factor(right))
        counts: Distribution = defaultdict(int)
        for one, one_ways in left.items():
            for other, other_ways in right.items():
                counts[operation(one, other)] += one_ways * other_ways
        return counts

    def _spend(self, additions: int) -> None:
        self._budget_left -= additions
        if self._budget_left < 0:
            problem = Text(
                "組み合わせが多すぎて、正確な確率をすぐには計算できません。ダイスの個数か面数を減らしてください。",
                "There are too many combinations to work out exact odds quickly. Use fewer dice or fewer sides.",
            )
            raise Refusal("no_odds", problem)


def _add(counts: Distribution, totals: Distribution, shift: int, factor: int) -> None:
    for total, ways in totals.items():
        counts[total + shift] += ways * factor


def _cost_factor(counts: Distribution) -> int:
    """A factor for the cost of an addition, which grows with the length of the numbers."""
    return 1 + max(max(counts.values()), max(counts), -min(counts)).bit_length() // _BITS_PER_ADDITION
