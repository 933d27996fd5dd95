"""What follows by itself in an open check."""

from msgspec.structs import replace

from takuroku_rules.event import Events
from takuroku_rules.games.steam.checks import Request, SuccessCheck
from takuroku_rules.games.steam.events import BaseChanged, CheckCalled
from takuroku_rules.games.steam.rules import outcome_of, ranks
from takuroku_rules.games.steam.verdicts import EqualsRanked, JudgedAnew, OpposedDecided, Place
from takuroku_rules.table.checks import CheckClosed
from takuroku_rules.turn import Turn


def follow(turn: Turn, check: Request | SuccessCheck) -> Events:
    if isinstance(check, Request):
        return
    if check.target is None or check.due():
        yield from _rated_anew(turn, check)
        return
    yield from _verdict(check)
    yield CheckClosed(thread=check.id)


def follow_correction(
    turn: Turn, character: str | None, before: Request | SuccessCheck, after: Request | SuccessCheck
) -> Events:
    assert isinstance(before, SuccessCheck)
    assert isinstance(after, SuccessCheck)
    is_closed = after.id not in turn.state.checks
    # An active side that has succeeded after all is owed an answer.
    reopens = is_closed and after.due() and not before.due() and turn.state.characters.keys() >= {*after.characters()}
    if reopens:
        yield CheckCalled.of(after)
    for old, side in zip(before.sides, after.sides, strict=True):
        if side.reading and side.reading != old.reading:
            yield JudgedAnew(
                thread=after.id, character=side.character, name=side.name, reading=side.reading, total=side.total
            )
    if is_closed and not reopens:
        yield from _verdict(after)


def wind_up(turn: Turn, check: Request | SuccessCheck) -> Events:
    if isinstance(check, SuccessCheck) and (verdict := list(_verdict(check))):
        yield from verdict
        yield CheckClosed(thread=check.id)


def _verdict(check: SuccessCheck) -> Events:
    """As far as there is one. Equals who have rolled are ranked without those who have not."""
    if check.kind == "equals" and len((ranked := _ranked(check)).places) > 1:
        yield ranked
    elif check.kind == "opposed" and (tried := check.sides[0].reading) and not check.due():
        active, passive = check.sides
        level = passive.reading.level if passive.reading and outcome_of(tried.level) == "success" else None
        wins = level is not None and outcome_of(level) == "failure"
        yield OpposedDecided(thread=check.id, active=active.name, passive=passive.name, active_wins=wins, level=level)


def _rated_anew(turn: Turn, check: SuccessCheck) -> Events:
    characters = turn.state.characters
    for side in check.sides:
        if side.reading is None and side.character in characters:
            rating = side.approach.rating(characters[side.character].sheet)
            if rating != side.base.rating:
                base = replace(side.base, rating=rating)
                yield BaseChanged(
                    thread=check.id, character=side.character, name=side.name, approach=side.approach, base=base
                )


def _ranked(check: SuccessCheck) -> EqualsRanked:
    rolled = [(side, side.reading.level) for side in check.sides if side.reading]
    ranked = zip(ranks([level for _, level in rolled]), rolled, strict=True)
    places = (Place(rank, side.character, side.name, level) for rank, (side, level) in ranked)
    return EqualsRanked(thread=check.id, places=tuple(sorted(places, key=lambda place: place.rank)))
