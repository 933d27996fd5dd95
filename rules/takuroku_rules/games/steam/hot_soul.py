"""Despair, its after-effect, and the gift of Hot Soul that ends it."""

from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.display import Line
from takuroku_rules.event import Events
from takuroku_rules.games.steam import words
from takuroku_rules.limits import MAX_EFFECTS, MAX_NUMBER, Count, Id, Name, Seq, over_limit
from takuroku_rules.phrases import titled
from takuroku_rules.state import Character, Effect, State
from takuroku_rules.table.effects import EffectEnded, end_effects, start_effect
from takuroku_rules.table.notices import sheet_line
from takuroku_rules.table.points import payment, require_no_spare, set_points
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

DESPAIR = "despair"
AFTER_EFFECT = "after_effect"
_LASTING = {DESPAIR: words.DESPAIR, AFTER_EFFECT: words.AFTER_EFFECT}


class DespairLifted(EffectEnded, frozen=True, kw_only=True, tag="steam.despair_lifted"):
    gained: int
    """The points that lifted it."""

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}は絶望から立ち直りました。", "{name} rises from Despair.")
        return sheet_line(self.character, text, name=self.name)

    def undo(self, turn: Turn) -> Events:
        """Despair returns only if losing those points leaves none: its roll may have been voided since."""
        character = turn.state.characters.get(self.character)
        if character and character.points <= self.gained and not turn.state.effects_on(character.id, DESPAIR):
            yield from super().undo(turn)


class GiveHotSoul(Command, frozen=True, tag="give_hot_soul"):
    roles: ClassVar[Roles] = PLAYERS

    giver: Id
    receiver: Id
    seen: Count
    """The giver's points, as the sender saw them. So a double click gives once."""
    points: Annotated[int, Meta(ge=1, le=MAX_NUMBER)] = 1

    def decide(self, turn: Turn) -> Events:
        giver, receiver = turn.controlled(self.giver), turn.character(self.receiver)
        require_no_spare(turn, giver)
        if giver.points != self.seen:
            problem = Text(
                "熱い魂の点数が変わりました。確認してからもう一度どうぞ。",
                "The giver's Hot Soul has changed. Look at it, then choose again.",
            )
            raise Refusal("terms_changed", problem)
        if not may_give(giver, receiver):
            problem = Text(
                "熱い魂を譲渡できるのは、自分より少ない相手だけです。",
                "Hot Soul can be given only to a character who has fewer points.",
            )
            raise Refusal("not_fewer", problem)
        if receiver.points + self.points > MAX_NUMBER:
            raise over_limit(words.HOT_SOUL, MAX_NUMBER)
        paid = payment(turn, giver, self.points, Text("{name}へ譲渡", "a gift to {name}").fill(name=receiver.name))
        why = Text("{name}から譲渡", "a gift from {name}").fill(name=giver.name)
        changes = [paid, *set_points(receiver, receiver.points + self.points, why)]
        # The first event records the command, so it must be the more secret one.
        yield from reversed(changes) if receiver.hidden else changes


class DescribeAfterEffect(Command, frozen=True, tag="describe_after_effect"):
    roles: ClassVar[Roles] = GM

    effect: Seq
    description: Name

    def cites(self, state: State) -> tuple[int, ...]:
        return (self.effect,)

    def decide(self, turn: Turn) -> Events:
        effect = turn.state.effects.get(self.effect)
        if effect is None or effect.kind != AFTER_EFFECT:
            raise Refusal("unknown_effect", Text("その後遺症はもうありません。", "There is no such after-effect now."))
        described = replace(effect, label=titled(words.AFTER_EFFECT, self.description))
        if described != effect:
            # In the thread of the roll that caused it, so that voiding the roll still takes it away.
            yield replace(start_effect(turn, described), thread=turn.cited(effect.id)[0].thread)


def may_give(giver: Character, receiver: Character) -> bool:
    return receiver.points < giver.points


def require_room_for_despair(view: Viewpoint) -> None:
    """Asked before the dice are drawn, or a table full of effects would be safe from Despair."""
    if len(view.state.effects) + len(_LASTING) > MAX_EFFECTS:
        raise over_limit(Text("効果", "effects"), MAX_EFFECTS)


def despair(turn: Turn, character: Character) -> Events:
    yield from set_points(character, 0, words.DESPAIR)
    for kind, label in _LASTING.items():
        yield start_effect(turn, Effect(id=turn.seq, character=character.id, label=label, kind=kind))


def recover(turn: Turn, character: Character) -> Events:
    """Nobody who has Hot Soul is in Despair, however the points came."""
    if character.points and (despairing := turn.state.effects_on(character.id, DESPAIR)):
        lifted = despairing[0]
        yield DespairLifted(character=character.id, name=character.name, effect=lifted, gained=character.points)
        yield from end_effects(turn, lambda other: other.depends_on == lifted.id)
