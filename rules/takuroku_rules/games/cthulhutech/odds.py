"""Exact odds, from the same reading of the dice as a real roll."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import comb

from takuroku_rules.kit import Odds, Outcome

from .rules import SIDES, Scan, Score, contest_winner, is_fumble, read


def scores(base: int, dice: int, kept: tuple[int, ...] = (), *, halved: bool = False) -> Mapping[Score, int]:
    """The number of ways to get each score, for a pool of `dice` in which the faces `kept` are already rolled."""
    if halved and dice:
        readings = (read((face,), halved=True) for face in kept or range(1, SIDES + 1))
        return Counter(Score(base + reading.value, reading.fumble) for reading in readings)
    return {
        Score(base + score.total, score.fumble): ways for score, ways in _readings(dice, tuple(sorted(kept))).items()
    }


@lru_cache(maxsize=1024)
def _readings(dice: int, kept: tuple[int, ...]) -> Counter[Score]:
    """Assigns the new dice face by face. Scans with the same best sum and run behave alike, so they are merged."""
    ways: Counter[tuple[int, bool, Scan]] = Counter({(dice - len(kept), False, Scan()): 1})
    for face in range(1, SIDES + 1):
        dealt: Counter[tuple[int, bool, Scan]] = Counter()
        for (left, fumble, scan), weight in ways.items():
            for new in range(left + 1) if face < SIDES else (left,):
                count = new + kept.count(face)
                best, run = scan.step(face, count)
                fumbled = is_fumble(count, dice) if face == 1 else fumble
                dealt[left - new, fumbled, Scan((sum(best),), run)] += weight * comb(left, new)
        ways = dealt
    readings: Counter[Score] = Counter()
    for (_, fumble, scan), weight in ways.items():
        readings[Score(sum(scan.best), fumble)] += weight
    return readings


def contest_odds(initiator: Mapping[Score, int], opponent: Mapping[Score, int], side: int, *, defended: bool) -> Odds:
    """The odds for the side at index `side`. A win counts as a success, and a draw as intermediate."""

    def outcome(first: Score, second: Score) -> Outcome:
        winner = contest_winner(first, second, defended=defended)
        if (first, second)[side].fumble and winner != side:
            return "fumble"
        return "intermediate" if winner is None else "success" if winner == side else "failure"

    return Odds.tally((outcome(a, b), m * n) for a, m in initiator.items() for b, n in opponent.items())
