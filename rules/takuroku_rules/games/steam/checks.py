"""A request that awaits the Master, and an open check with whose turn it is."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text, listed
from takuroku_rules.check import Check
from takuroku_rules.games.steam.rules import Reading, Throw, outcome_of
from takuroku_rules.games.steam.sheet import Approach
from takuroku_rules.games.steam.terms import Base, CheckTerms
from takuroku_rules.viewpoint import Viewpoint

Kind = Literal["plain", "opposed", "equals"]

_AWAITING_TARGET = Text("マスターが目標値を振るのを待っています。", "Waiting for the Master to roll the target.")


class Request(Check, frozen=True, kw_only=True, tag="steam.request"):
    """Once granted, it gives way to a `SuccessCheck` with the same id."""

    character: str
    name: str
    skill: str
    title: str = ""

    def characters(self) -> tuple[str, ...]:
        return (self.character,)

    def waiting(self, view: Viewpoint) -> Text:
        return Text("マスターが難易度を決めるのを待っています。", "Waiting for the Master to set the difficulty.")


class Entrant(Struct, frozen=True, kw_only=True, omit_defaults=True):
    character: str
    name: str
    approach: Approach
    base: Base


class Attempt(Entrant, frozen=True, kw_only=True):
    """One character's side of the check."""

    revision: int = 0
    reading: Reading | None = None
    total: int = 0


class SuccessCheck(Check, frozen=True, kw_only=True, tag="steam.check"):
    """All sides share the Master's target, but an opposed roll's second side, the passive one, answers the first."""

    kind: Kind
    title: str
    difficulty: int
    masters_dice: Throw | None
    sides: tuple[Attempt, ...]
    house_rules: tuple[str, ...]

    @property
    def target(self) -> int | None:
        return None if self.masters_dice is None else self.masters_dice.value + self.difficulty

    def characters(self) -> tuple[str, ...]:
        return tuple(side.character for side in self.sides)

    def side(self, character: str) -> Attempt:
        if character not in self.characters():
            raise not_in_check()
        return self.sides[self.characters().index(character)]

    def with_side(self, side: Attempt) -> Self:
        return replace(self, sides=tuple(side if s.character == side.character else s for s in self.sides))

    def is_passive(self, side: Attempt) -> bool:
        return self.kind == "opposed" and side.character == self.sides[1].character

    def due(self) -> list[Attempt]:
        """The sides that may roll now."""
        if self.target is None:
            return []
        unrolled = [side for side in self.sides if side.reading is None]
        if self.kind != "opposed":
            return unrolled
        active = self.sides[0].reading
        return [] if active and outcome_of(active.level) == "failure" else unrolled[:1]

    def may_adjust(self, side: Attempt) -> bool:
        """Where sides are compared, nothing is granted once any of them has shown its dice."""
        return not any(other.reading for other in ((side,) if self.kind == "plain" else self.sides))

    def terms(self, side: Attempt, dice: int) -> CheckTerms:
        """For a side that is due."""
        assert self.target is not None
        terms = CheckTerms(
            title=self.title, base=side.base, dice=dice, target=self.target, house_rules=self.house_rules
        )
        active = self.sides[0]
        return replace(terms, target=active.total, against=active.name) if self.is_passive(side) else terms

    def waiting(self, view: Viewpoint) -> Text:
        if self.target is None:
            return _AWAITING_TARGET
        names = listed(side.name for side in self.due())
        return Text("{names}のロールを待っています。", "Waiting for {names} to roll.").fill(names=names)


def not_in_check() -> Refusal:
    return Refusal(
        "not_in_check", Text("そのキャラクターはこの判定に参加していません。", "That character is not in this check.")
    )
