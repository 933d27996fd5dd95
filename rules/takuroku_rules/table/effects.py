"""Effects on a character that last for a while."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import PLAYERS, Command, Roles
from takuroku_rules.display import Line
from takuroku_rules.event import CharacterEvent, Events
from takuroku_rules.frozen import put
from takuroku_rules.limits import MAX_EFFECTS, Id, Name, Seq, Title, require_room
from takuroku_rules.state import Effect, State
from takuroku_rules.table.characters import gm_only
from takuroku_rules.table.notices import sheet_line
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

ROUNDS_IN_A_TURN = 60
"""A round is about ten seconds, and a turn about ten minutes."""


class EffectStarted(CharacterEvent, frozen=True, kw_only=True, tag="table.effect_started"):
    """With the id of an effect that is already running, it replaces that one."""

    effect: Effect

    def evolve(self, state: State) -> State:
        return replace(state, effects=put(state.effects, self.effect.id, self.effect))

    def line(self, view: Viewpoint) -> Line:
        return sheet_line(
            self.character,
            Text("[ {name} ] 効果「{label}」", "[ {name} ] Effect: {label}"),
            name=self.name,
            label=self.effect.label,
        )

    def replaced(self) -> Effect | None:
        """The effect as it was before, where this only renews it."""
        return None

    def ends(self, effect: Effect) -> bool:
        """A state that the rules read is never held twice."""
        own = self.effect
        return bool(own.kind) and (own.character, own.kind, own.label) == (effect.character, effect.kind, effect.label)


class EffectEnded(CharacterEvent, frozen=True, kw_only=True, tag="table.effect_ended"):
    effect: Effect

    def evolve(self, state: State) -> State:
        return replace(state, effects=put(state.effects, self.effect.id, None))

    def line(self, view: Viewpoint) -> Line:
        text = Text("[ {name} ] 効果「{label}」が終了", "[ {name} ] Effect over: {label}")
        return sheet_line(self.character, text, name=self.name, label=self.effect.label)

    def ends(self, effect: Effect) -> bool:
        return effect.depends_on == self.effect.id


class AddEffect(Command, frozen=True, tag="add_effect"):
    roles: ClassVar[Roles] = PLAYERS

    character: Id
    label: Name
    duration: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    unit: Literal["rounds", "turns"] = "rounds"
    depends_on: Seq | None = None
    until: Title = ""

    def decide(self, turn: Turn) -> Events:
        character = turn.controlled(self.character)
        if self.depends_on is not None and _hidden(turn, _effect(turn, self.depends_on)) and not character.hidden:
            problem = Text("非公開の効果には連動させられません。", "An open effect cannot depend on a hidden one.")
            raise Refusal("hidden_character", problem)
        label = Text.of(self.label)
        effect = Effect(id=turn.seq, character=character.id, label=label, depends_on=self.depends_on, until=self.until)
        if self.duration and self.unit == "rounds":
            effect = for_rounds(turn, effect, self.duration)
        elif self.duration:
            effect = replace(effect, expires=turn.state.clock.elapsed + self.duration * ROUNDS_IN_A_TURN)
        yield start_effect(turn, effect)


class EndEffect(Command, frozen=True, tag="end_effect"):
    roles: ClassVar[Roles] = PLAYERS

    effect: Seq

    def decide(self, turn: Turn) -> Events:
        ended = _effect(turn, self.effect)
        turn.require_acting_for(ended.character)
        if ended.kind and not turn.is_gm:
            raise gm_only(ended.label)
        yield from end_effects(turn, lambda effect: effect.id == ended.id)


def for_rounds(view: Viewpoint, effect: Effect, rounds: int) -> Effect:
    """Lasting so many rounds from now. Rounds end with their combat, or with the session."""
    effect = replace(effect, expires=view.state.clock.elapsed + rounds)
    return replace(effect, ends_with="combat") if view.version.table > 1 else effect


def start_effect(turn: Turn, effect: Effect) -> EffectStarted:
    """A new effect takes `turn.seq` as its id."""
    require_room(turn.state.effects, MAX_EFFECTS, Text("効果", "effects"))
    return EffectStarted(character=effect.character, name=turn.character(effect.character).name, effect=effect)


def end_effects(turn: Turn, is_over: Callable[[Effect], bool], thread: int | None = None) -> Events:
    """End the effects that are over, and those that depend on them."""
    over = [effect.id for effect in turn.state.effects.values() if is_over(effect)]
    for key in over:
        if effect := turn.state.effects.get(key):
            name = turn.character(effect.character).name
            yield EffectEnded(character=effect.character, name=name, effect=effect, thread=thread)
            over += [other.id for other in turn.state.effects.values() if other.depends_on == key]


def _effect(turn: Turn, effect: int) -> Effect:
    if effect not in turn.state.effects:
        raise Refusal("unknown_effect", Text("その効果はもう続いていません。", "That effect is no longer running."))
    return turn.state.effects[effect]


def _hidden(turn: Turn, effect: Effect) -> bool:
    return turn.character(effect.character).hidden
