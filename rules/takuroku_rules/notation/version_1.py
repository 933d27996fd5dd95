"""How version 1 of the table's rules read a line. `verify` needs it to decide old commands and judge old rolls again.

It knew only BCDice's commands, at the start of a message. After a space, only a target was part of the command. The
sheet came before the palette, and a name was matched in one language.
"""

import re
from collections.abc import Collection, Mapping

from takuroku_rules.notation.dialect import Dialect
from takuroku_rules.notation.expansion import Source
from takuroku_rules.notation.grammar import BCDICE
from takuroku_rules.notation.keyboard import fold
from takuroku_rules.notation.speech import MAY_BE_DICE, SIGN, starts_like_bcdice

_TARGET = r"\s*(?=[-+(]*[0-9]|\?(?!\S))\S+"
_COMMAND = re.compile(
    rf"(?!C)(?:[^\s<>=!≤≥≠\[]|\[[^\s\]]*\])++\s*(?!!(?!=)){SIGN}{{1,2}}{_TARGET}|[^\sD]++\s+@{_TARGET}|\S*"
)
_CHANGE = re.compile(r"\s*([-+=])\s*(\S*)")
ANY_CHANGE = re.compile(r":(?P<label>\w[^\s:]{0,99}?)[-+=]\(*D?[0-9](?!\S*:(?!\S))")


def _end_of_dice(folded: str, start: int) -> int | None:
    command = MAY_BE_DICE.match(folded, start) and _COMMAND.match(folded, start)
    return command.end() if command else None


DIALECT = Dialect(BCDICE, re.compile(r"S?(?:(?:REPEAT|REP|X)[0-9]+\s+S?)*"), _end_of_dice, starts_like_bcdice)


def find_change(typed: str, labels: Collection[str]) -> tuple[str, str, tuple[int, int]] | None:
    """The label, the operator and the span of the amount in `:HP-3`."""
    folded = fold(typed)
    # The longest label wins, and then the one that was typed exactly.
    for label in sorted(labels, key=lambda label: (-len(label), not typed.startswith(label, 1))):
        if folded.startswith(":" + fold(label)) and (change := _CHANGE.match(folded, 1 + len(label))):
            return label, change[1], change.span(2)
    return None


def look_up(values: Mapping[str, str], definitions: list[tuple[str, str]]) -> Source:
    """What `{name}` stood for: a name as typed, and then regardless of width and case."""
    exact = dict(definitions) | dict(values)
    loose = {fold(name): value for name, value in [*dict(definitions).items(), *values.items()]}
    return lambda name: None if (value := exact.get(name, loose.get(fold(name)))) is None else (name, value)
