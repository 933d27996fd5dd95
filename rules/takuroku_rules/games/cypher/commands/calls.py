"""The GM calls checks, contests, resistances and luck draws, and adjusts them before the roll."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import GM, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.fields import attribute_at
from takuroku_rules.games.cypher import tarot, words
from takuroku_rules.games.cypher.checks import Entrant, Trial, castings
from takuroku_rules.games.cypher.events.trials import CheckCalled, TermsChanged
from takuroku_rules.games.cypher.rules import PERSONAL_CARDS
from takuroku_rules.games.cypher.sheet import Approach, hand_of
from takuroku_rules.games.cypher.terms import DiceTerms, LuckTerms, Spell
from takuroku_rules.limits import MAX_PARTY, Id, Name, Party, Seq, Small, Title
from takuroku_rules.odds import Forecast
from takuroku_rules.table.checks import new_check
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

MAX_MODIFIER = 30

Attribute = Literal["strength", "endurance", "agility", "dexterity", "perception", "intellect", "will", "charm"]
Modifier = Annotated[int, Meta(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]


class Call(Command, frozen=True, kw_only=True):
    roles: ClassVar[Roles] = GM

    title: Title = ""

    def line_ups(self, view: Viewpoint) -> list[tuple[Entrant, ...]]:
        """The sides of each check to open."""
        raise NotImplementedError

    def decide(self, turn: Turn) -> Events:
        for entrants in self.line_ups(turn):
            yield CheckCalled(thread=new_check(turn), entrants=entrants)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        checks = (CheckCalled(thread=0, entrants=entrants).start() for entrants in self.line_ups(view))
        return tuple(check.forecast(side, side.terms) for check in checks for side in check.sides)

    def entrant(self, view: Viewpoint, character: str, approach: Approach, **terms: object) -> Entrant:
        entering = view.character(character)
        approach = replace(approach, using=view.game.layout.stored_name(approach.using))
        usual = DiceTerms(title=self.title, rating=approach.rating(view.state, entering))
        return Entrant(character=character, name=entering.name, approach=approach, terms=replace(usual, **terms))


class CallEach(Call, frozen=True):
    """Opens a check of their own for each of the characters."""

    characters: Party

    def each(self, view: Viewpoint, character: str) -> Entrant:
        raise NotImplementedError

    def line_ups(self, view: Viewpoint) -> list[tuple[Entrant, ...]]:
        return [(self.each(view, character),) for character in dict.fromkeys(self.characters)]


class CallDice(CallEach, frozen=True, kw_only=True):
    modifier: Modifier = 0
    modifier_for: Title = ""

    def rolling(self, view: Viewpoint, character: str, approach: Approach, **terms: object) -> Entrant:
        return self.entrant(view, character, approach, modifier=self.modifier, modifier_for=self.modifier_for, **terms)


class CallCheck(CallDice, frozen=True, tag="call_check"):
    using: Name
    """A skill, or an attribute for a check on the character's level."""
    target: Small | None = None
    """None asks for the total alone, as for a spell that will be resisted."""
    attribute: Attribute | None = None

    def each(self, view: Viewpoint, character: str) -> Entrant:
        return self.rolling(view, character, Approach(self.using, self.attribute), target=self.target)


class CallResistance(CallDice, frozen=True, tag="call_resistance"):
    strength: Small
    kind: Literal["physical", "mental"] = "physical"

    def each(self, view: Viewpoint, character: str) -> Entrant:
        return self.rolling(view, character, Approach(words.RESISTANCES[self.kind].en), target=self.strength)


class CallSpellResistance(CallDice, frozen=True, tag="call_spell_resistance"):
    """Mental resistance that stays tied to the caster's total."""

    roll: Seq

    def each(self, view: Viewpoint, character: str) -> Entrant:
        if self.roll not in (open_totals := castings(view.state)):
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
    character: Id
    using: Name
    passive: bool = False
    modifier: Modifier = 0
    attribute: Attribute | None = None


class CallContest(Call, frozen=True, tag="call_contest"):
    sides: Annotated[tuple[Contestant, ...], Meta(max_length=MAX_PARTY)]

    def line_ups(self, view: Viewpoint) -> list[tuple[Entrant, ...]]:
        if not 1 < len(self.sides) == len({side.character for side in self.sides}):
            problem = Text(
                "競争判定には、別々のキャラクターが2人以上必要です。",
                "A contest takes two or more characters, each once.",
            )
            raise Refusal("same_character", problem, field="sides")
        return [tuple(self._entrant(view, place, side) for place, side in enumerate(self.sides))]

    def _entrant(self, view: Viewpoint, place: int, side: Contestant) -> Entrant:
        approach = Approach(side.using, side.attribute)
        with attribute_at(f"sides.{place}.attribute"):
            return self.entrant(
                view, side.character, approach, modifier=side.modifier, contested=True, passive=side.passive
            )


class AdjustCheck(Command, frozen=True, tag="adjust_check"):
    """Before that character rolls. A contest has no target, and a spell's follows the caster's open check."""

    roles: ClassVar[Roles] = GM

    check: Seq
    character: Id
    modifier: Modifier = 0
    modifier_for: Title = ""
    target: Small | None = None

    def decide(self, turn: Turn) -> Events:
        check = turn.check(self.check, Trial)
        side = check.side(self.character)
        if side.result or not isinstance(side.terms, DiceTerms):
            raise check.out_of_turn(turn)
        terms = replace(side.terms, modifier=self.modifier, modifier_for=self.modifier_for)
        if self.target is not None:
            if check.is_contest or check.casting(turn.state):
                problem = Text("この判定の目標値は相手の達成値です。", "This check is against another's total.")
                raise Refusal("no_target", problem)
            terms = replace(terms, target=self.target)
        if terms != side.terms:
            yield TermsChanged(thread=check.id, character=side.character, name=side.name, terms=terms)
