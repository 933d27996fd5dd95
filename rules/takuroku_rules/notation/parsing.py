"""Reading a line of chat."""

import re
from functools import lru_cache

from msgspec.structs import replace

from takuroku_rules.notation import limits
from takuroku_rules.notation.command_reader import CommandReader
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.grammar import GAME_DIE, check_brackets, tree_of
from takuroku_rules.notation.keyboard import fold, ways_to_type
from takuroku_rules.notation.notation import Notation
from takuroku_rules.notation.quick import QuickForm
from takuroku_rules.notation.speech import extent, meant_as_roll

_FIRST_CHARACTERS = ways_to_type("0123456789(+-CDRSX")
_SHORT = 100
"""Players send the same few lines again and again, so those up to this long are remembered whole."""


def parse(text: str, quick: QuickForm | None = None) -> Notation | None:
    """The roll that `text` asks for, or None if it is speech. `quick` is the game's own form, if it has one.

    Refuses a malformed roll with `bad_notation`, and one that asks for too much with `limit`.
    """
    typed = text.strip()
    if typed[:1] not in _FIRST_CHARACTERS:
        return None
    return (_parse_short if len(typed) <= _SHORT else _parse)(typed, quick)


def _parse(typed: str, quick: QuickForm | None) -> Notation | None:
    folded = fold(typed).replace(GAME_DIE, "\ufffd")
    try:
        end = extent(typed, folded)
        if end is None:
            return None
        if end > limits.LENGTH.most:
            if meant_as_roll(folded[:end], 0, quick):
                raise limits.LENGTH.refusal()
            return None
        notation = _read(typed[:end], folded[:end], quick)
    except Fault as fault:
        raise fault.refusal(typed) from None
    comment = typed[end:].strip()
    return replace(notation, comment=comment) if notation and comment else notation


_parse_short = lru_cache(maxsize=4096)(_parse)


@lru_cache(maxsize=1024)
def _read(typed: str, folded: str, quick: QuickForm | None) -> Notation | None:
    faults = []
    for reading in _readings(folded, quick):
        try:
            tree = tree_of(reading, typed)
        except Fault as fault:
            faults.append((fault, meant_as_roll(folded, fault.place, quick)))
            continue
        if not any(tree.find_data("choice")):
            check_brackets(folded)
        try:
            if notation := CommandReader(typed, quick).line(tree):
                return notation
        except Fault as fault:
            faults.append((fault, True))
    # The reading that got furthest is the one that was meant.
    furthest, meant = max(faults, key=lambda found: found[0].place)
    if meant:
        raise furthest
    return None


def _readings(folded: str, quick: QuickForm | None) -> list[str]:
    """The line with the game's die marked as such, if it has one, and then as a common command."""
    if quick is None or "CHOICE" in folded:
        return [folded]
    marked = re.sub(rf"(?<=[0-9)]){re.escape(quick.die)}(?![0-9])", GAME_DIE * len(quick.die), folded, count=1)
    return [folded] if marked == folded else [marked, folded]
