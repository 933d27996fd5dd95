"""The parts of reading a command that differ between versions of the rules."""

import re
from collections.abc import Callable

from msgspec import Struct


class Dialect(Struct, frozen=True, eq=False):
    """The pattern and the functions take folded text (see `keyboard`)."""

    grammar: str
    opening: re.Pattern[str]
    """Matches the `S` and any repeats before a command. The match may be empty."""
    end_of_dice: Callable[[str, int], int | None]
    """Given a start index, finds where the dice end, or None if no dice can start there."""
    starts_clearly: Callable[[str], bool]
    """Tells whether text that the grammar rejects was still clearly meant as dice."""
