"""A check: a small state machine that stays open while anyone may still act on it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.outcome import Outcome

if TYPE_CHECKING:
    from takuroku_rules.viewpoint import Viewpoint


class Check(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    """Checks are public. One keeps the names and numbers of its characters, as a hidden NPC's sheet may be unknown."""

    id: int
    """The `seq` of the entry that opened it, and the `thread` of all its events."""

    def characters(self) -> tuple[str, ...]:
        raise NotImplementedError

    def waiting(self, view: "Viewpoint") -> Text:
        """What has to happen next, as a sentence."""
        raise NotImplementedError

    def out_of_turn(self, view: "Viewpoint") -> Refusal:
        return Refusal("out_of_turn", Text("今はできません。", "That cannot be done now. ") + self.waiting(view))

    def result_of(self, character: str | None) -> tuple[int | None, Outcome | None] | None:
        """That character's total and outcome as they now stand. None, if the check takes no corrections."""
        return None

    def corrected(self, character: str | None, total: int | None, outcome: Outcome | None) -> Self:
        """With the GM's word for that character's result. A new total with no outcome is judged by the rules."""
        return self

    def without(self, character: str) -> Self:
        """After a void of that character's part alone. See `CheckOpened.part_of`."""
        return self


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


def decided_by_totals() -> Refusal:
    """For a correction that could change nothing in a contest."""
    problem = Text(
        "この判定の勝敗は達成値で決まります。達成値を訂正してください。",
        "A contest is decided by its totals. Correct the total.",
    )
    return Refusal("decided_by_totals", problem)


def require_seen(seen: int, revision: int) -> None:
    """A command names the revision of the terms that its sender saw. So a double click acts once."""
    if seen != revision:
        problem = Text(
            "判定の内容が変わりました。確認してからもう一度どうぞ。",
            "The check has changed. Look at it, then choose again.",
        )
        raise Refusal("terms_changed", problem)
