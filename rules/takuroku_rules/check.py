"""A check: a small state machine that stays open while anyone may still act on it."""

from typing import TYPE_CHECKING

from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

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


def require_seen(seen: int, revision: int) -> None:
    """A command names the revision of the terms that its sender saw. So a double click acts once."""
    if seen != revision:
        problem = Text(
            "判定の内容が変わりました。確認してからもう一度どうぞ。",
            "The check has changed. Look at it, then choose again.",
        )
        raise Refusal("terms_changed", problem)
