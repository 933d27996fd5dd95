"""The terms of the Master's roll for a target, and of a character's roll against it."""

from collections.abc import Iterator

from msgspec import Struct

from takuroku_events.dice import Dice
from takuroku_events.text import Text, listed
from takuroku_rules.display import DiceRow, Die
from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.odds import check_odds
from takuroku_rules.games.steam.rules import PLAIN_DICE, SIDES, Rating, Reading, Throw, outcome_of, success_level
from takuroku_rules.games.steam.sheet import LAYOUT
from takuroku_rules.odds import Odds
from takuroku_rules.phrases import noted
from takuroku_rules.roll import Terms, Verdict

DESPAIR_FAILS = "despair_fails"


def throw(dice: Dice, count: int) -> Throw:
    return Throw(tuple(dice.roll(SIDES) for _ in range(count)))


def dice_row(thrown: Throw) -> DiceRow:
    despairs = thrown.despairs
    dice = tuple(Die(SIDES, face, "bad" if despairs and face == 1 else "plain") for face in thrown.faces)
    return DiceRow(dice, words.DESPAIR if despairs else None)


class Base(Struct, frozen=True, omit_defaults=True):
    """All that is added to a character's dice."""

    rating: Rating
    bonus: int = 0
    advantage: int = 0
    """What the Master gives the favoured side of an opposed roll."""

    @property
    def value(self) -> int:
        return self.rating.base + self.bonus + self.advantage

    @property
    def ability(self) -> Text:
        """The skill, or the attribute where it is used alone."""
        if self.rating.skill:
            return Text("〈{name}〉", "{name}").fill(name=LAYOUT.term(self.rating.skill))
        return Text("【{name}】", "{name}").fill(name=words.ATTRIBUTES[self.rating.attribute])

    def modifiers(self) -> Iterator[tuple[Text, int]]:
        rating = self.rating
        yield words.ATTRIBUTES[rating.attribute], rating.score
        if rating.level:
            yield LAYOUT.term(rating.skill), rating.level
        if rating.penalty:
            yield Text("専門技能が未修得", "untrained specialist"), rating.penalty
        if rating.waived_by:
            yield (
                Text("{field}の心得で減点なし", "penalty waived by {field}").fill(field=LAYOUT.term(rating.waived_by)),
                0,
            )
        if self.bonus:
            yield words.BONUS, self.bonus
        if self.advantage:
            yield words.ADVANTAGE, self.advantage

    def words(self) -> Text:
        parts = (source + Text.of(f" {amount:+}") for source, amount in self.modifiers())
        return noted(self.value, listed(parts))


class TargetTerms(Terms, frozen=True, kw_only=True):
    title: str = ""
    difficulty: int

    def roll(self, dice: Dice) -> Verdict[Throw]:
        thrown = throw(dice, PLAIN_DICE)
        return Verdict(thrown.value + self.difficulty, None, thrown)


class CheckTerms(Terms, frozen=True, kw_only=True):
    title: str = ""
    base: Base
    dice: int
    target: int
    against: str = ""
    """For a passive side: the name of the active one, whose total is the target."""
    house_rules: tuple[str, ...] = ()

    @property
    def despair_fails(self) -> bool:
        return DESPAIR_FAILS in self.house_rules

    def roll(self, dice: Dice) -> Verdict[Reading]:
        thrown = throw(dice, self.dice)
        total = thrown.value + self.base.value
        level = success_level(total, self.target, doomed=thrown.despairs and self.despair_fails)
        return Verdict(total, outcome_of(level), Reading(thrown.faces, level, thrown.despairs))

    def odds(self) -> Odds:
        return check_odds(self.dice, self.base.value, {self.target: 1}, despair_fails=self.despair_fails)
