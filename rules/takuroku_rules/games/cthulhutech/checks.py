"""An open test or contest, and who may spend on it."""

from collections.abc import Iterator, Mapping
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.check import Check, side_of
from takuroku_rules.games.cthulhutech.odds import contest_odds
from takuroku_rules.games.cthulhutech.rules import Reading, Score, outcome_of
from takuroku_rules.games.cthulhutech.sheet import Approach
from takuroku_rules.games.cthulhutech.terms import PoolTerms
from takuroku_rules.odds import Odds
from takuroku_rules.outcome import Outcome
from takuroku_rules.state import Character
from takuroku_rules.table.points import is_spare
from takuroku_rules.viewpoint import Viewpoint


class Entrant(Struct, frozen=True, kw_only=True, omit_defaults=True):
    character: str
    name: str
    npc: bool = False
    approach: Approach
    terms: PoolTerms


class Attempt(Entrant, frozen=True, kw_only=True):
    """One character's side of the check."""

    revision: int = 0
    reading: Reading | None = None
    total: int = 0
    outcome: Outcome | None = None
    accepted: bool = False

    @property
    def score(self) -> Score:
        return Score(self.total, self.outcome == "fumble")

    def scores(self) -> Mapping[Score, int]:
        return {self.score: 1} if self.accepted else self.terms.scores()


class SkillCheck(Check, frozen=True, kw_only=True, tag="cthulhutech.test"):
    """A test has one side. A contest has two, the initiator's first."""

    title: str
    sides: tuple[Attempt, ...]
    defended: bool = False
    passed: tuple[str, ...] = ()
    """The characters whose players have said that they will not spend against an NPC."""

    @property
    def is_contest(self) -> bool:
        return len(self.sides) > 1

    def characters(self) -> tuple[str, ...]:
        return tuple([side.character for side in self.sides])

    def side(self, character: str | None) -> Attempt:
        return side_of(self.sides, character)

    def with_side(self, side: Attempt) -> Self:
        moved_on = replace(side, revision=side.revision + 1)
        return replace(self, sides=tuple([moved_on if s.character == side.character else s for s in self.sides]))

    def result_of(self, character: str | None) -> tuple[int, Outcome | None]:
        side = self.side(character)
        return side.total, side.outcome

    def corrected(self, character: str | None, total: int | None, outcome: Outcome | None) -> Self:
        """It accepts the result, as one more Drama Point would read the dice anew and lose the correction."""
        side = self.side(character)
        if outcome is None and total not in (None, side.total) and side.terms.difficulty is not None:
            outcome = outcome_of(side.score._replace(total=total or 0), side.terms.difficulty)
        total = side.total if total is None else total
        return self.with_side(replace(side, total=total, outcome=outcome or side.outcome, accepted=True))

    def odds(self, side: Attempt) -> Odds | None:
        if not self.is_contest:
            return side.terms.odds()
        first, second = (s.scores() for s in self.with_side(side).sides)
        return contest_odds(first, second, self.characters().index(side.character), defended=self.defended)

    def may_be_favoured(self, side: Attempt) -> bool:
        return self.is_contest and not any(s.terms.advantage for s in self.sides if s.character != side.character)

    def may_spend(self, payer: Character, side: Attempt, spend: int) -> bool:
        """Whether the rules let `payer` add (+1) or remove (-1) a die now, points and the pool's bounds aside."""
        own = payer.id == side.character
        opposed = not own and payer.id in self.characters()
        if side.accepted:
            return False
        if spend < 0:
            return side.reading is None and not own and (opposed or payer.is_npc != side.npc)
        return not opposed and (own or side.reading is None or "allies_after_roll" in side.terms.house_rules)

    def spenders(self, view: Viewpoint, side: Attempt, spend: int) -> Iterator[Character]:
        """Those who could spend on `side` now."""
        pool = side.terms.pool
        if side.accepted or pool.after(spend) == pool:
            return
        for character in view.state.characters.values():
            if character.points and self.may_spend(character, side, spend) and not is_spare(view.state, character):
                yield character

    def yet_to_pass(self, view: Viewpoint) -> list[Character]:
        """Rolling your own side of a contest is as good as a pass."""
        npcs = (side for side in self.sides if side.npc)
        able = {c.id: c for side in npcs for c in self.spenders(view, side, -1) if not c.is_npc}
        done = {*self.passed, *(side.character for side in self.sides if side.reading)}
        return [character for character in able.values() if character.id not in done]

    def waiting(self, view: Viewpoint) -> Text:
        steps = (
            (
                Text("{names}のロールを待っています。", "Waiting for {names} to roll. "),
                [s.name for s in self.sides if not s.reading and not s.terms.barred],
            ),
            (
                Text(
                    "{names}はこの専門技能が未修得です。ドラマ・ポイントを1点使えば挑戦できます。",
                    "{names} can try this professional skill only for a Drama Point. ",
                ),
                [s.name for s in self.sides if s.terms.barred],
            ),
            (
                Text("{names}が確定するか、DPを使うのを待っています。", "Waiting for {names} to accept or spend. "),
                [s.name for s in self.sides if s.reading and not s.accepted],
            ),
            (
                Text("{names}はDPで妨害するか、パスしてください。", "Yet to remove a die or pass: {names}. "),
                [c.name for c in self.yet_to_pass(view)],
            ),
        )
        return sum((step.fill(names=listed(names)) for step, names in steps if names), Text.of(""))
