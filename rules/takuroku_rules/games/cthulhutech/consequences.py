"""What follows by itself in an open check."""

from msgspec.structs import replace

from takuroku_rules.check import decided_by_totals
from takuroku_rules.event import Events
from takuroku_rules.games.cthulhutech.checks import Attempt, SkillCheck
from takuroku_rules.games.cthulhutech.events import Accepted, ContestDecided, TermsChanged
from takuroku_rules.games.cthulhutech.rules import contest_winner
from takuroku_rules.table.checks import CheckClosed
from takuroku_rules.turn import Turn


def follow(turn: Turn, check: SkillCheck) -> Events:
    for side in check.sides:
        character = turn.state.characters.get(side.character)
        if character is None:
            continue
        if side.reading is None:
            terms = replace(side.terms, rating=side.approach.rating(character, side.terms.rating.attribute))
            if terms != side.terms:
                yield TermsChanged(
                    thread=check.id, character=side.character, name=side.name, approach=side.approach, terms=terms
                )
        elif not (side.accepted or any(check.spenders(turn, side, +1))):
            yield from accepted(check, side, automatic=True)
    yield from _finished(turn, check.id)


def follow_correction(turn: Turn, character: str | None, before: SkillCheck, after: SkillCheck) -> Events:
    if not after.is_contest:
        return
    if before.side(character).score == after.side(character).score:
        raise decided_by_totals()
    if after.id not in turn.state.checks and all(side.accepted for side in after.sides):
        yield _decided(after)


def wind_up(turn: Turn, check: SkillCheck) -> Events:
    for side in check.sides:
        yield from accepted(check, side)
    yield from _finished(turn, check.id)


def accepted(check: SkillCheck, side: Attempt, *, automatic: bool = False) -> Events:
    if side.reading and not side.accepted:
        yield Accepted(
            thread=check.id,
            character=side.character,
            name=side.name,
            result=side.total,
            judged=side.outcome,
            automatic=automatic,
        )


def _finished(turn: Turn, thread: int) -> Events:
    check = turn.check(thread, SkillCheck)
    if not all(side.accepted for side in check.sides):
        return
    if check.is_contest:
        yield _decided(check)
    yield CheckClosed(thread=thread)


def _decided(check: SkillCheck) -> ContestDecided:
    first, second = (side.score for side in check.sides)
    return ContestDecided(
        thread=check.id,
        names=tuple(side.name for side in check.sides),
        totals=(first.total, second.total),
        winner=contest_winner(first, second, defended=check.defended),
    )
