"""What follows by itself in an open check."""

from msgspec.structs import replace

from takuroku_rules.event import Events
from takuroku_rules.games.steam.checks import Request, SuccessCheck
from takuroku_rules.games.steam.events import BaseChanged, EqualsRanked, OpposedDecided, Place
from takuroku_rules.games.steam.rules import outcome_of, ranks
from takuroku_rules.table.checks import CheckClosed
from takuroku_rules.turn import Turn


def follow(turn: Turn, check: Request | SuccessCheck) -> Events:
    if isinstance(check, Request):
        return
    if check.target is None or check.due():
        yield from _rated_anew(turn, check)
        return
    if check.kind == "opposed":
        active, passive = check.sides
        level = passive.reading.level if passive.reading else None
        wins = level is not None and outcome_of(level) == "failure"
        yield OpposedDecided(thread=check.id, active=active.name, passive=passive.name, active_wins=wins, level=level)
    elif check.kind == "equals":
        yield _ranked(check)
    yield CheckClosed(thread=check.id)


def wind_up(turn: Turn, check: Request | SuccessCheck) -> Events:
    """Equals who have rolled are ranked without those who have not."""
    if isinstance(check, SuccessCheck) and check.kind == "equals" and len((ranked := _ranked(check)).places) > 1:
        yield ranked
        yield CheckClosed(thread=check.id)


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
