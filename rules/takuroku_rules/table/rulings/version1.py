"""Voids and corrections as version 1 of the rules decided them, faults included. Only `verify` uses this.

A void then undid each event of one thread separately, so this module names the four games' events by their tags.
"""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from takuroku_rules.core.check import Check, Result, ThreadPart
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import CharacterEvent, Event, Events
from takuroku_rules.core.roll import Roll
from takuroku_rules.core.state import Character, Effect
from takuroku_rules.table.characters.effects import EffectEnded, EffectStarted, end_effects, start_effect
from takuroku_rules.table.characters.number_changes import VOIDED
from takuroku_rules.table.characters.points import PointsChanged, set_points
from takuroku_rules.table.characters.resources import ResourceSet, set_resource
from takuroku_rules.table.characters.sheet_edits import NumberSet, RowSet
from takuroku_rules.table.checks import CheckClosed, close_check
from takuroku_rules.table.rulings.correcting import Correction, require_latest, standing_result
from takuroku_rules.table.rulings.events import Corrected, Voided
from takuroku_rules.table.rulings.history import History, PastEvent
from takuroku_rules.table.rulings.voiding import open_anew
from takuroku_rules.values.outcome import Outcome


class _Correction(Correction[Any], frozen=True):
    def resting(self) -> Iterator[Check]:
        checks = self.history.context.state.checks
        for check in () if self.after.id in checks else checks.values():
            spell = getattr(check, "spell", None)
            if spell and (spell.check, spell.caster) == (self.after.id, self.character):
                yield check

    def take_back(self, kind: type[Event]) -> Events:
        for past in self.history.thread(self.after.id):
            if isinstance(past.event, kind):
                yield from _undone(self.history.context, past.event)

    def has_outlived(self, effect: Effect) -> bool:
        return False


def correct(history: History, subject: PastEvent, reason: str, total: int | None, outcome: Outcome | None) -> Events:
    roll, thread = subject.event, subject.thread
    assert isinstance(roll, Roll)
    require_latest(history, subject)
    check = history.check(thread)
    if check and (before := check.result_of(roll.character)):
        judged = check.judged(roll.character, None if roll.total is None else total, outcome)
        named = outcome if roll.character else None
        before, after = replace(before, grade=None), Result(judged.total, judged.outcome or named)
    else:
        check, before = None, standing_result(history, subject, roll)
        after = Result(before.total if total is None else total, outcome or before.outcome)
    if after == before:
        return
    yield Corrected(
        thread=thread, about=subject.seq, reason=reason, before=before, after=after, character=roll.character
    )
    if check:
        mended = check.corrected(roll.character, after)
        correction = _Correction(history, subject.seq, roll.character, check, mended)
        yield from mended.follow_correction(history.context, correction)


def void(history: History, subject: PastEvent, reason: str, *, roll_again: bool) -> Events:
    context, thread = history.context, subject.thread
    alone = history.part_with(subject).character if history.opening(thread) else None
    gone = {past.event.character for past in history.thread(thread) if isinstance(past.event, Voided)}
    done = [each for each in history.thread(thread) if _whose(each) not in gone and alone in (None, _whose(each))]
    voids = tuple(each.seq for each in done if isinstance(each.event, Roll | PointsChanged) and each.public)
    yield Voided(thread=thread, about=subject.seq, reason=reason, voids=voids, roll_again=roll_again, character=alone)
    if not alone and thread in context.state.checks:
        yield CheckClosed(thread=thread)
    for past in reversed(done):
        yield from _undone(context, past.event)
    if roll_again:
        yield from open_anew(history, ThreadPart(thread, alone))


def _whose(past: PastEvent) -> str | None:
    return past.event.character if isinstance(past.event, Roll | CharacterEvent) else None


def _undone(context: Context, event: Any) -> Events:
    state, tag = context.state, event.__struct_config__.tag
    if isinstance(event, EffectStarted | EffectEnded):
        yield from _effect_undone(context, event)
    elif isinstance(event, CharacterEvent) and event.character in state.characters:
        yield from _number_undone(state.characters[event.character], event)
    elif tag == "cypher.dice_rolled":
        spells = ((check.id, getattr(check, "spell", None)) for check in state.checks.values())
        yield from (CheckClosed(thread=key, how="called_off") for key, s in spells if s and s.check == event.thread)
    elif tag == "yuragi.rolled":
        held = ([e.id for e in state.effects_on(c) if e.kind.startswith("power_for_")] for c in state.characters)
        surplus = {effect for effects in held for effect in sorted(effects)[:-2]}
        yield from end_effects(context, lambda effect: effect.id in surplus)
    elif tag == "yuragi.part_finished" and event.next in state.checks:
        yield from close_check(context, event.next)


def _number_undone(character: Character, event: CharacterEvent) -> Events:
    sheet = character.sheet
    match event:
        case PointsChanged():
            yield from set_points(character, max(0, character.points + event.before - event.after), VOIDED)
        case ResourceSet() if event.before and event.after and (now := sheet.resources.get(event.label)):
            yield from set_resource(character, event.label, now.value + event.before.value - event.after.value, VOIDED)
        case NumberSet() if event.__struct_config__.tag == "cypher.experience_awarded":
            before = sheet.numbers[event.key]
            after = max(0, before + event.before - event.after)
            yield NumberSet(character=character.id, name=character.name, key=event.key, before=before, after=after)
        case RowSet() if sheet.rows(event.listing).get(event.row) == event.after:
            yield replace(event.unstamped(), before=event.after, after=event.before, reason="", to=None)


def _effect_undone(context: Context, event: EffectStarted | EffectEnded) -> Events:
    state, effect = context.state, event.effect
    if isinstance(event, EffectStarted):
        former = event.replaced()
        if former is None or (former.expires or 0) <= state.clock.elapsed:
            yield from end_effects(context, lambda running: running == effect)
        elif state.effects.get(effect.id) == effect:
            yield start_effect(context, former)
    elif (character := state.characters.get(event.character)) and effect.id not in state.effects:
        # Despair came back only if losing the points that lifted it left none.
        gained = getattr(event, "gained", None)
        if gained is None or (character.points <= gained and not state.effects_on(character.id, effect.kind)):
            yield start_effect(context, effect)
