"""What the GM is asked when calling a check, in any game."""

from takuroku_events.text import Text
from takuroku_rules import phrases
from takuroku_rules.limits import MAX_PARTY
from takuroku_rules.offers import Field, Option
from takuroku_rules.viewpoint import Viewpoint

PURPOSE = Field("title", Text("何のための判定か", "What it is for"), optional=True)


def who_field(view: Viewpoint) -> Field:
    return Field("characters", Text("判定する人", "Who"), "choices", view.character_options(), low=1, high=MAX_PARTY)


def attribute_field(attributes: tuple[Option, ...]) -> Field:
    hint = Text("空欄なら技能の能力値", "Empty takes the skill's own")
    return Field("attribute", phrases.ATTRIBUTE, "choice", attributes, hint=hint, optional=True, rare=True)
