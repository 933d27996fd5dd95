"""A check: a small state machine that stays open while anyone may still act on it."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text, listed
from takuroku_rules.display.offers import Card
from takuroku_rules.display.phrases import noted
from takuroku_rules.values.outcome import OUTCOME_WORDS, Outcome

if TYPE_CHECKING:
    from takuroku_rules.core.context import Context
    from takuroku_rules.core.event import Events
    from takuroku_rules.core.viewpoint import Viewpoint


class Result(Struct, frozen=True, omit_defaults=True):
    total: int | None
    outcome: Outcome | None
    grade: Text | None = None
    """The game's own word for it, in place of the outcome's."""

    def words(self, outcomes: Mapping[Outcome, Text] = OUTCOME_WORDS) -> Text:
        total = Text.of("" if self.total is None else self.total)
        if (word := self.grade or (self.outcome and outcomes[self.outcome])) is None:
            return total
        return word if self.total is None else total + Text.of(" ") + word

    def overruled(
        self, total: int | None, outcome: Outcome | None, judged: Outcome | None, possible: Collection[Outcome]
    ) -> "Result":
        """With the GM's total and outcome, where given. `judged` is what the rules make of that total."""
        named = outcome if outcome in possible else None
        return Result(self.total if total is None else total, named if outcome else judged)


class Part(NamedTuple):
    """What is voided at one stroke: a thread, or one character's share of it."""

    thread: int
    character: str | None = None


class Caption(Struct, frozen=True):
    """Tells one check from the others, in a line that stands far from its opening."""

    subject: Text
    names: tuple[str, ...]

    def words(self) -> Text:
        return noted(self.subject, listed(self.names)) if self.names else self.subject


class Check(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    """Checks are public. One keeps the names and numbers of its characters, as a hidden NPC's sheet may be unknown."""

    is_request: ClassVar[bool] = False
    """A player opened it to ask for something, so nobody has been called to it."""

    id: int
    """The `seq` of the entry that opened it, and the `thread` of all its events."""

    def characters(self) -> tuple[str, ...]:
        raise NotImplementedError

    def caption(self, view: "Viewpoint", character: str | None = None) -> Caption:
        """Of the whole check, or of that character's part."""
        return Caption(Text("判定", "The check"), ())

    def waiting(self, view: "Viewpoint") -> Text:
        """What has to happen next, as a sentence."""
        raise NotImplementedError

    def out_of_turn(self, view: "Viewpoint") -> Refusal:
        return Refusal("out_of_turn", Text("今はできません。", "That cannot be done now. ") + self.waiting(view))

    def card(self, view: "Viewpoint") -> Card:
        """As the seat sees it. The GM's button to close it is added to every card."""
        raise NotImplementedError

    def follow(self, context: "Context") -> "Events":
        """What follows by itself from the table as it now is: new terms after a sheet's edit, or a result.

        Asked of every open check after any command that changed a check, a character or an effect. Players decide
        without knowing hidden NPCs, so leave alone the part of a character that `context.state` doesn't have.
        """
        return iter(())

    def before_closing(self, context: "Context") -> "Events":
        """Settle what can be settled, as the GM or the session's end is about to close the check."""
        return iter(())

    def round_ended(self, context: "Context") -> "Events":
        return iter(())

    def lost_with_the_round(self, view: "Viewpoint") -> Text | None:
        """A choice that the round's end would take from a player. The GM is asked first."""
        return None

    def may_hold_stakes(self) -> bool:
        """Whether points may have been spent on a roll that is yet to be made. Closing it then reads its thread."""
        return False

    def result_of(self, character: str | None) -> Result | None:
        """Of that character's roll as it now stands. None, if the check takes no corrections."""
        return None

    def judged(self, character: str | None, total: int | None, outcome: Outcome | None) -> Result:
        """The result that the GM's correction gives. A new total with no outcome is judged by the rules."""
        raise NotImplementedError

    def corrected(self, character: str | None, result: Result) -> Self:
        return self

    def follow_correction(self, context: "Context", correction: Any) -> "Events":
        """The further effects of a `kit.Correction`, asked of the corrected check. A closed check gets no `follow`."""
        return iter(())

    def without(self, character: str) -> Self:
        """After a void of that character's part alone. See `CheckOpened.part_of`."""
        return self


class SoloCheck(Check, frozen=True, kw_only=True):
    """One character's business with the GM, such as a request."""

    is_request: ClassVar[bool] = True
    character: str
    name: str

    def characters(self) -> tuple[str, ...]:
        return (self.character,)

    def subject(self, view: "Viewpoint") -> Text:
        raise NotImplementedError

    def caption(self, view: "Viewpoint", character: str | None = None) -> Caption:
        return Caption(self.subject(view), (self.name,))


class _Side(Protocol):
    @property
    def character(self) -> str: ...


S = TypeVar("S", bound=_Side)


def side_of(sides: Iterable[S], character: str | None) -> S:
    for side in sides:
        if side.character == character:
            return side
    problem = Text("そのキャラクターはこの判定に参加していません。", "That character is not in this check.")
    raise Refusal("not_in_check", problem)


def require_seen(seen: int, revision: int) -> None:
    """A command names the revision of the terms that its sender saw. So a double click acts once."""
    if seen != revision:
        problem = Text(
            "判定の内容が変わりました。確認してからもう一度どうぞ。",
            "The check has changed. Look at it, then choose again.",
        )
        raise Refusal("terms_changed", problem)
