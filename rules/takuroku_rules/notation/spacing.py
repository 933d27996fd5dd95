"""Where a command that has spaces in it ends, and its comment begins. Patterns match folded text."""

import re
from collections.abc import Callable

from takuroku_rules.notation import limits
from takuroku_rules.notation.speech import SIGN, end_of

_WORD = re.compile(r"\S*")
_OPERAND = r"\s*+(?:[-+]|\(\s*+){0,64}+(?:[0-9]|D[0-9%(])"
_TARGET = rf"(?:{_OPERAND}|\s*+\?(?!\S))"
_KEEP = r"(?:[KD][HL][0-9]*+|K\s*+[0-9]++)(?![^-+*/)<>=≤≥≠\s])"

_GAP_IN_SUM = re.compile(
    rf"""(?<=[-+*/(]) \s++ (?={_OPERAND})
    | \s++ (?=[-+*/]{_OPERAND} | \) | {_KEEP})
    | (?:(?<=[KD][HL]) | (?<=[0-9\s]K)) \s++ (?=[0-9]++(?!\w))""",
    re.VERBOSE,
)
_GAP_IN_TEST = re.compile(rf"(?<=[<>=≤≥≠@])\s++(?={_TARGET})|\s++(?=@{_OPERAND})")
_GAP_BEFORE_TEST = re.compile(rf"\s++(?=(?!!(?!=)){SIGN}{{1,2}}{_TARGET})")
_HAS_TEST = re.compile(r"(?:[^<>=≤≥≠\[]|\[[^\]]*+\])*+[<>=≤≥≠]")


def end_of_sum(folded: str, start: int) -> int:
    return _end(folded, start, lambda place: _GAP_IN_SUM.match(folded, place))


def end_of_command(folded: str, start: int) -> int:
    """A command is a sum that may have one target."""

    def gap(place: int) -> re.Match[str] | None:
        if found := _GAP_IN_SUM.match(folded, place) or _GAP_IN_TEST.match(folded, place):
            return found
        return None if _HAS_TEST.match(folded, start, place) else _GAP_BEFORE_TEST.match(folded, place)

    return _end(folded, start, gap)


def without_spaces(text: str) -> str:
    return "".join(text.split())


def _end(folded: str, start: int, gap_at: Callable[[int], re.Match[str] | None]) -> int:
    end = end_of(_WORD, folded, start)
    while end - start <= limits.LENGTH.most and (gap := gap_at(end)):
        end = end_of(_WORD, folded, gap.end())
    return end
