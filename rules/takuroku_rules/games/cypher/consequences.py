"""What follows by itself in an open check. This is where Again or a correction reaches whatever used the old total."""

from msgspec.structs import replace

from takuroku_rules.check import decided_by_totals
from takuroku_rules.event import Events
from takuroku_rules.games.cypher.checks import Attempt, Brink, CypherCheck, Purchase, Trial, trials
from takuroku_rules.games.cypher.conditions import FALLEN, condition_of
from takuroku_rules.games.cypher.events.contests import ContestRanked, Place, TieRuled
from takuroku_rules.games.cypher.events.growth import PurchaseDropped
from takuroku_rules.games.cypher.events.trials import ResistanceJudgedAnew, ResultStood, TermsChanged
from takuroku_rules.games.cypher.rules import Reading
from takuroku_rules.games.cypher.sheet import hand_of, skill_level
from takuroku_rules.games.cypher.terms import DiceTerms, LuckTerms
from takuroku_rules.table.checks import CheckClosed
from takuroku_rules.turn import Turn


def follow(turn: Turn, check: CypherCheck) -> Events:
    match check:
        case Trial():
            for side in check.sides:
                yield from _new_terms(turn, check, side, check.casting(turn.state))
            yield from _ranking(check)
            if _is_over(turn, check):
                yield CheckClosed(thread=check.id)
        case Brink() if not condition_of(turn.state, check.character, FALLEN[check.fall]):
            yield CheckClosed(thread=check.id)
        case Purchase() if skill_level(turn.character(check.character), check.lesson.skill) != check.lesson.before:
            yield from wind_up(turn, check)


def follow_correction(turn: Turn, character: str | None, before: CypherCheck, after: CypherCheck) -> Events:
    assert isinstance(before, Trial)
    assert isinstance(after, Trial)
    side = after.side(character)
    if after.is_contest and side.standing == before.side(character).standing:
        raise decided_by_totals()
    if after.id in turn.state.checks:
        return
    yield from _ranking(after)
    for check in trials(turn.state):
        if check.spell and (check.spell.check, check.spell.caster) == (after.id, character):
            yield from _new_terms(turn, check, check.sides[0], side)


def wind_up(turn: Turn, check: CypherCheck) -> Events:
    if isinstance(check, Purchase):
        yield PurchaseDropped(thread=check.id, name=check.name, lesson=check.lesson)
    elif isinstance(check, Trial):
        if not check.rolled:
            return
        for tie in check.open_ties():
            yield tie_ruled(check, tie, roll_again=False)
        # A closed resistance can't be judged anew, so the total that it met must not change either.
        if check.spell and (casting := check.casting(turn.state)):
            yield from stood(check.spell.check, casting)
    yield CheckClosed(thread=check.id)


def round_ended(turn: Turn, check: CypherCheck) -> Events:
    if isinstance(check, Trial):
        for side in check.sides:
            yield from stood(check.id, side)
    elif isinstance(check, Brink):
        yield CheckClosed(thread=check.id)


def stood(check: int, side: Attempt) -> Events:
    if side.redoable:
        yield ResultStood(thread=check, character=side.character)


def earlier_results_stand(turn: Turn, character: str, latest: Trial) -> Events:
    """Again is only for a character's latest check."""
    for check in trials(turn.state):
        if check.id != latest.id and character in check.characters():
            yield from stood(check.id, check.side(character))


def tie_ruled(check: Trial, tie: tuple[str, ...], *, roll_again: bool) -> TieRuled:
    names = tuple(check.side(character).name for character in tie)
    return TieRuled(thread=check.id, characters=tie, names=names, roll_again=roll_again)


def _new_terms(turn: Turn, check: Trial, side: Attempt, casting: Attempt | None) -> Events:
    terms = side.terms if side.result else _from_the_sheet(turn, side)
    if casting and isinstance(terms, DiceTerms) and terms.spell:
        terms = replace(terms, target=casting.total, spell=replace(terms.spell, fumbled=casting.fumbled))
    if terms == side.terms:
        return
    if side.result and isinstance(terms, DiceTerms) and isinstance(side.reading, Reading):
        # A caster's fumble hides the resister's own.
        fumble = side.reading.fumble if check.spell and check.spell.fumbled else side.fumbled
        after = replace(side.result, outcome=terms.outcome(side.total, fumble=fumble))
        yield ResistanceJudgedAnew(
            thread=check.id, character=side.character, name=side.name, terms=terms, before=side.result, after=after
        )
    else:
        yield TermsChanged(thread=check.id, character=side.character, name=side.name, terms=terms)


def _from_the_sheet(turn: Turn, side: Attempt) -> DiceTerms | LuckTerms:
    character, terms = turn.state.characters.get(side.character), side.terms
    if character and isinstance(terms, LuckTerms):
        return replace(terms, hand=hand_of(character.sheet))
    if character and side.approach and isinstance(terms, DiceTerms):
        return replace(terms, rating=side.approach.rating(turn.state, character, terms.rating.attribute))
    return terms


def _ranking(check: Trial) -> Events:
    if check.is_contest and check.rolled and not check.ranked:
        ranks = check.ranks()
        places = tuple(
            Place(
                rank=ranks[side.character],
                character=side.character,
                name=side.name,
                total=side.total,
                fumble=side.fumbled,
                passive=side.passive,
            )
            for side in sorted(check.sides, key=lambda side: ranks[side.character])
        )
        title = check.sides[0].terms.title
        yield ContestRanked(thread=check.id, title=title, places=places, former_winners=check.winners)


def _is_over(turn: Turn, check: Trial) -> bool:
    casting = check.casting(turn.state)
    return all(side.stands for side in check.sides) and not check.open_ties() and not (casting and casting.redoable)
