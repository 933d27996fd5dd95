"""A character's own cards, experience, and skills bought with points."""

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display import DiceRow, Die, Fact, Line
from takuroku_rules.event import Event, Events
from takuroku_rules.games.cypher import tarot
from takuroku_rules.games.cypher.checks import Lesson, Purchase
from takuroku_rules.games.cypher.terms import DealTerms
from takuroku_rules.notation import ARROW
from takuroku_rules.phrases import DECLARED, RULE
from takuroku_rules.roll import Roll
from takuroku_rules.state import State
from takuroku_rules.table.checks import CheckOpened
from takuroku_rules.table.edits import NumberSet
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class CardsDealt(Roll, frozen=True, kw_only=True, tag="cypher.cards_dealt"):
    """The rows that put them on the sheet follow."""

    terms: DealTerms
    reading: tuple[int, ...]

    def line(self, view: Viewpoint) -> Line:
        dice = DiceRow(tuple(Die(self.terms.deck, card, card=tarot.NAMES[card]) for card in self.reading))
        text = self._declared() + Text.of(ARROW) + tarot.named(self.reading)
        return Line(kind="roll", speaker=self.name, character=self.character, text=text, dice=(dice,))

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        rule = Text(
            "{deck}枚のタロットのうち、まだ持っていないカードから{count}枚を引きます。",
            "Of the {deck} tarot cards, {count} are drawn from those that the character doesn't hold.",
        )
        return (
            Fact(DECLARED, self._declared()),
            Fact(Text("引いたカード", "Cards drawn"), tarot.named(self.reading)),
            Fact(RULE, rule.fill(deck=self.terms.deck, count=self.terms.count)),
        )

    def _declared(self) -> Text:
        if self.terms.plus_one:
            return Text("{name}のプラスワン", "{name}'s plus-one").fill(name=self.name)
        return Text("{name}の3カード", "{name}'s own cards").fill(name=self.name)


class ExperienceAwarded(NumberSet, frozen=True, tag="cypher.experience_awarded"):
    def undo(self, turn: Turn) -> Events:
        if character := turn.state.characters.get(self.character):
            now = character.sheet.numbers[self.key]
            after = max(0, now + self.before - self.after)
            yield NumberSet(character=character.id, name=character.name, key=self.key, before=now, after=after)


class SkillRequested(CheckOpened, frozen=True, kw_only=True, tag="cypher.skill_requested"):
    character: str
    name: str
    lesson: Lesson
    price: int

    def start(self) -> Purchase:
        return Purchase(id=self.thread, character=self.character, name=self.name, lesson=self.lesson, price=self.price)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}の申請：{lesson}（{price} SP）", "{name} asks for {lesson}, at {price} SP.")
        text = text.fill(name=self.name, lesson=self.lesson.words(view), price=self.price)
        return Line(kind="check", character=self.character, text=text)


class PriceNamed(Event, frozen=True, kw_only=True, tag="cypher.price_named"):
    thread: int
    name: str
    lesson: Lesson
    price: int

    def evolve(self, state: State) -> State:
        check = state.open_check(self.thread, Purchase)
        return state.with_check(replace(check, price=self.price, priced_by_gm=True, revision=check.revision + 1))

    def line(self, view: Viewpoint) -> Line:
        text = Text("GMの提示：{name}の{lesson}は{price} SP", "The GM prices {name}'s {lesson} at {price} SP.")
        return Line(kind="check", text=text.fill(name=self.name, lesson=self.lesson.words(view), price=self.price))


class PurchaseDropped(Event, frozen=True, kw_only=True, tag="cypher.purchase_dropped"):
    thread: int
    name: str
    lesson: Lesson

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}の{lesson}は見送りになりました。", "{name}'s {lesson} is not bought.")
        return Line(kind="check", text=text.fill(name=self.name, lesson=self.lesson.words(view)))
