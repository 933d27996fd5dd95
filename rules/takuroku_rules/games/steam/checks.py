"""A request that awaits the Master, and an open check with whose turn it is."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.check import Check, side_of
from takuroku_rules.games.steam.odds import active_odds, equals_odds
from takuroku_rules.games.steam.rules import Reading, Throw, outcome_of, success_level
from takuroku_rules.games.steam.sheet import Approach
from takuroku_rules.games.steam.terms import DESPAIR_FAILS, Base, CheckTerms
from takuroku_rules.odds import Odds
from takuroku_rules.outcome import Outcome
from takuroku_rules.table.checks import OpenRequest
from takuroku_rules.viewpoint import Viewpoint

Kind = Literal["plain", "opposed", "equals"]

_AWAITING_TARGET = Text("マスターが目標値を振るのを待っています。", "Waiting for the Master to roll the target.")


class Request(OpenRequest, frozen=True, kw_only=True, tag="steam.request"):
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

    @property
    def ability(self) -> Text | None:
        """The skill or attribute, if every side uses the same one."""
        first, *others = (side.base.ability for side in self.sides)
        return first if all(other == first for other in others) else None

    @property
    def despair_fails(self) -> bool:
        return DESPAIR_FAILS in self.house_rules

    def characters(self) -> tuple[str, ...]:
        return tuple(side.character for side in self.sides)

    def side(self, character: str | None) -> Attempt:
        return side_of(self.sides, character)

    def with_side(self, side: Attempt) -> Self:
        return replace(self, sides=tuple(side if s.character == side.character else s for s in self.sides))

    def without(self, character: str) -> Self:
        return replace(self, sides=tuple(side for side in self.sides if side.character != character))

    def result_of(self, character: str | None) -> tuple[int | None, Outcome | None]:
        """With no character, of the Master's roll."""
        if character is None:
            return self.target, None
        side = self.side(character)
        return side.total, outcome_of(side.reading.level) if side.reading else None

    def corrected(self, character: str | None, total: int | None, outcome: Outcome | None) -> Self:
        """A new target is a new difficulty. An outcome against the total moves the level just far enough."""
        check = self
        if character is None:
            if total is not None and self.target is not None:
                check = replace(self, difficulty=self.difficulty + total - self.target)
        elif total is not None:
            check = self.with_side(replace(self.side(character), total=total))
        for old, side in zip(self.sides, check.sides, strict=True):
            if side.reading is None:
                continue
            level, target = side.reading.level, check.target_for(side)
            if (side.total, target) != (old.total, self.target_for(old)):
                level = success_level(side.total, target, doomed=side.reading.despair and self.despair_fails)
            if outcome and side.character == character:
                level = max(level, 0) if outcome in ("success", "critical") else min(level, -1)
            check = check.with_side(replace(side, reading=replace(side.reading, level=level)))
        return check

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

    def target_for(self, side: Attempt) -> int:
        """For a side that is due or has rolled."""
        assert self.target is not None
        return self.sides[0].total if self.is_passive(side) else self.target

    def terms(self, side: Attempt, dice: int) -> CheckTerms:
        return CheckTerms(
            title=self.title,
            base=side.base,
            dice=dice,
            target=self.target_for(side),
            against=self.sides[0].name if self.is_passive(side) else "",
            house_rules=self.house_rules,
        )

    def odds(self, side: Attempt, dice: int) -> Odds:
        """Of winning, where sides are compared. Those yet to roll are taken to roll two dice."""
        if self.kind == "plain" or self.is_passive(side):
            return self.terms(side, dice).odds()
        base, target, rivals = side.base.value, self.target_for(side), self.without(side.character).sides
        if self.kind == "opposed":
            return active_odds(dice, base, rivals[0].base.value, {target: 1}, despair_fails=self.despair_fails)
        levels = [rival.reading.level for rival in rivals if rival.reading]
        bases = [rival.base.value for rival in rivals if not rival.reading]
        return equals_odds(dice, base, levels, bases, target, despair_fails=self.despair_fails)

    def waiting(self, view: Viewpoint) -> Text:
        if self.target is None:
            return _AWAITING_TARGET
        if not self.due():
            return Text.of("")
        names = listed(side.name for side in self.due())
        return Text("{names}のロールを待っています。", "Waiting for {names} to roll.").fill(names=names)
