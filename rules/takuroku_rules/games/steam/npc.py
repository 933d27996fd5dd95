"""Making an NPC, with advice on how skilled it should be. The advice never refuses anything."""

from fractions import Fraction
from typing import Annotated, ClassVar

from msgspec import Meta

from takuroku_events.text import Text
from takuroku_rules.command import GM, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.odds import check_odds, plain_totals
from takuroku_rules.games.steam.rules import PLAIN_DICE, Attribute, Degree, difficulty_of, skill_cap
from takuroku_rules.games.steam.sheet import (
    LAYOUT,
    MAX_LEVEL,
    MAX_SCORE,
    USUAL_SCORE,
    Approach,
    attribute_needed,
    described,
)
from takuroku_rules.limits import Count, Name, Small
from takuroku_rules.odds import Forecast, Odds
from takuroku_rules.phrases import noted
from takuroku_rules.sheet import Row, Sheet
from takuroku_rules.table.characters import CreateCharacter
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

MAX_AGE = 1_000


class DesignNpc(Command, frozen=True, tag="design_npc"):
    """An NPC with one main skill. The rest is added on its sheet."""

    roles: ClassVar[Roles] = GM

    name: Name
    skill: Name
    age: Annotated[int, Meta(ge=0, le=MAX_AGE)] = 32
    score: Annotated[int, Meta(ge=0, le=MAX_SCORE)] = USUAL_SCORE
    """Of the skill's attribute."""
    difficulty: Small | Degree = "normal"
    wanted_level: Small = 3
    wanted_percent: Annotated[int, Meta(ge=1, le=100)] = 80
    level: Annotated[int, Meta(ge=0, le=MAX_LEVEL)] | None = None
    """None takes the level that is needed, as far as the age allows."""
    attribute: Attribute | None = None
    points: Count = 0
    hidden: bool = True

    def decide(self, turn: Turn) -> Events:
        sheet = self._sheet(turn, self._chosen_level(self._needed_level(turn)))
        yield from CreateCharacter(self.name, sheet, hidden=self.hidden, points=self.points).decide(turn)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        needed = self._needed_level(view)
        cap = Text(
            "{age}歳なら技能は{cap}レベルまで。プロは5〜8、未熟なら4以下が目安です。",
            "At {age}, no skill should be above level {cap}. A professional has 5 to 8, a novice at most 4.",
        )
        need = Text(
            "難易度修正{difficulty}で成功レベル{wanted}以上を{percent}%以上出すには、",
            "To reach success level {wanted} at difficulty {difficulty} at least {percent}% of the time, ",
        ) + (
            Text("技能が{most}レベルでも足りません。", "even skill level {most} is not enough.")
            if needed is None
            else Text("技能{needed}レベルが必要です。", "it needs skill level {needed}.")
        )
        made = Text("技能{level}レベルで作成", "To be made with skill level {level}")
        if (level := self._chosen_level(needed)) > skill_cap(self.age):
            made = noted(made, Text("年齢の目安を超えています", "more than its age suggests"))
        values = {
            "age": self.age,
            "cap": skill_cap(self.age),
            "difficulty": words.difficulty_words(difficulty_of(self.difficulty)),
            "wanted": words.signed(self.wanted_level),
            "percent": self.wanted_percent,
            "most": MAX_LEVEL,
            "needed": needed,
            "level": level,
        }
        return (
            Forecast(cap.fill(**values)),
            Forecast(need.fill(**values)),
            Forecast(made.fill(**values), self._odds(view, level)),
        )

    def _needed_level(self, view: Viewpoint) -> int | None:
        wanted = Fraction(self.wanted_percent, 100)
        levels = range(MAX_LEVEL + 1)
        return next((level for level in levels if self._odds(view, level).outcomes.get("success", 0) >= wanted), None)

    def _chosen_level(self, needed: int | None) -> int:
        if self.level is not None:
            return self.level
        return min(MAX_LEVEL if needed is None else needed, skill_cap(self.age))

    def _odds(self, view: Viewpoint, level: int) -> Odds:
        """Of reaching the wanted success level, on two dice."""
        base = Approach(LAYOUT.stored_name(self.skill)).rating(self._sheet(view, level)).base
        targets = plain_totals(difficulty_of(self.difficulty) + self.wanted_level)
        return check_odds(PLAIN_DICE, base, targets)

    def _sheet(self, view: Viewpoint, level: int) -> Sheet:
        skill = LAYOUT.stored_name(self.skill)
        row = described(skill, view.state.characters.values())
        attribute = self.attribute or str(row.get("attribute", ""))
        if not attribute:
            raise attribute_needed(skill)
        skills: dict[str, Row] = {skill: {**row, "level": level, "attribute": attribute}}
        return LAYOUT.complete(Sheet({attribute: self.score}, {"skills": skills}, params={words.AGE.en: str(self.age)}))
