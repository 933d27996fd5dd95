"""What the GM is asked when calling a check, in any game, and the usual mistakes."""

from collections.abc import Iterator
from contextlib import contextmanager

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules import phrases
from takuroku_rules.limits import MAX_PARTY
from takuroku_rules.offers import Field, Option
from takuroku_rules.viewpoint import Viewpoint

PURPOSE = Field("title", Text("何のための判定か", "What it is for"), optional=True)


def who_field(view: Viewpoint) -> Field:
    return Field("characters", Text("判定する人", "Who"), "choices", view.character_options(), low=1, high=MAX_PARTY)


def usual_rivals(view: Viewpoint) -> tuple[str, str]:
    """Whom a contest's form starts with: the first player's character, and the newest NPC that is not hidden."""
    shown = [character.id for character in view.players_first() if not character.hidden]
    return shown[0] if shown else "", shown[-1] if shown[1:] else ""


def side_needed() -> Refusal:
    problem = Text("修正をどちらの側に付けるか選んでください。", "Choose the side that gets the advantage.")
    return Refusal("side_needed", problem, field="favoured")


def one_side_only() -> Refusal:
    problem = Text(
        "有利の修正は、対抗する有利な側だけに与えます。",
        "An advantage is for the favoured side of a contest, and for that side alone.",
    )
    return Refusal("one_side_only", problem, field="advantage")


@contextmanager
def attribute_at(field: str) -> Iterator[None]:
    """For a form that asks for several attributes: a missing one is asked for at this field."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code == "attribute_needed":
            refusal.field = field
        raise


def attribute_field(attributes: tuple[Option, ...]) -> Field:
    hint = Text("空欄なら技能の能力値", "Empty takes the skill's own")
    return Field("attribute", phrases.ATTRIBUTE, "choice", attributes, hint=hint, optional=True, rare=True)
