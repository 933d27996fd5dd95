"""Damage, fainting and death, and the two miracles that avoid a fall."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from takuroku_rules import kit
from takuroku_rules.kit import Action, Character, Context, Events, Fact, Field, Line, Refusal, Text, Viewpoint, offer

from .. import words
from ..conditions import ASLEEP, DOWN, FALLEN, Condition, condition_of, new_condition
from ..rules import MIRACLE_COST
from ..sheet import VITALS

_NO_HP = kit.Resource()
_DAMAGE = (
    Field("amount", Text("点数", "Amount"), "number", low=1),
    Field("resource", Text("減らすもの", "Taken from"), "choice", kit.options((v, v) for v in VITALS), rare=True),
)
_AVOIDED = {
    "faint": Text("倒れずに済み、HPとMPは最低1。", "Still standing, with HP and MP of at least 1."),
    "death": Text(
        "気絶にとどまり、HPとMPは最低0。この戦闘中は目覚めません。",
        "Only unconscious, with HP and MP of at least 0, and no waking in this combat.",
    ),
}


class Brink(kit.SoloCheck, frozen=True, kw_only=True, tag="cypher.brink"):
    """The moment after the GM declares a faint or a death, while a miracle can still undo it."""

    is_request: ClassVar[bool] = False
    fall: words.Fall

    def subject(self, view: Viewpoint) -> Text:
        return words.AVOIDANCES[self.fall]

    def waiting(self, view: Viewpoint) -> Text:
        text = Text("{name}が{miracle}を使うかどうかを待っています。", "Waiting for {name} to use {miracle}, or not.")
        return text.fill(name=self.name, miracle=words.AVOIDANCES[self.fall])

    def follow(self, context: Context) -> Events:
        if not condition_of(context.state, self.character, FALLEN[self.fall]):
            yield kit.CheckClosed(thread=self.id)

    def before_closing(self, context: Context) -> Events:
        if context.version.game > 1:
            yield BrinkPassed(thread=self.id, character=self.character, name=self.name, fall=self.fall)
        yield kit.CheckClosed(thread=self.id)

    round_ended = before_closing

    def lost_with_the_round(self, view: Viewpoint) -> Text:
        return self.caption(view).words()

    def facts(self, view: Viewpoint) -> Iterator[Fact]:
        yield Fact(Text("使うと", "If used"), _AVOIDED[self.fall])

    def buttons(self, view: Viewpoint) -> Iterator[Action]:
        if view.may_act_for(self.character):
            yield _avoidance(view, self.character, self.fall)
            yield offer(Text("受け入れる", "Accept it"), AcceptFall(self.id), confirm=self.fall == "death")


class BrinkReached(kit.CheckOpened, frozen=True, kw_only=True, tag="cypher.brink_reached"):
    character: str
    name: str
    fall: words.Fall

    def start(self) -> Brink:
        return Brink(id=self.thread, character=self.character, name=self.name, fall=self.fall)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}は今なら{miracle}を使えます。", "{miracle} can still save {name}.")
        return self.told(text, miracle=words.AVOIDANCES[self.fall])


class BrinkPassed(kit.SideEvent, frozen=True, kw_only=True, tag="cypher.brink_passed"):
    fall: words.Fall

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が{miracle}を使う機会は過ぎました。", "It is now too late for {miracle} to save {name}.")
        return self.told(text, miracle=words.AVOIDANCES[self.fall])


class AreaAttackMissed(kit.CharacterEvent, frozen=True, kw_only=True, tag="cypher.area_attack_missed"):
    says: ClassVar[Text] = Text(
        "[ {name} ] 死亡回避中のため、範囲攻撃の{amount}点を受けません",
        "[ {name} ] Spared the area attack's {amount} damage by Death avoidance",
    )
    amount: int


class Woken(kit.CharacterEvent, frozen=True, kw_only=True, tag="cypher.woken"):
    hot_blooded: bool = False
    """The GM sets aside the rule that nothing wakes them in this combat."""

    def line(self, view: Viewpoint) -> Line:
        text = Text("[ {name} ] 目を覚まします", "[ {name} ] Wakes up")
        if self.hot_blooded:
            text += Text("（GMの裁定：熱血戦闘）", " (the GM's ruling: hot-blooded combat)")
        return self.told(text)

    def ends(self, effect: kit.Effect) -> bool:
        return effect.character == self.character and effect.kind in ASLEEP


class DealDamage(kit.GmCommand, frozen=True, tag="deal_damage"):
    characters: kit.Party
    amount: Annotated[int, Meta(ge=1, le=kit.MAX_NUMBER)]
    area: bool = False
    resource: Literal["HP", "MP"] = "HP"

    def decide(self, context: Context) -> Events:
        reason = Text("範囲攻撃", "area attack") if self.area else Text("ダメージ", "damage")
        for hit in kit.hidden_first(context, self.characters):
            if self.area and condition_of(context.state, hit.id, "spared"):
                yield AreaAttackMissed.on(hit, amount=self.amount)
            else:
                left = kit.resource_of(hit, self.resource).value - self.amount
                yield from kit.set_resource(hit, self.resource, left, reason)


class DeclareFall(kit.GmCommand, frozen=True, tag="declare_fall"):
    """The character is dead or unconscious from now on, unless a miracle undoes it at once."""

    character: kit.Id
    fall: words.Fall = "faint"

    def decide(self, context: Context) -> Events:
        fallen = context.character(self.character)
        if condition_of(context.state, fallen.id, *(DOWN if self.fall == "faint" else ("dead",))):
            problem = Text("{name}はすでに倒れています。", "{name} is already down.")
            raise Refusal("already_down", problem.fill(name=fallen.name), field="character")
        yield from _start(context, fallen.id, FALLEN[self.fall])
        for earlier in Brink.open_for(context, fallen.id):
            yield kit.CheckClosed(thread=earlier.id)
        # A card would tell everyone that a hidden NPC has points, so the GM uses its miracles from its sheet.
        if fallen.points >= MIRACLE_COST and not fallen.hidden:
            yield BrinkReached(thread=kit.new_check(context), character=fallen.id, name=fallen.name, fall=self.fall)


class AvoidFall(kit.PlayerCommand, frozen=True):
    sets: ClassVar[kit.ChangeModes] = {kit.ResourceSet: "at_least"}

    character: kit.Id

    def avoid(self, context: Context, fall: words.Fall, least: int) -> Events:
        fallen, brinks = context.controlled(self.character), Brink.open_for(context, self.character)
        if fall == "faint" and condition_of(context.state, fallen.id, "unwakeable"):
            raise _cannot_wake(fallen)
        miracle = words.AVOIDANCES[fall]
        if avoidable_fall(context, fallen) != fall:
            problem = Text(
                "{miracle}を使えるのは、GMが{fall}を宣言した直後だけです。",
                "{miracle} works only straight after the GM declares that fall.",
            )
            raise Refusal("out_of_turn", problem.fill(miracle=miracle, fall=words.FALLS[fall]))
        yield kit.payment(context, fallen, MIRACLE_COST, miracle, brinks[0].id if brinks else None)
        for label in VITALS:
            if label in fallen.sheet.resources:
                yield from kit.raise_resource(context, fallen, label, least, miracle)
        yield from _end(context, fallen, "dead", "unconscious")


class AvoidFaint(AvoidFall, frozen=True, tag="avoid_faint"):
    def decide(self, context: Context) -> Events:
        yield from self.avoid(context, "faint", least=1)


class AvoidDeath(AvoidFall, frozen=True, tag="avoid_death"):
    def decide(self, context: Context) -> Events:
        yield from self.avoid(context, "death", least=0)
        yield from _start(context, self.character, "spared")
        if context.state.clock.combat:
            yield from _start(context, self.character, "unwakeable")


class AcceptFall(kit.PlayerCommand, frozen=True, tag="accept_fall"):
    check: kit.Seq

    def decide(self, context: Context) -> Events:
        context.require_acting_for(context.check(self.check, Brink).character)
        yield kit.CheckClosed(thread=self.check)


class Wake(kit.GmCommand, frozen=True, tag="wake"):
    character: kit.Id
    hot_blooded: bool = False
    """Wakes them even in the combat in which they avoided death."""

    def decide(self, context: Context) -> Events:
        sleeper = context.character(self.character)
        if condition_of(context.state, sleeper.id, "dead"):
            raise Refusal("cannot_wake", Text("{name}は死亡しています。", "{name} is dead.").fill(name=sleeper.name))
        barred = bool(condition_of(context.state, sleeper.id, "unwakeable"))
        if barred and not self.hot_blooded:
            raise _cannot_wake(sleeper)
        if condition_of(context.state, sleeper.id, *ASLEEP):
            yield Woken.on(sleeper, hot_blooded=barred)
        yield from _end(context, sleeper, "unwakeable", *ASLEEP)


def avoidable_fall(view: Viewpoint, character: Character) -> words.Fall | None:
    for brink in Brink.open_for(view, character.id):
        return brink.fall
    falls: tuple[words.Fall, ...] = ("death", "faint") if character.hidden else ()
    return next((fall for fall in falls if condition_of(view.state, character.id, FALLEN[fall])), None)


def _start(context: Context, character: str, kind: Condition) -> Events:
    if not condition_of(context.state, character, kind):
        yield kit.start_effect(context, new_condition(context.seq, character, kind))


def _end(context: Context, character: Character, *kinds: Condition) -> Events:
    return kit.end_effects(context, lambda effect: effect.character == character.id and effect.kind in kinds)


def _cannot_wake(character: Character) -> Refusal:
    problem = Text(
        "{name}は死亡回避を使ったため、この戦闘中は目覚めません。",
        "{name} avoided death, so nothing wakes them in this combat.",
    )
    return Refusal("cannot_wake", problem.fill(name=character.name))


def actions(view: Viewpoint) -> Iterator[Action]:
    if view.is_gm and view.state.characters:
        area, who = DealDamage(kit.ids_of(view.party()), 1, area=True), kit.who_field(view, rolls=False)
        yield offer(Text("範囲攻撃のダメージ", "Deal area damage"), area, who, *_DAMAGE, discreet=True)
        yield from _declare_fall(view, view.players_first())


def character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if not view.is_gm:
        return
    yield offer(Text("ダメージ", "Deal damage"), DealDamage((character.id,), 1), *_DAMAGE, discreet=True)
    if character.hidden and character.points >= MIRACLE_COST and (fall := avoidable_fall(view, character)):
        yield _avoidance(view, character.id, fall)
    if condition_of(view.state, character.id, "dead"):
        return
    if condition_of(view.state, character.id, "unwakeable"):
        label = Text("熱血戦闘で目覚めさせる", "Wake for hot-blooded combat")
        yield offer(label, Wake(character.id, hot_blooded=True))
    elif condition_of(view.state, character.id, *ASLEEP):
        yield offer(Text("目覚めさせる", "Wake"), Wake(character.id), primary=True)


def _avoidance(view: Viewpoint, character: str, fall: words.Fall) -> Action:
    command = AvoidDeath(character) if fall == "death" else AvoidFaint(character)
    return offer(words.AVOIDANCES[fall], command, cost=view.game.price(MIRACLE_COST), primary=view.owns(character))


def _weakest(view: Viewpoint) -> str | None:
    by_hp = sorted(view.players_first(), key=lambda c: (c.hidden, c.sheet.resources.get("HP", _NO_HP).value))
    return next((c.id for c in by_hp if not condition_of(view.state, c.id, "dead")), None)


def _declare_fall(view: Viewpoint, characters: list[Character]) -> Iterator[Action]:
    """The form starts on whoever has the least HP."""
    living = [character for character in characters if not condition_of(view.state, character.id, "dead")]
    if (weakest := view.derived(_weakest)) is None:
        return
    yield offer(
        Text("気絶・死亡を宣言", "Declare fainting or death"),
        DeclareFall(weakest, "death" if condition_of(view.state, weakest, *DOWN) else "faint"),
        Field("character", Text("対象", "Who"), "choice", kit.options((c.id, c.name) for c in living)),
        Field("fall", Text("宣言", "Declare"), "choice", kit.options(words.FALLS.items())),
        discreet=True,
    )
