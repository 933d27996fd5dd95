"""The terms of one character's roll or draw."""

from msgspec import Struct

from takuroku_events.dice import Dice
from takuroku_events.text import Text
from takuroku_rules.display import Fact
from takuroku_rules.games.cypher import tarot, words
from takuroku_rules.games.cypher.odds import check_odds, luck_odds
from takuroku_rules.games.cypher.rules import Mode, Reading, luck_of, outcome_of
from takuroku_rules.games.cypher.sheet import Rating, is_skill
from takuroku_rules.odds import Odds
from takuroku_rules.outcome import OUTCOME_WORDS, Outcome
from takuroku_rules.roll import Terms, Verdict
from takuroku_rules.viewpoint import Viewpoint


class Result(Struct, frozen=True):
    roll: int
    """The `seq` of the attempt."""
    total: int | None
    outcome: Outcome | None

    def words(self) -> Text:
        if self.total is None:
            return OUTCOME_WORDS[self.outcome or "failure"]
        return Text.of(f"{self.total} ") + words.DICE_OUTCOMES[self.outcome] if self.outcome else Text.of(self.total)


class Spell(Struct, frozen=True, omit_defaults=True):
    """The check whose total is a resistance's target."""

    check: int
    caster: str
    name: str
    fumbled: bool = False
    """Again can end in a fumble, which leaves nothing to resist."""


class DiceTerms(Terms, frozen=True, kw_only=True, tag_field="kind", tag="dice"):
    title: str = ""
    rating: Rating
    modifier: int = 0
    modifier_for: str = ""
    mode: Mode = "2D10H"
    target: int | None = None
    spell: Spell | None = None
    contested: bool = False
    passive: bool = False
    redoes: Result | None = None
    """With Again, the attempt that this one replaces."""

    @property
    def base(self) -> int:
        return self.rating.value + self.modifier

    def roll(self, dice: Dice) -> Verdict[Reading]:
        reading = Reading.thrown(self.mode, dice)
        total = self.base + reading.value
        return Verdict(total, self.outcome(total, fumble=reading.fumble), reading)

    def outcome(self, total: int, *, fumble: bool) -> Outcome | None:
        return "success" if self.spell and self.spell.fumbled else outcome_of(total, self.target, fumble=fumble)

    def odds(self) -> Odds | None:
        if self.spell and self.spell.fumbled:
            return Odds.tally([("success", 1)])
        return None if self.target is None else check_odds(self.mode, self.base, self.target)

    def subject(self, view: Viewpoint) -> Text:
        using = self.rating.using
        return (Text("〈{using}〉", "{using}") if is_skill(using) else Text.of("{using}")).fill(using=view.term(using))

    def heading(self, view: Viewpoint, name: str) -> Text:
        text = Text("{name}の{subject}", "{name}'s {subject}").fill(name=name, subject=self.subject(view))
        if self.passive:
            return text + Text("（{side}）", " ({side})").fill(side=words.PASSIVE)
        return text if self.target is None else text + Text("、目標値", ", target ") + self.target_words()

    def target_words(self) -> Text:
        if self.spell is None:
            return Text.of(self.target)
        if self.spell.fumbled:
            return Text("なし（{name}が絶対失敗）", "none ({name} fumbled)").fill(name=self.spell.name)
        return Text("{target}（{name}の達成値）", "{target} ({name}'s total)").fill(
            target=self.target, name=self.spell.name
        )

    def addends(self, view: Viewpoint) -> Text:
        """Each part of the check value with its source, as in `+2(Sword)+3(Dexterity)`."""
        rating = self.rating
        by_level = rating.attribute and not is_skill(rating.using)
        parts = [(rating.level, words.LEVEL if by_level else view.term(rating.using))]
        if rating.attribute:
            parts.append((rating.attribute_modifier, words.ATTRIBUTES[rating.attribute]))
        if rating.heroism:
            parts.append((rating.heroism, words.HEROISM))
        if self.modifier:
            parts.append((self.modifier, Text.of(self.modifier_for) if self.modifier_for else words.MODIFIER))
        return sum((Text.of("{n:+}({source})").fill(n=n, source=source) for n, source in parts), Text.of(""))

    def facts(self, view: Viewpoint) -> tuple[Fact, ...]:
        if self.rating.attribute is None and not self.modifier:
            return (Fact.of(self.subject(view), self.base),)
        return (Fact(words.CHECK_VALUE, Text.of(f"{self.base} = ") + _unsigned(self.addends(view))),)


def _unsigned(addends: Text) -> Text:
    return Text(addends.ja.removeprefix("+"), addends.en.removeprefix("+"))


class LuckTerms(Terms, frozen=True, kw_only=True, tag_field="kind", tag="luck"):
    title: str = ""
    hand: tarot.Hand
    count: int
    deck: int
    """How many cards it has: the house rule that the check was called under."""
    redoes: Result | None = None

    def roll(self, dice: Dice) -> Verdict[tuple[int, ...]]:
        drawn = tarot.draw(dice, self.deck, self.count)
        matches = sum(card in self.hand.cards for card in drawn)
        return Verdict(None, luck_of(matches, plus_one=self.hand.plus_one in drawn), drawn)

    def odds(self) -> Odds:
        return luck_odds(self.hand, self.deck, self.count)

    def heading(self, view: Viewpoint, name: str) -> Text:
        text = Text("{name}の運だめし（{deck}枚から{count}枚）", "{name}'s luck ({count} of {deck} cards)")
        return text.fill(name=name, count=self.count, deck=self.deck)

    def facts(self, view: Viewpoint) -> tuple[Fact, ...]:
        three = Fact(words.THREE_CARDS, tarot.named(self.hand.cards))
        plus_one = self.hand.plus_one
        return (three,) if plus_one is None else (three, Fact(words.PLUS_ONE, tarot.NAMES[plus_one]))


class DealTerms(Terms, frozen=True, kw_only=True):
    """A new character draws cards of their own."""

    count: int
    deck: int
    held: tuple[int, ...] = ()
    plus_one: bool = False

    def roll(self, dice: Dice) -> Verdict[tuple[int, ...]]:
        return Verdict(None, None, tarot.draw(dice, self.deck, self.count, self.held))
