"""How the dice fell for each player, against what fair dice would do; and how often each witness was left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from takuroku_events.text import Text
from takuroku_projections.binomial import chance_of_straying
from takuroku_projections.seat_log import SeatLog, session_numbered, span_of, thread_of, viewpoint_at
from takuroku_rules.event import Event
from takuroku_rules.table.fairness import SecretRollMade
from takuroku_rules.table.talk import FreeRolled
from takuroku_rules.viewpoint import Viewpoint

MOST_BARS = 20
BANDS = 10
FEWEST_EXPECTED = 5
FALSE_ALARMS = 0.01
"""The most that fair dice risk of having anything on the whole page called unusual."""

_METHOD = Text(
    "各出目の回数を、公平なダイスの場合と正確な二項検定で比べています。比べる数の多さを補正してあるので、"
    "公平なダイスでどれかが「珍しい」とされるのは100回に1回以下です。ダイスが正しいことの証明は、統計ではなく各ロールの検証です。",
    "Each count is held against fair dice by an exact binomial test, corrected for the number of counts, so fair dice "
    "get anything here called unusual at most 1 time in 100. The proof of a roll is its audit, not these figures.",
)
_TOO_FEW = Text(
    "{count:,}個ではまだ何とも言えません（{needed:,}個以上必要です）。",
    "{count:,} is too few to tell: it takes {needed:,} dice.",
)
_ORDINARY = Text("{count:,}個の出目は、偶然の範囲内です。", "These {count:,} dice are well within chance.")
_UNUSUAL = Text(
    "{count:,}個中、{faces}が{seen:,}回出ています（期待値{expected:,.1f}）。偶然としては珍しい偏りです。各ロールを検証してみてください。",
    "In {count:,} dice, {faces} came up {seen:,} times where {expected:,.1f} were expected. "
    "That is unusual for chance, so check the rolls themselves.",
)


class Bar(Struct, frozen=True):
    low: int
    high: int
    count: int
    expected: float


class DieStatistics(Struct, frozen=True):
    seat: str | None
    """None for the whole table."""
    name: str
    sides: int
    count: int
    mean: float
    expected_mean: float
    bars: tuple[Bar, ...]
    verdict: Literal["too_few", "ordinary", "unusual"]
    chance: float | None
    """At most this often, fair dice give some bar on the page that strays as far as the furthest of these."""
    text: Text


class WitnessStatistics(Struct, frozen=True):
    seat: str
    name: str
    asked: int
    left_out: int


class Statistics(Struct, frozen=True):
    rolls: int
    method: Text
    dice: tuple[DieStatistics, ...]
    witnesses: tuple[WitnessStatistics, ...]


def statistics_of(log: SeatLog, session: int | None = None) -> Statistics:
    """Of every die that the seat may read, voided ones too. Cards are no dice, and are left out."""
    view = viewpoint_at(log, log.head)
    span = span_of(log, None if session is None else session_numbered(view.state, session))
    faces: defaultdict[tuple[str | None, int], Counter[int]] = defaultdict(Counter)
    gave, missed, rolls = Counter[str](), Counter[str](), 0
    for event in _rolls_and_notices(log, *span):
        if event.unlock:
            gave.update(share.seat for share in (event.draw.shares if event.draw else event.shares))
            missed.update(event.unlock.missed if not event.unlock.abandoned else ())
        if event.draw and not _draws_cards(view, event):
            rolls += 1
            for sides, face in event.draw.dice:
                faces[event.by, sides][face] += 1
                faces[None, sides][face] += 1
    order = [None, *view.state.seats]
    kinds = sorted((kind for kind in faces if kind[1] > 1), key=lambda kind: (order.index(kind[0]), kind[1]))
    bars = {kind: _bars(kind[1], faces[kind]) for kind in kinds}
    tests = sum(len(bars[kind]) for kind in kinds if faces[kind].total() >= _needed(kind[1], bars[kind]))
    asked = gave + missed
    return Statistics(
        rolls,
        _METHOD,
        tuple(_judged(view, *kind, faces[kind], bars[kind], tests) for kind in kinds),
        tuple(
            WitnessStatistics(s.id, s.name, asked[s.id], missed[s.id]) for s in view.state.seats.values() if asked[s.id]
        ),
    )


def _rolls_and_notices(log: SeatLog, after: int, until: int) -> Iterator[Event]:
    """A roll that was revealed counts where it was made, and so only once."""
    read, follows_sealed = log.game.vocabulary.event, False
    for entry in log.entries(after, until):
        if entry.body is not None and ('"draw"' in entry.body or '"commit"' in entry.body):
            event = read(entry.body)
            yield event
            if follows_sealed and isinstance(event, SecretRollMade):
                yield from (r.event for r in thread_of(log, entry.seq) if r.entry.seq == event.roll and r.event)
        follows_sealed = entry.body is None


def _draws_cards(view: Viewpoint, event: Event) -> bool:
    line = None if isinstance(event, FreeRolled) else event.line(view)
    return line is not None and any(die.card for row in line.dice for die in row.dice)


def _bars(sides: int, faces: Counter[int]) -> tuple[Bar, ...]:
    count = sides if sides <= MOST_BARS else BANDS
    edges = [(sides * place // count + 1, sides * (place + 1) // count) for place in range(count)]
    return tuple(
        Bar(
            low,
            high,
            sum(n for face, n in faces.items() if low <= face <= high),
            faces.total() * (high - low + 1) / sides,
        )
        for low, high in edges
    )


def _needed(sides: int, bars: tuple[Bar, ...]) -> int:
    return -(-FEWEST_EXPECTED * sides // min(bar.high - bar.low + 1 for bar in bars))


def _judged(
    view: Viewpoint, seat: str | None, sides: int, faces: Counter[int], bars: tuple[Bar, ...], tests: int
) -> DieStatistics:
    count, needed = faces.total(), _needed(sides, bars)
    mean = sum(face * times for face, times in faces.items()) / count
    counted = (seat, view.seat_name(seat), sides, count, mean, (sides + 1) / 2, bars)
    if count < needed:
        return DieStatistics(*counted, "too_few", None, _TOO_FEW.fill(count=count, needed=needed))
    chances = {bar: chance_of_straying(bar.count, count, bar.expected / count) for bar in bars}
    bar = min(bars, key=chances.__getitem__)
    chance = min(1.0, chances[bar] * tests)
    if chance > FALSE_ALARMS:
        return DieStatistics(*counted, "ordinary", chance, _ORDINARY.fill(count=count))
    named = bar.low if bar.low == bar.high else f"{bar.low}–{bar.high}"
    text = _UNUSUAL.fill(count=count, faces=named, seen=bar.count, expected=bar.expected)
    return DieStatistics(*counted, "unusual", chance, text)
