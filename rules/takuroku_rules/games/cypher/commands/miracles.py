"""Heroism, damage, falling and the two miracles that avoid a fall."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.games.cypher import words
from takuroku_rules.games.cypher.checks import Brink, brink_of
from takuroku_rules.games.cypher.conditions import ASLEEP, DOWN, FALLEN, Condition, condition_of, new_condition
from takuroku_rules.games.cypher.events.miracles import AreaAttackMissed, BrinkReached, HeroismRestarted, Woken
from takuroku_rules.games.cypher.rules import HEROISM_ROUNDS, MIRACLE_COST
from takuroku_rules.games.cypher.sheet import VITALS
from takuroku_rules.limits import MAX_NUMBER, Id, Party, Seq
from takuroku_rules.state import Character
from takuroku_rules.table.checks import CheckClosed, new_check
from takuroku_rules.table.effects import end_effects, start_effect
from takuroku_rules.table.points import payment, resource_of, set_resource
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class UseHeroism(Command, frozen=True, tag="use_heroism"):
    """A second use in the same round would change nothing, and is refused. So a double click pays once."""

    roles: ClassVar[Roles] = PLAYERS

    character: Id

    def decide(self, turn: Turn) -> Events:
        hero = turn.controlled(self.character)
        running, expires = condition_of(turn.state, hero.id, "heroism"), turn.state.clock.elapsed + HEROISM_ROUNDS
        if running and running.expires == expires:
            return
        yield payment(turn, hero, MIRACLE_COST, words.HEROISM)
        if running:
            yield HeroismRestarted(
                character=hero.id,
                name=hero.name,
                effect=replace(running, expires=expires),
                former_expiry=running.expires or 0,
            )
        else:
            yield start_effect(turn, new_condition(turn.seq, hero.id, "heroism", expires))


class DealDamage(Command, frozen=True, tag="deal_damage"):
    roles: ClassVar[Roles] = GM

    characters: Party
    amount: Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
    area: bool = False
    resource: Literal["HP", "MP"] = "HP"

    def decide(self, turn: Turn) -> Events:
        reason = Text("範囲攻撃", "area attack") if self.area else Text("ダメージ", "damage")
        for hit in hidden_first(turn, self.characters):
            if self.area and condition_of(turn.state, hit.id, "spared"):
                yield AreaAttackMissed(character=hit.id, name=hit.name, amount=self.amount)
            else:
                yield from set_resource(hit, self.resource, resource_of(hit, self.resource).value - self.amount, reason)


class DeclareFall(Command, frozen=True, tag="declare_fall"):
    """The character is dead or unconscious from now on, unless a miracle undoes it at once."""

    roles: ClassVar[Roles] = GM

    character: Id
    fall: words.Fall = "faint"

    def decide(self, turn: Turn) -> Events:
        fallen = turn.character(self.character)
        if condition_of(turn.state, fallen.id, *(DOWN if self.fall == "faint" else ("dead",))):
            raise Refusal(
                "already_down", Text("{name}はすでに倒れています。", "{name} is already down.").fill(name=fallen.name)
            )
        yield from _start(turn, fallen, FALLEN[self.fall])
        if earlier := brink_of(turn.state, fallen.id):
            yield CheckClosed(thread=earlier.id)
        # A card would tell everyone that a hidden NPC has points. The GM works its miracles from its sheet.
        if fallen.points >= MIRACLE_COST and not fallen.hidden:
            yield BrinkReached(thread=new_check(turn), character=fallen.id, name=fallen.name, fall=self.fall)


class AvoidFall(Command, frozen=True):
    roles: ClassVar[Roles] = PLAYERS

    character: Id

    def avoid(self, turn: Turn, fall: words.Fall, least: int) -> Events:
        fallen, brink = turn.controlled(self.character), brink_of(turn.state, self.character)
        if fall == "faint" and condition_of(turn.state, fallen.id, "unwakeable"):
            raise _cannot_wake(fallen)
        miracle = words.AVOIDANCES[fall]
        if avoidable_fall(turn, fallen) != fall:
            problem = Text(
                "{miracle}を使えるのは、GMが{fall}を宣言した直後だけです。",
                "{miracle} works only straight after the GM declares that fall.",
            )
            raise Refusal("out_of_turn", problem.fill(miracle=miracle, fall=words.FALLS[fall]))
        yield payment(turn, fallen, MIRACLE_COST, miracle, brink.id if brink else None)
        for label in VITALS:
            if label in fallen.sheet.resources:
                yield from set_resource(fallen, label, max(least, fallen.sheet.resources[label].value), miracle)
        yield from _end(turn, fallen, "dead", "unconscious")


class AvoidFaint(AvoidFall, frozen=True, tag="avoid_faint"):
    def decide(self, turn: Turn) -> Events:
        yield from self.avoid(turn, "faint", least=1)


class AvoidDeath(AvoidFall, frozen=True, tag="avoid_death"):
    def decide(self, turn: Turn) -> Events:
        yield from self.avoid(turn, "death", least=0)
        yield from _start(turn, turn.character(self.character), "spared")
        if turn.state.clock.combat:
            yield from _start(turn, turn.character(self.character), "unwakeable")


class AcceptFall(Command, frozen=True, tag="accept_fall"):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq

    def decide(self, turn: Turn) -> Events:
        turn.require_acting_for(turn.check(self.check, Brink).character)
        yield CheckClosed(thread=self.check)


class Wake(Command, frozen=True, tag="wake"):
    roles: ClassVar[Roles] = GM

    character: Id
    hot_blooded: bool = False
    """Wakes them even in the combat in which they avoided death."""

    def decide(self, turn: Turn) -> Events:
        sleeper = turn.character(self.character)
        if condition_of(turn.state, sleeper.id, "dead"):
            raise Refusal("cannot_wake", Text("{name}は死亡しています。", "{name} is dead.").fill(name=sleeper.name))
        barred = bool(condition_of(turn.state, sleeper.id, "unwakeable"))
        if barred and not self.hot_blooded:
            raise _cannot_wake(sleeper)
        if condition_of(turn.state, sleeper.id, *ASLEEP):
            yield Woken(character=sleeper.id, name=sleeper.name, hot_blooded=barred)
        yield from _end(turn, sleeper, "unwakeable", *ASLEEP)


def avoidable_fall(view: Viewpoint, character: Character) -> words.Fall | None:
    if brink := brink_of(view.state, character.id):
        return brink.fall
    falls: tuple[words.Fall, ...] = ("death", "faint") if character.hidden else ()
    return next((fall for fall in falls if condition_of(view.state, character.id, FALLEN[fall])), None)


def hidden_first(view: Viewpoint, characters: tuple[str, ...]) -> list[Character]:
    """A command is recorded in its first event, which must be the most secret."""
    return sorted(map(view.character, dict.fromkeys(characters)), key=lambda character: not character.hidden)


def _start(turn: Turn, character: Character, kind: Condition) -> Events:
    if not condition_of(turn.state, character.id, kind):
        yield start_effect(turn, new_condition(turn.seq, character.id, kind))


def _end(turn: Turn, character: Character, *kinds: Condition) -> Events:
    return end_effects(turn, lambda effect: effect.character == character.id and effect.kind in kinds)


def _cannot_wake(character: Character) -> Refusal:
    problem = Text(
        "{name}は死亡回避を使ったため、この戦闘中は目覚めません。",
        "{name} avoided death, so nothing wakes them in this combat.",
    )
    return Refusal("cannot_wake", problem.fill(name=character.name))
