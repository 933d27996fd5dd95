"""Telling a roll from talk, and a command from its comment.

A line is read in three steps: `extent` rules out most talk quickly, the grammar tries what is left, and if that fails,
`meant_as_roll` decides between a refusal and talk. Patterns match folded text unless they say otherwise.
"""

import re

from takuroku_rules.notation import faults, limits
from takuroku_rules.notation.choice import CLOSERS, end_of_list, items_of
from takuroku_rules.notation.dialect import Dialect
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.quick import QuickForm

ARITHMETIC = r"[-+(]*+[0-9](?:[-+*/()0-9]|(?<=[0-9)])[UCRF](?![0-9(A-Z]))*+"
SIGN = r"[<>=!≤≥≠]"

_ENDLESS_NUMBER = re.compile(rf"[-+*/()0-9]{{{limits.LENGTH.most + 1}}}")
MAY_BE_DICE = re.compile(
    rf"(?:{ARITHMETIC}|[-+(]*+)(?:(?<=[0-9)])[A-Z]|D[0-9(])|C[-+(]*+[0-9]|{_ENDLESS_NUMBER.pattern}"
)
ANY_CHANGE = re.compile(
    r"S?: ?(?P<label>[\w【〈《][^\s:]{0,99}?(?: [^\s:]{1,30}?){0,2}?)"
    r"(?:[-+=]\(*+(?:D?[0-9]|\[\[)(?!\S*:(?!\S))|(?<!:.) ?[-+=] ?[0-9][-+*/D0-9]*+(?!\S))"
)
"""Matches a change to any resource, but not an emoji's name such as `:keycap-1:`."""
_PASTED = re.compile(r"^\S*\) ＞ |\([0-9]+[A-Z]\S*\) ＞ |(?:\)|\s)\s?[＞>→]\s?[-(]*[0-9]+\[[0-9,]+\]")
"""Matches a pasted result. It takes unfolded text, as folding would turn BCDice's arrow into a comparison."""

_CHOICE = re.compile(r"CHOICE([0-9]*)(?=[\[(\s])")
_SENTENCE = re.compile(r"\s+(?:IS|ISN.T|WAS|WASN.T|OF|BETWEEN|HAS|WILL|CAN|DOES|DOESN.T|MATTERS|MADE)\b")

_CLEAR_START = re.compile(
    rf"""(?:{ARITHMETIC}|[-+(]*+) (?:
        (?<=[0-9)]) D (?:[0-9(+*<>=≤≥] | -[0-9] | [KD][HL])
      | (?:(?<=[0-9)])(?:[BRU]|T[YZ]) | D) [0-9]+ (?:$ | [+*/<>=≤≥@\[] | -(?:[0-9(]|$) | [KD][HL])
    ) | C\([-+(]*[0-9] | C[0-9]+[-+*/][-+*/()0-9]*$""",
    re.VERBOSE,
)
TALK_GOES_ON = re.compile(r"(?<=[0-9A-Z)\]])(?:[をでがはにのとかもだっやねよじしな、。…]|(?:'?S|[?,.:;]+)(?!\S))")
"""Matches what follows dice that are only being talked about: `2d6を振って`, `2d6, right?`."""


def extent(typed: str, folded: str, dialect: Dialect) -> int | None:
    """Where the command ends, or None if the line cannot hold one."""
    start = end_of(dialect.opening, folded, 0)
    if choice := _CHOICE.match(folded, start):
        return _extent_of_choice(typed, folded, choice)
    if is_pasted(typed):
        return None
    if end := dialect.end_of_dice(folded, start):
        return end
    if "REP" in folded[:start] and start < len(folded):
        raise Fault(faults.NOTHING_TO_REPEAT, start)
    return None


def _extent_of_choice(typed: str, folded: str, choice: re.Match[str]) -> int | None:
    start = choice.end()
    end = end_of_list(folded, start) if folded[start] in CLOSERS else len(folded)
    if end is None:
        limits.LENGTH.check(len(folded))
        raise Fault(faults.UNCLOSED, start)
    if choice[0] != folded[:start] or choice[1] or folded[start] == "[":
        return end
    # The bare word also begins sentences: "choice is hard", "choice(s) matter".
    if _SENTENCE.match(folded, start):
        return None
    limits.LENGTH.check(end)
    return end if len(items_of(typed[start:end])) > 1 else None


def meant_as_roll(folded: str, place: int, quick: QuickForm | None, dialect: Dialect) -> bool:
    """Whether a command that goes wrong at `place` is a mistake, and not talk that merely starts like a roll."""
    start = end_of(dialect.opening, folded, 0)
    if "REP" in folded[:start] or _CHOICE.match(folded, start):
        return True
    # A botched secret roll must not be said aloud instead.
    if "S" not in folded[:start] and TALK_GOES_ON.match(folded, place):
        return False
    return starts_like_quick_form(folded[start:], quick) or dialect.starts_clearly(folded[start:])


def starts_like_quick_form(folded: str, quick: QuickForm | None) -> bool:
    return bool(quick and re.match(rf"{ARITHMETIC}{re.escape(quick.die)}(?![A-Z])", folded))


def starts_like_bcdice(folded: str) -> bool:
    return bool(_CLEAR_START.match(folded) or _ENDLESS_NUMBER.match(folded))


def is_pasted(typed: str) -> bool:
    return _PASTED.search(typed, 0, 2 * limits.LENGTH.most) is not None


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
