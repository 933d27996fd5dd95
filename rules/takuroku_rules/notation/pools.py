"""Commands that read each die alone: `3B6>=4`, `2R6>=5`, `2U6[6]` and `5TY6`."""

from collections import Counter, deque
from collections.abc import Iterable

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_events.text import Text
from takuroku_rules.display.lines import DiceRow, Die
from takuroku_rules.notation.comparison import Comparison
from takuroku_rules.notation.quick import signed
from takuroku_rules.notation.rolled import Rolled, WithoutOutcome


class Pool(Struct, frozen=True):
    number: int
    sides: int

    def roll(self, dice: Dice, test: Comparison | None = None) -> list[Die]:
        faces = [dice.roll(self.sides) for _ in range(self.number)]
        return [Die(self.sides, face, "counted" if test and test.holds(face) else "plain") for face in faces]


class Count(WithoutOutcome, Struct, frozen=True):
    """`3B6>=4` counts the dice that meet the test."""

    pools: tuple[Pool, ...]
    test: Comparison | None

    def roll(self, dice: Dice) -> Rolled:
        throws = [pool.roll(dice, self.test) for pool in self.pools]
        steps = f"({_named(self.pools, 'B')}{self.test or ''})", _faces(die for throw in throws for die in throw)
        if self.test is None:
            return Rolled.of(*steps, rows=_rows(throws))
        successes = _counted(throws)
        return Rolled.of(*steps, _successes(successes), total=successes, rows=_rows(throws))


class Reroll(WithoutOutcome, Struct, frozen=True):
    """`2R6>=5` counts successes, and rolls one more die for each that meets `again`."""

    pools: tuple[Pool, ...]
    again: Comparison
    test: Comparison | None

    def roll(self, dice: Dice) -> Rolled:
        throws = []
        waiting = deque(self.pools)
        while waiting:
            pool = waiting.popleft()
            throws.append(pool.roll(dice, self.test))
            if more := sum(self.again.holds(die.face) for die in throws[-1]):
                waiting.append(Pool(more, pool.sides))
        again = self.again.target if self.test and self.test.sign == self.again.sign else self.again
        command = f"({_named(self.pools, 'R')}[{again}]{self.test or ''})"
        successes = _counted(throws)
        working = " + ".join(map(_faces, throws))
        return Rolled.of(command, working, _successes(successes), total=successes, rows=_rows(throws))


class Upper(WithoutOutcome, Struct, frozen=True):
    """`2U6[6]`, BCDice's upper dice: a die that reaches the threshold is rolled again, and its faces add up."""

    pools: tuple[Pool, ...]
    threshold: int
    modifier: int
    test: Comparison | None

    def roll(self, dice: Dice) -> Rolled:
        runs = [self._run(dice, pool.sides) for pool in self.pools for _ in range(pool.number)]
        sums = [sum(die.face for die in run) for run in runs]
        shown = [f"{total}[{_faces(run)}]" if run[1:] else str(total) for total, run in zip(sums, runs, strict=True)]
        modifier = signed(self.modifier)
        steps = f"({_named(self.pools, 'U')}[{self.threshold}]{modifier}{self.test or ''})", ",".join(shown) + modifier
        if self.test:
            successes = _counted([[run[0]] for run in runs])
            return Rolled.of(*steps, _successes(successes), total=successes, rows=_rows(runs))
        best, total = max(sums) + self.modifier, sum(sums) + self.modifier
        result = Text(f"{best}/{total}(最大/合計)", f"{best}/{total} (highest/total)")
        return Rolled.of(*steps, result, total=total, rows=_rows(runs))

    def _run(self, dice: Dice, sides: int) -> list[Die]:
        """One die, and those that it adds."""
        faces = [dice.roll(sides)]
        while faces[-1] >= self.threshold:
            faces.append(dice.roll(sides))
        succeeds = self.test and self.test.holds(sum(faces) + self.modifier)
        return [Die(sides, face, "counted" if succeeds else "plain") for face in faces]


class Tally(WithoutOutcome, Struct, frozen=True):
    pool: Pool
    letters: str
    """TY leaves out the faces that did not come up; TZ lists them too."""

    def roll(self, dice: Dice) -> Rolled:
        throw = self.pool.roll(dice)
        seen = Counter(die.face for die in throw)
        faces = range(1, self.pool.sides + 1) if self.letters == "TZ" else sorted(seen)
        tally = ", ".join(f"[{face}]×{seen[face]}" for face in faces)
        return Rolled.of(f"({_named([self.pool], self.letters)})", _faces(throw), tally, rows=_rows([throw]))


def _named(pools: Iterable[Pool], letters: str) -> str:
    return "+".join(f"{pool.number}{letters}{pool.sides}" for pool in pools)


def _faces(throw: Iterable[Die]) -> str:
    return ",".join([str(die.face) for die in throw])


def _counted(throws: list[list[Die]]) -> int:
    return sum(die.mark == "counted" for throw in throws for die in throw)


def _rows(throws: list[list[Die]]) -> tuple[DiceRow, ...]:
    return tuple(DiceRow(tuple(throw)) for throw in throws if throw)


def _successes(number: int) -> Text:
    return Text(f"成功数{number}", "1 success" if number == 1 else f"{number} successes")
