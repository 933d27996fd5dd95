"""What differs between versions of the notation, within one command."""

import re
from collections.abc import Callable

from msgspec import Struct


class Dialect(Struct, frozen=True, eq=False):
    """Its patterns and functions take folded text (see `keyboard`)."""

    grammar: str
    opening: re.Pattern[str]
    """Matches the `S` and the repeats before a command, which may be nothing."""
    end_of_dice: Callable[[str, int], int | None]
    """Where the dice that begin at an index end, or None if there can be none there."""
    starts_clearly: Callable[[str], bool]
    """Whether text that the grammar rejects still begins like nothing but dice."""
