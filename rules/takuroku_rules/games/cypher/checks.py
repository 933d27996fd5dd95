"""What can be open at a Cypher table: a check of dice or cards, the moment after a fall, and a purchase."""

from collections.abc import Iterator
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.check import Check, side_of
from takuroku_rules.games.cypher import words
from takuroku_rules.games.cypher.odds import Contender, contest_odds, mean
from takuroku_rules.games.cypher.rules import Reading, Standing, ranks
from takuroku_rules.games.cypher.sheet import Approach
from takuroku_rules.games.cypher.terms import DiceTerms, LuckTerms, Result, Spell
from takuroku_rules.odds import Forecast, Odds
from takuroku_rules.outcome import Outcome
from takuroku_rules.state import State
from takuroku_rules.table.checks import OpenRequest
from takuroku_rules.viewpoint import Viewpoint


class Entrant(Struct, frozen=True, kw_only=True, omit_defaults=True):
    character: str
    name: str
    approach: Approach | None = None
    """None for luck."""
    terms: DiceTerms | LuckTerms


class Attempt(Entrant, frozen=True, kw_only=True):
    """One character's side of the check."""

    revision: int = 0
    reading: Reading | tuple[int, ...] | None = None
    result: Result | None = None
    stands: bool = False
    """It is too late for Again."""

    @property
    def redoable(self) -> bool:
        return self.result is not None and not self.stands

    @property
    def passive(self) -> bool:
        return isinstance(self.terms, DiceTerms) and self.terms.passive

    @property
    def total(self) -> int:
        return (self.result and self.result.total) or 0

    @property
    def fumbled(self) -> bool:
        return self.result is not None and self.result.outcome == "fumble"

    @property
    def standing(self) -> Standing:
        return Standing.of(self.total, passive=self.passive, fumble=self.fumbled)


class Trial(Check, frozen=True, kw_only=True, tag="cypher.trial"):
    """A check, a resistance or a luck draw has one side, and a contest has more.

    Once everyone has rolled, it rests: it stays open only for as long as Again could still change it.
    """

    sides: tuple[Attempt, ...]
    ranked: bool = False
    """Whether the log holds the ranking of the totals as they now are."""
    winners: tuple[str, ...] = ()
    """Of the latest ranking."""
    ruled_ties: tuple[tuple[str, ...], ...] = ()

    @property
    def is_contest(self) -> bool:
        return len(self.sides) > 1

    @property
    def rolled(self) -> bool:
        return all(side.result for side in self.sides)

    @property
    def spell(self) -> Spell | None:
        terms = self.sides[0].terms
        return terms.spell if isinstance(terms, DiceTerms) else None

    def characters(self) -> tuple[str, ...]:
        return tuple(side.character for side in self.sides)

    def side(self, character: str | None) -> Attempt:
        return side_of(self.sides, character)

    def with_side(self, character: str, **changes: object) -> Self:
        def changed(side: Attempt) -> Attempt:
            return replace(side, revision=side.revision + 1, **changes) if side.character == character else side

        return replace(self, sides=tuple(map(changed, self.sides)))

    def with_result(self, character: str, result: Result, **changes: object) -> Self:
        """A new result calls for a new ranking, and for a new word on any tie of that character's."""
        ruled_ties = tuple(tie for tie in self.ruled_ties if character not in tie)
        return replace(self.with_side(character, result=result, **changes), ranked=False, ruled_ties=ruled_ties)

    def result_of(self, character: str | None) -> tuple[int | None, Outcome | None] | None:
        result = self.side(character).result
        return (result.total, result.outcome) if result else None

    def corrected(self, character: str | None, total: int | None, outcome: Outcome | None) -> Self:
        side = self.side(character)
        if (result := side.result) is None:
            return self
        if total not in (None, result.total) and isinstance(side.terms, DiceTerms):
            result = replace(result, total=total, outcome=side.terms.outcome(total or 0, fumble=side.fumbled))
        return self.with_result(side.character, replace(result, outcome=outcome or result.outcome))

    def casting(self, state: State) -> Attempt | None:
        """The attempt that this resistance is against, while its check is open."""
        source = self.spell and state.checks.get(self.spell.check)
        return source.side(self.spell.caster) if self.spell and isinstance(source, Trial) else None

    def ranks(self) -> dict[str, int]:
        return dict(zip(self.characters(), ranks([side.standing for side in self.sides]), strict=True))

    def open_ties(self) -> list[tuple[str, ...]]:
        """Those for the GM to rule on. Passive sides simply share a rank, and so do fumblers behind someone else."""
        if not self.rolled:
            return []
        level: dict[Standing, tuple[str, ...]] = {}
        for side in self.sides:
            level[side.standing] = (*level.get(side.standing, ()), side.character)
        return [
            tie
            for standing, tie in level.items()
            if len(tie) > 1 and not standing.passive and (standing.sound or len(level) == 1)
            if tie not in self.ruled_ties
        ]

    def forecast(self, side: Attempt, terms: DiceTerms | LuckTerms) -> Forecast:
        """Of that side's next attempt, given what the others have rolled."""
        name = Text.of(side.name)
        if isinstance(terms, LuckTerms) or terms.target is not None:
            return Forecast(name, terms.odds())
        if self.is_contest:
            return Forecast(name, self._contest_odds(side.character, terms))
        if side.result:
            label = Text("{total}を上回る", "Beating {total}").fill(total=side.total)
            return Forecast(label, replace(terms, target=side.total + 1).odds())
        label = Text("{name}：達成値の平均は{mean:.1f}", "{name}: a total of {mean:.1f} on average")
        return Forecast(label.fill(name=name, mean=float(terms.base + mean(terms.mode))))

    def _contest_odds(self, character: str, terms: DiceTerms) -> Odds:
        rivals = [side for side in self.sides if side.character != character]
        unrolled = [side.terms for side in rivals if side.result is None]
        return contest_odds(
            terms.mode,
            Contender(terms.base, terms.passive),
            [side.standing for side in rivals if side.result],
            [Contender(rival.base, rival.passive) for rival in unrolled if isinstance(rival, DiceTerms)],
        )

    def waiting(self, view: Viewpoint) -> Text:
        if names := [side.name for side in self.sides if side.result is None]:
            luck = isinstance(self.sides[0].terms, LuckTerms)
            text = (
                Text("{names}がカードを引くのを待っています。", "Waiting for {names} to draw.")
                if luck
                else Text("{names}のロールを待っています。", "Waiting for {names} to roll.")
            )
            return text.fill(names=listed(names))
        if self.open_ties():
            return Text(
                "同値です。引き分けか振り直しか、GMの判断を待っています。",
                "A tie. Waiting for the GM to pick a draw or a new roll.",
            )
        return Text("判定済み。変えられるのはアゲインだけです。", "Decided. Only Again can change it.")


