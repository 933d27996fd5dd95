"""Figures as Markdown tables, and the targets that they are held to."""

import operator
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

_HOLDS = {"at most": operator.le, "below": operator.lt, "at least": operator.ge, "above": operator.gt}


class Target(Struct, frozen=True):
    what: str
    figure: float
    wanted: Literal["at most", "below", "at least", "above"]
    bound: float

    @property
    def met(self) -> bool:
        return bool(_HOLDS[self.wanted](self.figure, self.bound))


class Section(Struct, frozen=True):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    targets: Sequence[Target] = ()

    def markdown(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *([_cell(value) for value in row] for row in self.rows)]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def verdicts(targets: Sequence[Target]) -> Section:
    rows = [
        (target.what, target.figure, f"{target.wanted} {target.bound:g}", "met" if target.met else "MISSED")
        for target in targets
    ]
    return Section("Targets", ("Figure", "Measured", "Target", ""), rows)


def _cell(value: str | float) -> str:
    """Three digits or so: a fourth would be noise."""
    if isinstance(value, str):
        return value
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
