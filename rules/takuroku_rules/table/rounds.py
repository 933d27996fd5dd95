"""Game time: combats, rounds, ten-minute turns and the order of initiative."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from takuroku_events.log.audience import GM_ONLY
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.check import require_seen
from takuroku_rules.core.command import GmCommand, PlayerCommand
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import CharacterEvent, Event, Events
from takuroku_rules.core.state import Character, Effect, Figure, State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Line
from takuroku_rules.table.characters.effects import ROUNDS_IN_A_TURN, end_effects
from takuroku_rules.table.characters.stage import enter, place_of
from takuroku_rules.table.notices import change_line, notice
from takuroku_rules.values.limits import MAX_CHARACTERS, Count, Id, Initiative

Fighters = Annotated[tuple[Id, ...], Meta(min_length=1, max_length=MAX_CHARACTERS)]


class CombatStarted(Event, frozen=True, kw_only=True, tag="table.combat_started"):
    bystanders: tuple[str, ...] = ()

    def evolve(self, state: State) -> State:
        return replace(state, clock=replace(state.clock, combat=True, round=1, acted=(), bystanders=self.bystanders))

    def line(self, view: Viewpoint) -> Line:
        return notice("戦闘開始。第1ラウンド。", "Combat begins. Round 1.")


class FightersChosen(Event, frozen=True, kw_only=True, tag="table.fighters_chosen"):
    bystanders: tuple[str, ...] = ()

    def evolve(self, state: State) -> State:
        return replace(state, clock=replace(state.clock, bystanders=self.bystanders))


class CombatEnded(Event, frozen=True, tag="table.combat_ended"):
    def evolve(self, state: State) -> State:
        return replace(state, clock=replace(state.clock, combat=False, round=0, acted=(), bystanders=()))

    def line(self, view: Viewpoint) -> Line:
        return notice("戦闘終了。", "Combat ends.")

    def ends(self, effect: Effect) -> bool:
        return effect.ends_with == "combat"


class TimePassed(Event, frozen=True, kw_only=True):
    elapsed: int

    def ends(self, effect: Effect) -> bool:
        return effect.expires is not None and effect.expires <= self.elapsed


class RoundStarted(TimePassed, frozen=True, kw_only=True, tag="table.round_started"):
    round: int

    def evolve(self, state: State) -> State:
        return replace(state, clock=replace(state.clock, round=self.round, elapsed=self.elapsed, acted=()))

    def line(self, view: Viewpoint) -> Line:
        return notice("第{round}ラウンド。", "Round {round}.", round=self.round)


class TurnPassed(TimePassed, frozen=True, kw_only=True, tag="table.turn_passed"):
    turn: int

    def evolve(self, state: State) -> State:
        return replace(state, clock=replace(state.clock, turn=self.turn, elapsed=self.elapsed, acted=()))

    def line(self, view: Viewpoint) -> Line:
        return notice(
            "1ターン（約10分）が経過。通算{turn}ターン。",
            "A turn (about 10 minutes) passes: {turn} so far.",
            turn=self.turn,
        )


class InitiativeSet(CharacterEvent, frozen=True, kw_only=True, tag="table.initiative_set"):
    before: float
    after: float

    def change(self, character: Character) -> Character:
        return replace(character, initiative=self.after)

    def line(self, view: Viewpoint) -> Line:
        return change_line(self, Text("イニシアティブ", "Initiative"), f"{self.before:g}", f"{self.after:g}")


class ActedMarked(Event, frozen=True, kw_only=True, tag="table.acted_marked"):
    """Not a `CharacterEvent`, as everyone reads it for an NPC on stage."""

    character: str
    name: str
    acted: bool

    def evolve(self, state: State) -> State:
        others = tuple(character for character in state.clock.acted if character != self.character)
        return replace(state, clock=replace(state.clock, acted=(*others, self.character) if self.acted else others))


class StartCombat(GmCommand, frozen=True, tag="start_combat"):
    fighters: Fighters | None = None
    """By default, everyone who is not backstage. One who is named here comes on stage."""

    def decide(self, context: Context) -> Events:
        if context.state.clock.combat:
            return
        if self.fighters is None:
            yield CombatStarted()
        else:
            yield from _entrances(context, self.fighters)
            yield CombatStarted(bystanders=_left_out(context.state, self.fighters))


class ChooseFighters(GmCommand, frozen=True, tag="choose_fighters"):
    fighters: Fighters

    def decide(self, context: Context) -> Events:
        _require_combat(context.state)
        yield from _entrances(context, self.fighters)
        if (bystanders := _left_out(context.state, self.fighters)) != context.state.clock.bystanders:
            yield FightersChosen(bystanders=bystanders)


class EndCombat(GmCommand, frozen=True, tag="end_combat"):
    def decide(self, context: Context) -> Events:
        if context.state.clock.combat:
            yield (ended := CombatEnded())
            yield from _round_over(context)
            yield from end_effects(context, ended.ends)


class Advance(GmCommand, frozen=True):
    seen: Count | None = None
    """The clock's `elapsed` as the GM saw it, so that a double click moves it once."""

    def elapsed(self, context: Context) -> int:
        if self.seen is not None:
            require_seen(self.seen, context.state.clock.elapsed)
        return context.state.clock.elapsed


