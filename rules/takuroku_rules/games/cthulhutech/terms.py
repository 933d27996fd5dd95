"""The terms of one character's roll."""

from collections.abc import Mapping
from typing import Self

from msgspec.structs import replace

from takuroku_events.dice import Dice
from takuroku_events.text import Text
from takuroku_rules.display import Fact
from takuroku_rules.games.cthulhutech import words
from takuroku_rules.games.cthulhutech.odds import scores
from takuroku_rules.games.cthulhutech.rules import SIDES, Pool, Rating, Reading, Score, degree_of, outcome_of, read
from takuroku_rules.odds import Odds
from takuroku_rules.roll import Terms, Verdict
from takuroku_rules.viewpoint import Viewpoint


def difficulty_words(difficulty: int) -> Text:
    degree = degree_of(difficulty)
    if degree is None:
        return Text.of(difficulty)
    return Text("{number}（{degree}）", "{number} ({degree})").fill(number=difficulty, degree=words.DEGREES[degree])


class PoolTerms(Terms, frozen=True, kw_only=True):
    title: str = ""
    rating: Rating
    advantage: int = 0
    spends: tuple[int, ...] = ()
    kept: tuple[int, ...] = ()
    """Faces that already lie on the table. Only the rest of the pool is rolled."""
    difficulty: int | None = None
    """None in a contest."""
    house_rules: tuple[str, ...] = ()

    @property
    def pool(self) -> Pool:
        return Pool.of(self.rating, self.spends)

    @property
    def base(self) -> int:
        return self.rating.base + self.advantage

    @property
    def barred(self) -> bool:
        """A professional skill that the character lacks, until a point opens it."""
        return self.rating.professional and self.pool.halved

    def after(self, spend: int) -> Self:
        return replace(self, spends=(*self.spends, spend))

    def roll(self, dice: Dice) -> Verdict[Reading]:
        pool = self.pool
        new = (dice.roll(SIDES) for _ in range(pool.dice - len(self.kept)))
        reading = read((*self.kept, *new), halved=pool.halved)
        score = Score(self.base + reading.value, reading.fumble)
        if self.difficulty is None:
            return Verdict(score.total, "fumble" if score.fumble else None, reading)
        return Verdict(score.total, outcome_of(score, self.difficulty), reading)

    def scores(self) -> Mapping[Score, int]:
        return scores(self.base, self.pool.dice, self.kept, halved=self.pool.halved)

    def odds(self) -> Odds | None:
        if (difficulty := self.difficulty) is None:
            return None
        return Odds.tally((outcome_of(score, difficulty), ways) for score, ways in self.scores().items())

    def facts(self, view: Viewpoint) -> tuple[Fact, ...]:
        rating, pool = self.rating, self.pool
        level = (
            Text("{skill} {level}", "{skill} {level}")
            if rating.level
            else Text("{skill}（未修得）", "{skill} (unskilled)")
        )
        sources = level.fill(skill=view.term(rating.skill), level=rating.level)
        for label, dice in (
            (words.SPECIALISATION, rating.specialisation),
            (Text.of("DP"), self.spends.count(1)),
            (Text("敵のDP", "enemy DP"), -self.spends.count(-1)),
        ):
            if dice:
                sources += Text("、{label} {dice:+}", ", {label} {dice:+}").fill(label=label, dice=dice)
        size = Text("{dice}D10の半分", "half of {dice}D10") if pool.halved else Text.of("{dice}D10")
        facts = (
            Fact(Text("ベース", "Base"), words.ATTRIBUTES[rating.attribute] + Text.of(f" {rating.base}")),
            Fact(Text("ダイス", "Dice"), size.fill(dice=pool.dice) + Text("：", ": ") + sources),
        )
        return (*facts, Fact.of(words.ADVANTAGE, f"+{self.advantage}")) if self.advantage else facts
