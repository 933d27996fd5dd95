"""The GM's calls for checks, contests, resistances and luck draws, and their forms."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from takuroku_rules import kit
from takuroku_rules.kit import Action, Character, Field, Refusal, Text, Viewpoint, offer

from . import tarot, words
from .checks import CheckCalled, Entrant, resistible_rolls
from .conditions import DOWN, condition_of
from .rules import PERSONAL_CARDS
from .sheet import SKILLS, Approach, hand_of
from .terms import DiceTerms, LuckTerms, Spell

MAX_MODIFIER = 30

Attribute = Literal["strength", "endurance", "agility", "dexterity", "perception", "intellect", "will", "charm"]
Modifier = Annotated[int, Meta(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]

USUAL_TARGET = 10
USUAL_LUCK = 3

_GUIDES = ((n, kit.noted(n, Text("{who}", "for {who}").fill(who=who))) for n, who in words.GUIDE_TARGETS.items())
TARGET = Field("target", words.TARGET, "number", kit.options(_GUIDES), optional=True)
MODIFIER = Field("modifier", words.MODIFIER, "number", low=-MAX_MODIFIER, high=MAX_MODIFIER, optional=True)
MODIFIER_FOR = Field("modifier_for", Text("修正の理由", "The modifier is for"), optional=True)
ATTRIBUTE_FIELD = kit.attribute_field(words.ATTRIBUTES)
_MODIFIERS = (replace(MODIFIER, rare=True), replace(MODIFIER_FOR, rare=True))


class Call(kit.Call, frozen=True, kw_only=True):
    title: kit.Title = ""

    def entrant(self, view: Viewpoint, character: str, approach: Approach, **terms: object) -> Entrant:
        entering = view.character(character)
        approach = replace(approach, using=kit.skill_named(view, entering, approach.using))
        usual = DiceTerms(title=self.title, rating=approach.rating(view.state, entering))
        return Entrant(character=character, name=entering.name, approach=approach, terms=replace(usual, **terms))


class CallEach(Call, frozen=True):
    """Opens a separate check for each character."""

    characters: kit.Party

    def each(self, view: Viewpoint, character: str) -> Entrant:
        raise NotImplementedError

    def openings(self, view: Viewpoint) -> list[CheckCalled]:
        return [CheckCalled(thread=0, entrants=(self.each(view, c),)) for c in dict.fromkeys(self.characters)]


class CallDice(CallEach, frozen=True, kw_only=True):
    modifier: Modifier = 0
    modifier_for: kit.Title = ""

    def rolling(self, view: Viewpoint, character: str, approach: Approach, **terms: object) -> Entrant:
        return self.entrant(view, character, approach, modifier=self.modifier, modifier_for=self.modifier_for, **terms)


class CallCheck(CallDice, frozen=True, tag="call_check"):
    using: kit.Name
    """A skill, or an attribute for a check on the character's level."""
    target: kit.Small | None = None
    """None asks for the total alone, as for a spell that will be resisted."""
    attribute: Attribute | None = None

    def each(self, view: Viewpoint, character: str) -> Entrant:
        return self.rolling(view, character, Approach(self.using, self.attribute), target=self.target)


class CallResistance(CallDice, frozen=True, tag="call_resistance"):
    strength: kit.Small
    kind: Literal["physical", "mental"] = "physical"

    def each(self, view: Viewpoint, character: str) -> Entrant:
        return self.rolling(view, character, Approach(words.RESISTANCES[self.kind].en), target=self.strength)


class CallSpellResistance(CallDice, frozen=True, tag="call_spell_resistance"):
    """Mental resistance that stays tied to the caster's total."""

    roll: kit.Seq

    def each(self, view: Viewpoint, character: str) -> Entrant:
        if self.roll not in (open_totals := resistible_rolls(view.state)):
            problem = Text(
                "その達成値はもう選べません。新しい達成値を選ぶか、抵抗判定で数値を指定してください。",
                "That total can no longer be chosen. Pick the new one, or call a resistance against the number.",
            )
            raise Refusal("unknown_total", problem)
        check, casting = open_totals[self.roll]
        spell = Spell(check.id, casting.character, casting.name)
        approach = Approach(words.RESISTANCES["mental"].en)
        return self.rolling(view, character, approach, target=casting.total, spell=spell)


class CallLuck(CallEach, frozen=True, tag="call_luck"):
    conceals: ClassVar[bool] = False
    count: Annotated[int, Meta(ge=1, le=tarot.FULL_DECK)]

    def each(self, view: Viewpoint, character: str) -> Entrant:
        drawing, deck = view.character(character), tarot.deck_size(view.state.house_rules)
        hand = hand_of(drawing.sheet)
        if self.count > deck:
            problem = Text("山札は{deck}枚しかありません。", "The deck has only {deck} cards.")
            raise Refusal("limit", problem.fill(deck=deck), field="count")
        if len(hand.cards) < PERSONAL_CARDS:
            problem = Text(
                "{name}の3カードがそろっていません。先にシートから引いてください。",
                "{name} doesn't have three cards yet. Draw them from the sheet first.",
            )
            raise Refusal("cards_needed", problem.fill(name=drawing.name))
        if max(hand.held) >= deck:
            problem = Text(
                "{name}の「{card}」は大アルカナではありません。78枚のハウスルールを使うか、カードを変えてください。",
                "{name}'s {card} is not among the major arcana. Switch on the full deck, or change the card.",
            )
            raise Refusal("cards_needed", problem.fill(name=drawing.name, card=tarot.NAMES[max(hand.held)]))
        terms = LuckTerms(title=self.title, hand=hand, count=self.count, deck=deck)
        return Entrant(character=character, name=drawing.name, terms=terms)


