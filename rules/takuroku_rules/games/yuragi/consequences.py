"""What follows by itself from a check: arts paid for and refunded, and temporary powers won, lost and used up."""

from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.event import Event, Events
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.checks import Attempt, PowerCheck, PowerRequest
from takuroku_rules.games.yuragi.events.course import PartFinished, PowersLapsed
from takuroku_rules.games.yuragi.events.temporary import PowerGranted
from takuroku_rules.games.yuragi.rules import MAX_TEMPORARY
from takuroku_rules.games.yuragi.sheet import Art, Grant, held_powers, same_name, temporary_powers
from takuroku_rules.state import Character
from takuroku_rules.table.checks import CheckClosed
from takuroku_rules.table.effects import end_effects, start_effect
from takuroku_rules.table.points import payment, resource_of, set_points, set_resource
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


def follow(turn: Turn, check: PowerCheck | PowerRequest) -> Events:
    if isinstance(check, PowerRequest) or check.result:
        return
    for side in check.sides:
        if character := turn.state.characters.get(side.character):
            held = held_powers(turn.state, character)
            if lost := tuple(power for power in side.valid if power not in held):
                yield PowersLapsed(thread=check.id, character=side.character, name=side.name, powers=lost)


def follow_correction(
    turn: Turn, character: str | None, before: PowerCheck | PowerRequest, after: PowerCheck | PowerRequest
) -> Events:
    """A temporary power that was at stake goes with the result."""
    assert isinstance(before, PowerCheck)
    assert isinstance(after, PowerCheck)
    had_won, has_won = (bool(check.result and check.result.succeeded) for check in (before, after))
    if has_won and not had_won:
        yield from prize(turn, after)
    elif had_won and not has_won:
        for recorded in turn.thread(after.id):
            if isinstance(recorded.event, PowerGranted):
                yield from recorded.event.undo(turn)


def wind_up(turn: Turn, check: PowerCheck | PowerRequest) -> Events:
    if isinstance(check, PowerRequest):
        return
    if check.result is None:
        yield from refunds(turn, check.id, *check.sides)
        return
    yield from finished(turn, check)
    if check.setup.later:
        yield PartFinished(thread=check.id, next=None)


def finished(turn: Turn, check: PowerCheck) -> Events:
    yield CheckClosed(thread=check.id)
    # If a player rolled, a hidden NPC's powers were out of their sight.
    yield from used_up(turn, check)


def used_up(turn: Turn, check: PowerCheck) -> Events:
    """A power for one check goes with the first roll for which its holder could have submitted it."""
    over = {
        granted
        for side in check.sides
        for granted, grant in temporary_powers(turn.state, side.character).items()
        if grant.lasts == "check" and granted < (side.submitted or 0)
    }
    yield from end_effects(turn, lambda effect: effect.id in over, check.id)


def prize(turn: Turn, check: PowerCheck) -> Events:
    """Won by succeeding at a check that was set for it, or at the last part of one."""
    won = check.setup.prize
    if won is None or won.character not in turn.state.characters or check.setup.later:
        return
    held = held_powers(turn.state, turn.character(won.character))
    if sum(held.values()) < MAX_TEMPORARY and not same_name(won.power, held):
        yield granted(turn, won)


def granted(turn: Turn, grant: Grant, thread: int | None = None) -> PowerGranted:
    started = start_effect(turn, grant.effect(turn.seq))
    return PowerGranted(
        thread=thread, character=started.character, name=started.name, effect=started.effect, grant=grant
    )


def art_payment(view: Viewpoint, character: Character, art: Art | None) -> list[Event]:
    """Refuses at once if the character cannot pay."""
    if art is None or not art.cost:
        return []
    reason = words.ART + Text("", ": ") + art.words()
    if not art.resource:
        return [payment(view, character, art.cost, reason)]
    left = resource_of(character, art.resource).value
    if left < art.cost:
        problem = Text("{name}の{label}が足りません（残り{left}）。", "{name} has too little {label} ({left} left).")
        raise Refusal("not_enough_points", problem.fill(name=character.name, label=art.resource, left=left))
    return list(set_resource(character, art.resource, left - art.cost, reason))


def refunds(turn: Turn, thread: int, *sides: Attempt) -> Events:
    """For arts that were locked in and will now never be rolled."""
    reason = Text("絶技の払い戻し", "supreme art refunded")
    for side in sides:
        art, character = side.hand().art, turn.state.characters.get(side.character)
        if art is None or character is None:
            continue
        if not art.resource:
            yield from set_points(character, character.points + art.cost, reason, thread)
        elif purse := character.sheet.resources.get(art.resource):
            for event in set_resource(character, art.resource, purse.value + art.cost, reason):
                yield replace(event, thread=thread)
