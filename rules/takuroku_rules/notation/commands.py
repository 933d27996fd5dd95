"""Reading the command at the start of a text, in the dialect of one version of the rules."""

import re
from functools import lru_cache

from msgspec.structs import replace

from takuroku_rules.notation import faults, limits
from takuroku_rules.notation.command_reader import CommandReader
from takuroku_rules.notation.dialect import Dialect
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.grammar import BCDICE, GAME_DIE, OTHER_TOOLS, check_brackets, tree_of
from takuroku_rules.notation.keyboard import fold
from takuroku_rules.notation.notation import Notation
from takuroku_rules.notation.quick import QuickForm
from takuroku_rules.notation.spacing import end_of_command, without_spaces
from takuroku_rules.notation.speech import ARITHMETIC, MAY_BE_DICE, extent, meant_as_roll, starts_like_bcdice

_OTHER_TOOLS_DICE = re.compile(rf"(?:{ARITHMETIC}|[-+(]*+)D%|{ARITHMETIC}DF(?![A-Z])|[-+(]*+D[0-9]++(?:!|K[0-9])")
_DICE_AFTER_NUMBERS = re.compile(r"(?![-+]\s)[-+*/()0-9\s]++D[0-9%F]")
"""Matches `10 + 1d6`, but not a list item such as `- 2d6 damage`."""


def _end_of_dice(folded: str, start: int) -> int | None:
    if MAY_BE_DICE.match(folded, start) or _OTHER_TOOLS_DICE.match(folded, start):
        end = end_of_command(folded, start)
        if (line_end := folded.find("\n", start, end)) >= 0:
            raise Fault(faults.LINE_BREAK, line_end - 1)
        return end
    if dice := _DICE_AFTER_NUMBERS.match(folded, start):
        end = end_of_command(folded.partition("\n")[0], start)
        return end if end >= dice.end() else None
    return None


def _starts_clearly(folded: str) -> bool:
    command = without_spaces(folded)
    return starts_like_bcdice(command) or _OTHER_TOOLS_DICE.match(command) is not None


CURRENT = Dialect(
    BCDICE + OTHER_TOOLS,
    re.compile(r"S?(?:(?:(?:REPEAT|REP|X)[0-9]++\s++|[0-9]++#\s*+)S?)*"),
    _end_of_dice,
    _starts_clearly,
)


def read_command(typed: str, quick: QuickForm | None, dialect: Dialect) -> Notation | None:
    """The command with its comment, or None for speech. Raises `Fault` for a mistake, and refuses past a limit."""
    folded = fold(typed).replace(GAME_DIE, "\ufffd")
    end = extent(typed, folded, dialect)
    if end is None:
        return None
    if end > limits.LENGTH.most:
        if meant_as_roll(folded[:end], 0, quick, dialect):
            raise limits.LENGTH.refusal()
        return None
    notation = _read(typed[:end], folded[:end], quick, dialect)
    comment = typed[end:].strip()
    return replace(notation, comment=comment) if notation and comment else notation


@lru_cache(maxsize=1024)
def _read(typed: str, folded: str, quick: QuickForm | None, dialect: Dialect) -> Notation | None:
    found = []
    for reading in _readings(folded, quick):
        try:
            tree = tree_of(reading, typed, dialect.grammar)
        except Fault as fault:
            found.append((fault, meant_as_roll(folded, fault.place, quick, dialect)))
            continue
        if not any(tree.find_data("choice")):
            check_brackets(folded)
        try:
            if notation := CommandReader(typed, quick).line(tree):
                return notation
        except Fault as fault:
            found.append((fault, True))
    # Report the fault of the reading that parsed furthest.
    furthest, meant = max(found, key=lambda attempt: attempt[0].place)
    if meant:
        raise furthest
    return None


def _readings(folded: str, quick: QuickForm | None) -> list[str]:
    """The texts to try in turn: the line with the game's die marked, if it has one, and then the line as it is."""
    if quick is None or "CHOICE" in folded:
        return [folded]
    marked = re.sub(rf"(?<=[0-9)]){re.escape(quick.die)}(?![0-9])", GAME_DIE * len(quick.die), folded, count=1)
    return [folded] if marked == folded else [marked, folded]
