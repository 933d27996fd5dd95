"""Drawing a new character's cards, the GM's awards, and buying skills."""

from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from takuroku_events.audience import GM_ONLY
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.check import require_seen
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.games.cypher import tarot, words
from takuroku_rules.games.cypher.checks import Lesson, Purchase
from takuroku_rules.games.cypher.commands.calls import Attribute
from takuroku_rules.games.cypher.commands.miracles import hidden_first
from takuroku_rules.games.cypher.events.growth import CardsDealt, ExperienceAwarded, PriceNamed, SkillRequested
from takuroku_rules.games.cypher.rules import PERSONAL_CARDS, starting_skill_points
from takuroku_rules.games.cypher.sheet import CARDS, MAX_LEVEL, SKILLS, attribute_of, hand_of, is_skill, skill_level
from takuroku_rules.games.cypher.terms import DealTerms
from takuroku_rules.limits import Count, Id, Name, Note, Party, Seq
from takuroku_rules.sheet import Row
from takuroku_rules.state import Character
from takuroku_rules.table.checks import CheckClosed, close_check, new_check
from takuroku_rules.table.edits import set_row
from takuroku_rules.table.points import payment, set_points
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

MAX_PRICE = 1_000

SkillPoints = Annotated[int, Meta(ge=0, le=MAX_PRICE)]


def cards_to_draw(character: Character, *, plus_one: bool) -> int:
    """The plus-one comes after the three cards, and is part of making a character."""
    hand = hand_of(character.sheet)
    missing = PERSONAL_CARDS - len(hand.cards)
    return int(not missing and hand.plus_one is None and not character.in_play) if plus_one else missing


def plus_one_cost(character: Character) -> int:
    level = 0 if character.is_npc else character.sheet.numbers["level"]
    return starting_skill_points(level, plus_one=False) - starting_skill_points(level, plus_one=True)


class DrawOwnCards(Command, frozen=True, tag="draw_own_cards"):
    """Whichever of the three cards are missing, or the plus-one."""

    roles: ClassVar[Roles] = PLAYERS

    character: Id
    plus_one: bool = False

    def decide(self, turn: Turn) -> Events:
        character = turn.controlled(self.character)
        count = cards_to_draw(character, plus_one=self.plus_one)
        if not count:
            problem = Text(
                "引けるカードはありません。プラスワンは、3カードのあと、最初の判定を振るまでに1枚だけ引けます。",
                "There is no card to draw. The one plus-one comes after the three cards and before the first roll.",
            )
            raise Refusal("no_cards_to_draw", problem)
        cost = plus_one_cost(character) if self.plus_one else 0
        paid = [replace(payment(turn, character, cost, words.PLUS_ONE), spent=False)] if cost else []
        deck, held = tarot.deck_size(turn.state.house_rules), hand_of(character.sheet).held
        terms = DealTerms(count=count, deck=deck, held=held, plus_one=self.plus_one)
        to = GM_ONLY if character.hidden else None
        yield (dealt := CardsDealt.made(turn, terms, to, character=character.id, name=character.name))
        for card in dealt.reading:
            name = tarot.NAMES[card].en
            yield from set_row(turn, turn.character(character.id), CARDS.key, name, {"plus_one": self.plus_one})
        yield from paid


class Award(Command, frozen=True, tag="award"):
    """So much to each of the characters."""

    roles: ClassVar[Roles] = GM

    characters: Party
    experience: Count = 0
    skill_points: SkillPoints = 0
    reason: Note = ""

    def decide(self, turn: Turn) -> Events:
        if not (self.experience or self.skill_points):
            problem = Text("経験点かSPを1点以上指定してください。", "Give some experience or skill points.")
            raise Refusal("no_change", problem, field="experience")
        reason = Text.of(self.reason) if self.reason else Text("報酬", "awarded")
        for character in hidden_first(turn, self.characters):
            if self.experience:
                before = character.sheet.numbers["experience"]
                turn.game.layout.number("experience").check(before + self.experience)
                yield ExperienceAwarded(
                    character=character.id,
                    name=character.name,
                    key="experience",
                    before=before,
                    after=before + self.experience,
                    reason=self.reason,
                )
            yield from set_points(character, character.points + self.skill_points, reason)


class RequestSkill(Command, frozen=True, tag="request_skill"):
    """Asks to buy a skill or raise one. Nothing is paid until the GM and the player agree on the price."""

    roles: ClassVar[Roles] = PLAYERS

    character: Id
    skill: Name
    price: SkillPoints
    levels: Annotated[int, Meta(ge=1, le=MAX_LEVEL)] = 1
    attribute: Attribute | None = None
    """For a new skill."""

    def decide(self, turn: Turn) -> Events:
        character = turn.controlled(self.character)
        if character.hidden:
            problem = Text(
                "申請は全員に見えます。非公開のNPCはシートを直接編集してください。",
                "Everyone sees a purchase. Edit a hidden NPC's sheet instead.",
            )
            raise Refusal("hidden_character", problem)
        lesson = self._lesson(turn, character)
        payment(turn, character, self.price, lesson.words(turn))
        for check in turn.state.checks.values():
            if isinstance(check, Purchase) and (check.character, check.lesson.skill) == (character.id, lesson.skill):
                raise check.out_of_turn(turn)
        yield SkillRequested(
            thread=new_check(turn), character=character.id, name=character.name, lesson=lesson, price=self.price
        )

    def _lesson(self, view: Viewpoint, character: Character) -> Lesson:
        skill = view.game.layout.stored_name(self.skill)
        if not is_skill(skill):
            problem = Text("「{name}」は技能ではありません。", "{name} is not a skill.")
            raise Refusal("not_a_skill", problem.fill(name=view.term(skill)), field="skill")
        level = skill_level(character, skill)
        SKILLS.complete(skill, {"level": level + self.levels})
        return Lesson(skill, attribute_of(view.state, character, skill, self.attribute), level, level + self.levels)


class OnPurchase(Command, frozen=True):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq
    seen: Seq

    def purchase(self, turn: Turn) -> Purchase:
        purchase = turn.check(self.check, Purchase)
        turn.require_acting_for(purchase.character)
        require_seen(self.seen, purchase.revision)
        return purchase


class AgreePurchase(OnPurchase, frozen=True, tag="agree_purchase"):
    """The GM approves the player's price, or the player takes the GM's."""

    def decide(self, turn: Turn) -> Events:
        purchase = self.purchase(turn)
        if not (turn.is_gm or purchase.priced_by_gm):
            raise purchase.out_of_turn(turn)
        character, lesson = turn.character(purchase.character), purchase.lesson
        yield payment(turn, character, purchase.price, lesson.words(turn), purchase.id)
        cells: Row = {"level": lesson.after, "attribute": lesson.attribute}
        yield from set_row(turn, character, SKILLS.key, lesson.skill, cells)
        yield CheckClosed(thread=purchase.id)


class NamePrice(OnPurchase, frozen=True, tag="name_price"):
    roles: ClassVar[Roles] = GM

    price: SkillPoints

    def decide(self, turn: Turn) -> Events:
        purchase = self.purchase(turn)
        yield PriceNamed(thread=purchase.id, name=purchase.name, lesson=purchase.lesson, price=self.price)


class DropPurchase(OnPurchase, frozen=True, tag="drop_purchase"):
    """The GM declines, or the player withdraws."""

    def decide(self, turn: Turn) -> Events:
        yield from close_check(turn, self.purchase(turn).id)