class Contestant(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    character: kit.Id
    using: kit.Name
    passive: bool = False
    modifier: Modifier = 0
    attribute: Attribute | None = None


class CallContest(Call, frozen=True, tag="call_contest"):
    sides: Annotated[tuple[Contestant, ...], Meta(max_length=kit.MAX_PARTY)]

    def openings(self, view: Viewpoint) -> list[CheckCalled]:
        kit.require_rivals([side.character for side in self.sides], "sides")
        entrants = (self._entrant(view, place, side) for place, side in enumerate(self.sides))
        return [CheckCalled(thread=0, entrants=tuple(entrants))]

    def _entrant(self, view: Viewpoint, place: int, side: Contestant) -> Entrant:
        approach = Approach(side.using, side.attribute)
        with kit.refusal_at("attribute_needed", f"sides.{place}.attribute"):
            return self.entrant(
                view, side.character, approach, modifier=side.modifier, contested=True, passive=side.passive
            )


def attack(call: kit.AttackCall) -> CallContest:
    sides = Contestant(call.attacker, call.skill), Contestant(call.target, call.defence, passive=True)
    return CallContest(sides, title=call.title)


def actions(view: Viewpoint) -> Iterator[Action]:
    if not (view.is_gm and view.state.characters):
        return
    characters, party, who = view.players_first(), view.party(), kit.who_field(view)
    standing = [character for character in party if not condition_of(view.state, character.id, *DOWN)] or party
    yield replace(call_form(view, standing, who), primary=True)
    if len(characters) > 1:
        yield _call_contest(view, characters)
    yield from _call_resistances(view, party, who)
    yield _call_luck(view, party, who)


def character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if view.is_gm:
        yield call_form(view, [character])


def using_field(view: Viewpoint, characters: Iterable[Character]) -> Field:
    known = kit.skill_options(view, characters, (*SKILLS.known, *(label.en for label in words.ATTRIBUTES.values())))
    return Field("using", Text("技能または能力値", "Skill or attribute"), "text", known)


def call_form(view: Viewpoint, characters: list[Character], *who: Field) -> Action:
    action = offer(
        Text("判定を求める", "Call a check"),
        CallCheck(kit.ids_of(characters), "Perception"),
        *who,
        using_field(view, characters),
        replace(TARGET, hint=Text("空欄なら達成値だけ（呪文など）", "Empty asks for the total alone, as for a spell")),
        kit.PURPOSE,
        *_MODIFIERS,
        ATTRIBUTE_FIELD,
    )
    # The usual target is the form's and not the command's, so that emptying the field leaves none.
    filled = (replace(field, default=USUAL_TARGET) if field.name == "target" else field for field in action.fields)
    return replace(action, fields=tuple(filled))


def _call_contest(view: Viewpoint, characters: list[Character]) -> Action:
    """The form starts as a blow and a dodge in a combat, and otherwise as a race among the party."""
    attacker, defender = kit.usual_rivals(view)
    strike = Contestant(attacker, "Sword"), Contestant(defender, "Dodge", passive=True)
    racers = sorted(characters, key=lambda c: c.hidden)[: max(2, len(view.player_characters()))][: kit.MAX_PARTY]
    race = tuple(Contestant(character.id, "Agility") for character in racers)
    columns = (
        Field("character", Text("キャラクター", "Character"), "choice", view.character_options()),
        replace(using_field(view, characters), default="Agility"),
        Field("passive", Text("受動側（同値で勝つ）", "Passive (wins a tie)"), "flag"),
        replace(MODIFIER, rare=True),
        ATTRIBUTE_FIELD,
    )
    return offer(
        Text("競争判定", "Call a contest"),
        CallContest(strike if view.in_combat else race),
        Field("sides", Text("参加者", "Sides"), "rows", columns=columns, low=2, high=kit.MAX_PARTY),
        kit.PURPOSE,
    )


def _call_resistances(view: Viewpoint, party: list[Character], who: Field) -> Iterator[Action]:
    yield offer(
        Text("抵抗判定", "Call a resistance"),
        CallResistance(kit.ids_of(party), USUAL_TARGET),
        who,
        Field("kind", Text("抵抗力", "Resistance"), "choice", kit.options(words.RESISTANCES.items())),
        Field("strength", Text("強度", "Against a strength of"), "number", TARGET.options),
        kit.PURPOSE,
        *_MODIFIERS,
    )
    totals = {roll: side for roll, (_, side) in resistible_rolls(view.state).items()}
    if not totals:
        return
    labels = (
        (roll, side.terms.heading(view, side.name) + Text.of(f" ＞ {side.total}")) for roll, side in totals.items()
    )
    latest = max(totals)
    caster = view.character(totals[latest].character)
    foes = [character for character in view.state.characters.values() if character.is_npc != caster.is_npc]
    yield offer(
        Text("呪文への抵抗判定", "Resist a spell"),
        CallSpellResistance(kit.ids_of(foes[: kit.MAX_PARTY] or party), latest),
        Field("roll", Text("術者の判定", "The caster's check"), "choice", kit.options(labels)),
        who,
        kit.PURPOSE,
        *_MODIFIERS,
    )


def _call_luck(view: Viewpoint, party: list[Character], who: Field) -> Action:
    ready = [character for character in party if len(hand_of(character.sheet).cards) == PERSONAL_CARDS]
    deck = tarot.deck_size(view.state.house_rules)
    return offer(
        Text("運だめし", "Call for luck"),
        CallLuck(kit.ids_of(ready or party), USUAL_LUCK),
        who,
        Field("count", Text("引く枚数", "Cards to draw"), "number", low=1, high=deck),
        kit.PURPOSE,
    )