def trials(state: State) -> Iterator[Trial]:
    return (check for check in state.checks.values() if isinstance(check, Trial))


def castings(state: State) -> dict[int, tuple[Trial, Attempt]]:
    """The totals that a resistance can be called against, by the `seq` of their rolls, latest first."""
    found = {
        side.result.roll: (check, side)
        for check in trials(state)
        for side in check.sides
        if side.result and not side.fumbled and isinstance(side.terms, DiceTerms) and side.terms.rating.attribute
    }
    return {roll: found[roll] for roll in sorted(found, reverse=True)}


class Brink(Check, frozen=True, kw_only=True, tag="cypher.brink"):
    """The moment after the GM declares a fall, in which a miracle can still undo it."""

    character: str
    name: str
    fall: words.Fall

    def characters(self) -> tuple[str, ...]:
        return (self.character,)

    def waiting(self, view: Viewpoint) -> Text:
        text = Text("{name}が{miracle}を使うかどうかを待っています。", "Waiting for {name} to use {miracle}, or not.")
        return text.fill(name=self.name, miracle=words.AVOIDANCES[self.fall])


def brink_of(state: State, character: str) -> Brink | None:
    return next((c for c in state.checks.values() if isinstance(c, Brink) and c.character == character), None)


class Lesson(Struct, frozen=True):
    """A skill to buy or raise."""

    skill: str
    attribute: str
    before: int
    after: int

    def words(self, view: Viewpoint) -> Text:
        text = Text("〈{skill}〉{before} → {after}", "{skill} {before} → {after}")
        return text.fill(skill=view.term(self.skill), before=self.before, after=self.after)


class Purchase(OpenRequest, frozen=True, kw_only=True, tag="cypher.purchase"):
    character: str
    name: str
    lesson: Lesson
    price: int
    priced_by_gm: bool = False
    revision: int = 0

    def characters(self) -> tuple[str, ...]:
        return (self.character,)

    def waiting(self, view: Viewpoint) -> Text:
        if self.priced_by_gm:
            text = Text(
                "{name}がGMの示した点数に同意するのを待っています。", "Waiting for {name} to take the GM's price."
            )
            return text.fill(name=self.name)
        return Text("GMの承認を待っています。", "Waiting for the GM's approval.")


CypherCheck = Trial | Brink | Purchase
