"""The sheet, and what a character brings to a check."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.game import ReadyMade
from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.rules import UNTRAINED_PENALTY, Rating
from takuroku_rules.layout import Column, Layout, Listing, Number, folded
from takuroku_rules.offers import options
from takuroku_rules.phrases import ATTRIBUTE
from takuroku_rules.sheet import Row, Sheet
from takuroku_rules.state import Character

USUAL_SCORE = 6
MAX_SCORE = 50
MAX_LEVEL = 50

ATTRIBUTE_OPTIONS = options(words.ATTRIBUTES.items())
_KNOWN: dict[str, Row] = {skill.en: {"attribute": attribute} for skill, attribute in words.GENERAL_SKILLS.items()}
_KNOWN |= {
    skill.en: {"attribute": attribute, "specialist": True, "field": field.en if field else ""}
    for skill, (attribute, field) in words.SPECIALIST_SKILLS.items()
}
SKILLS = Listing(
    "skills",
    Text("技能", "Skills"),
    (
        Column("level", Text("レベル", "Level"), "number", 1, 0, MAX_LEVEL),
        Column("attribute", ATTRIBUTE, "choice", "intellect", options=ATTRIBUTE_OPTIONS),
        Column("specialist", words.SPECIALIST, "flag", default=False),
        Column("field", words.FIELD, "text", ""),
    ),
    known=_KNOWN,
)
LAYOUT = Layout(
    numbers=tuple(
        Number(key, label, Text("能力値", "Attributes"), USUAL_SCORE, 0, MAX_SCORE)
        for key, label in words.ATTRIBUTES.items()
    ),
    lists=(SKILLS,),
    points=words.HOT_SOUL,
    points_aliases=("熱い魂ポイント", "魂"),
    glossary=(
        *words.ATTRIBUTES.values(),
        *words.GENERAL_SKILLS,
        *words.SPECIALIST_SKILLS,
        words.SCIENCE,
        words.ENGINEERING,
        words.AGE,
    ),
)
_ATTRIBUTES_BY_NAME = {label.en: key for key, label in words.ATTRIBUTES.items()}


class Approach(Struct, frozen=True, omit_defaults=True):
    """How the Master says that a character goes about a check."""

    skill: str
    """Or an attribute's name, where no skill applies."""
    attribute: str | None = None
    """In place of the skill's own."""
    specialist: bool = False
    field: str = ""
    usual: Row = {}
    """What kind of skill it is, for as long as the character's own sheet does not list it."""

    def taken_by(self, character: Character, table: Iterable[Character]) -> Self:
        own = _row(character.sheet.rows("skills"), self.skill)
        # Checks are public, so nothing but the attribute comes from a sheet that may be hidden.
        return replace(self, usual=described(self.skill, table) or ({"attribute": own["attribute"]} if own else {}))

    def rating(self, sheet: Sheet) -> Rating:
        skills = sheet.rows("skills")
        own = _row(skills, self.skill)
        if own is None and self.skill in _ATTRIBUTES_BY_NAME:
            alone = self.attribute or _ATTRIBUTES_BY_NAME[self.skill]
            return Rating(alone, sheet.numbers[alone])
        row = own or self.usual
        attribute = self.attribute or str(row.get("attribute", ""))
        if not attribute:
            raise attribute_needed(self.skill)
        score, level = sheet.numbers[attribute], int(own["level"]) if own else 0
        field = LAYOUT.stored_name(self.field or str(row.get("field", "")))
        # Only specialist skills come in fields.
        if level or not (self.specialist or row.get("specialist") or field):
            return Rating(attribute, score, self.skill, level)
        if field and any(other["level"] and _same(str(other["field"]), field) for other in skills.values()):
            return Rating(attribute, score, self.skill, waived_by=field)
        return Rating(attribute, score, self.skill, penalty=UNTRAINED_PENALTY)


def described(skill: str, table: Iterable[Character]) -> Row:
    """What kind of skill it is, by the first open sheet that lists it, or else by what the game knows."""
    rows = (_row(other.sheet.rows("skills"), skill) for other in table if not other.hidden)
    row = next(filter(None, rows), SKILLS.known.get(skill, {}))
    return {column: cell for column, cell in row.items() if column != "level"}


def attribute_needed(skill: str) -> Refusal:
    problem = Text(
        "「{skill}」に使う能力値がわかりません。能力値を選んでください。",
        "It is not known which attribute “{skill}” uses. Choose one.",
    )
    return Refusal("attribute_needed", problem.fill(skill=LAYOUT.term(skill)), field="attribute")


def _row(skills: dict[str, Row], skill: str) -> Row | None:
    return skills.get(skill) or next((row for name, row in skills.items() if _same(name, skill)), None)


def _same(one: str, other: str) -> bool:
    return folded(LAYOUT.stored_name(one)) == folded(other)


def _sheet(attributes: tuple[int, ...], skills: dict[str, int]) -> Sheet:
    rows: dict[str, Row] = {skill: {"level": level} for skill, level in skills.items()}
    return Sheet(dict(zip(words.ATTRIBUTES, attributes, strict=True)), {"skills": rows})


_PALETTE = Text(
    "2SB+{運動}@6 身をかわす\n2SB+{感応}@6 気配に気づく\n2SB+{精神}@9 踏みとどまる",
    "2SB+{Agility}@6 Dodge\n2SB+{Sensitivity}@6 Notice\n2SB+{Spirit}@9 Stand firm",
)
READY_MADE = (
    ReadyMade(
        "inventor",
        Text("エイダ・フリント", "Ada Flint"),
        Text("煤まみれの発明家。作ったものはたいてい動く。", "A sooty inventor. Most of what she builds works."),
        _sheet((4, 5, 8, 8, 6, 5), {"Steam Engines": 5, "Chemistry": 3, "Research": 2, "Lockpicking": 1}),
        "#b4532a",
        _PALETTE,
    ),
    ReadyMade(
        "aeronaut",
        Text("轟 鉄平", "Teppei Todoroki"),
        Text("命知らずの飛行船乗り。考える前に跳ぶ。", "A daredevil of the airships. Jumps first and thinks later."),
        _sheet((7, 8, 7, 4, 4, 6), {"Airship Piloting": 4, "Acrobatics": 4, "Brawling": 3, "Stealth": 2}),
        "#2f7d8c",
        _PALETTE,
    ),
    ReadyMade(
        "reporter",
        Text("コレット・ルノー", "Colette Renaud"),
        Text("特ダネを追う新聞記者。目と口が武器。", "A reporter after a scoop. Sharp of eye and of tongue."),
        _sheet((4, 6, 5, 6, 8, 7), {"Observation": 4, "Persuasion": 4, "Research": 3, "Stealth": 2}),
        "#a8447c",
        _PALETTE,
    ),
    ReadyMade(
        "surgeon",
        Text("アルジュン・ラオ", "Arjun Rao"),
        Text("退役した軍医。修羅場でも手が震えない。", "A retired army surgeon. His hands never shake."),
        _sheet((6, 4, 6, 7, 5, 8), {"Medicine": 5, "Nerve": 3, "Shooting": 3, "Riding": 2}),
        "#5b5bd6",
        _PALETTE,
    ),
)