class NextRound(Advance, frozen=True, tag="next_round"):
    def decide(self, context: Context) -> Events:
        yield RoundStarted(round=context.state.clock.round + 1, elapsed=self.elapsed(context) + 1)
        yield from _round_over(context)


class NextTurn(Advance, frozen=True, tag="next_turn"):
    def decide(self, context: Context) -> Events:
        yield TurnPassed(turn=context.state.clock.turn + 1, elapsed=self.elapsed(context) + ROUNDS_IN_A_TURN)
        yield from _round_over(context)


class SetInitiative(PlayerCommand, frozen=True, tag="set_initiative"):
    character: Id
    initiative: Initiative

    def decide(self, context: Context) -> Events:
        character = context.controlled(self.character)
        if character.initiative != self.initiative:
            yield InitiativeSet(
                character=character.id, name=character.name, before=character.initiative, after=self.initiative
            )


class MarkActed(PlayerCommand, frozen=True, tag="mark_acted"):
    character: Id
    acted: bool = True

    def decide(self, context: Context) -> Events:
        character = context.controlled(self.character)
        _require_combat(context.state)
        if self.acted != (character.id in context.state.clock.acted):
            to = GM_ONLY if place_of(context.state, character) == "backstage" else None
            yield ActedMarked(to=to, character=character.id, name=character.name, acted=self.acted)


def fighters(state: State) -> dict[str, Character | Figure]:
    """Those in the combat, in turn order. With no combat, everyone in sight."""
    return {key: each for key, each in state.in_sight().items() if key not in state.clock.bystanders}


def turn_order(view: Viewpoint) -> tuple[str, ...]:
    """The fighters' ids. What is built on them is kept while the clock moves."""
    return view.derived(_fighter_ids)


def _fighter_ids(view: Viewpoint) -> tuple[str, ...]:
    return tuple(fighters(view.state))


def fighters_oldest_first(view: Viewpoint) -> tuple[str, ...]:
    """For forms. In turn order, each new initiative would move every button and send every form again."""
    return view.derived(_oldest_fighter_ids)


def _oldest_fighter_ids(view: Viewpoint) -> tuple[str, ...]:
    bystanders = view.state.clock.bystanders
    return tuple(each.id for each in view.state.visible() if each.id not in bystanders)


def _require_combat(state: State) -> None:
    if not state.clock.combat:
        raise Refusal("no_combat", Text("戦闘中ではありません。", "No combat is under way."))


def _entrances(context: Context, chosen: Fighters) -> Events:
    for character in map(context.character, chosen):
        if place_of(context.state, character) == "backstage":
            yield enter(context, character)


def _left_out(state: State, chosen: Fighters) -> tuple[str, ...]:
    return tuple(sorted(state.in_sight().keys() - set(chosen)))


def _round_over(context: Context) -> Events:
    for check in context.state.checks:
        if check in context.state.checks:
            yield from context.state.checks[check].round_ended(context)
    yield from end_effects(context, TimePassed(elapsed=context.state.clock.elapsed).ends)
