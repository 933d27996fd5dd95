"""How a game adds its own one-line check to the notation."""

from abc import ABC, abstractmethod

from msgspec import Struct

from takuroku_rules.notation.rolled import Rollable


class Quick(Struct, frozen=True):
    """`5SB+5>=22` or `5SB+5@12`, with its arithmetic worked out and its limits checked."""

    count: int
    modifier: int = 0
    comparison: str | None = None
    """One of `>=`, `>`, `<=`, `<`, `=` and `<>`. There is a `target` exactly when there is a comparison."""
    target: int | None = None
    at: int | None = None

    @property
    def signed_modifier(self) -> str:
        return signed(self.modifier)

    def text(self, die: str) -> str:
        test = f"{self.comparison}{self.target}" if self.comparison else ""
        at = "" if self.at is None else f"@{self.at}"
        return f"{self.count}{die}{self.signed_modifier}{test}{at}"


class QuickForm(ABC):
    """A game has one instance of a subclass. The notation handles secrecy, repeats, comments and full-width text."""

    die: str
    """What follows the count, in upper case: `SB` for `5SB+5>=22`."""
    sorts_sums = False
    """Whether plain sums show their faces in ascending order at this game's tables, as BCDice does for some games."""

    @abstractmethod
    def read(self, quick: Quick) -> Rollable | None:
        """The check, or None to leave the line to the common commands. May refuse. The answer is cached."""


def signed(modifier: int) -> str:
    return f"{modifier:+}" if modifier else ""
