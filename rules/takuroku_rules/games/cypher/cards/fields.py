"""The questions that several of Cypher's forms ask."""

from collections.abc import Iterable

from takuroku_events.text import Text
from takuroku_rules.fields import attribute_field
from takuroku_rules.games.cypher import words
from takuroku_rules.games.cypher.commands.calls import MAX_MODIFIER
from takuroku_rules.games.cypher.commands.growth import MAX_PRICE
from takuroku_rules.games.cypher.sheet import ATTRIBUTE_OPTIONS, SKILLS
from takuroku_rules.offers import Field, Option, options
from takuroku_rules.state import Character
from takuroku_rules.viewpoint import Viewpoint

TARGET = Field(
    "target",
    words.TARGET,
    "number",
    options((n, Text("{n}（{who}）", "{n} (for {who})").fill(n=n, who=who)) for n, who in words.GUIDE_TARGETS.items()),
    optional=True,
)
MODIFIER = Field("modifier", words.MODIFIER, "number", low=-MAX_MODIFIER, high=MAX_MODIFIER, optional=True)
MODIFIER_FOR = Field("modifier_for", Text("修正の理由", "The modifier is for"), optional=True)
ATTRIBUTE = attribute_field(ATTRIBUTE_OPTIONS)
PRICE = Field("price", Text("支払うSP", "Price in SP"), "number", low=0, high=MAX_PRICE)
_ATTRIBUTES_BY_NAME = options((label.en, label) for label in words.ATTRIBUTES.values())


def skill_options(view: Viewpoint, characters: Iterable[Character]) -> tuple[Option, ...]:
    """The characters' own skills first, then the rest that the game knows."""
    own = (skill for character in characters for skill in character.sheet.rows(SKILLS.key))
    return view.term_options((*own, *SKILLS.known))


def using_field(view: Viewpoint, characters: Iterable[Character]) -> Field:
    label = Text("技能または能力値", "Skill or attribute")
    return Field("using", label, "text", (*skill_options(view, characters), *_ATTRIBUTES_BY_NAME))
