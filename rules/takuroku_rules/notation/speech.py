"""Telling a roll from talk, and a command from its comment.

A line is read in three steps: `extent` dismisses most talk at a glance, the grammar tries what is left, and where that
fails `meant_as_roll` decides between a refusal and talk. Patterns match folded text unless they say so.
"""

import re

from takuroku_rules.notation import faults, limits
from takuroku_rules.notation.choice import CLOSERS, end_of_list, items_of
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.quick import QuickForm

_REPEATS = re.compile(r"S?(?:(?:REPEAT|REP|X)[0-9]+\s+S?)*")
_ARITHMETIC = r"[-+(]*+[0-9](?:[-+*/()0-9]|(?<=[0-9)])[UCRF](?![0-9(A-Z]))*+"
_SIGN = r"[<>=!≤≥≠]"

_MAY_BE_DICE = re.compile(rf"(?:{_ARITHMETIC}|[-+(]*+)(?:(?<=[0-9)])[A-Z]|D[0-9(])|C[-+(]*+[0-9]")
_ENDLESS_NUMBER = re.compile(rf"[-+*/()0-9]{{{limits.LENGTH.most + 1}}}")
_WORD = re.compile(r"\S*")
_TARGET = r"\s*(?=[-+(]*[0-9]|\?(?!\S))\S+"
_TARGET_AFTER_SPACE = re.compile(
    rf"(?!C)(?:[^\s<>=!≤≥≠\[]|\[[^\s\]]*\])++\s*(?!!(?!=)){_SIGN}{{1,2}}{_TARGET}|[^\sD]++\s+@{_TARGET}"
)
_PASTED = re.compile(r"^\S*\) ＞ |\([0-9]+[A-Z]\S*\) ＞ |(?:\)|\s)\s?[＞>→]\s?[-(]*[0-9]+\[[0-9,]+\]")
"""A result, in the text as typed: folding would make BCDice's arrow a comparison."""

_CHOICE = re.compile(r"CHOICE([0-9]*)(?=[\[(\s])")
_SENTENCE = re.compile(r"\s+(?:IS|ISN.T|WAS|WASN.T|OF|BETWEEN|HAS|WILL|CAN|DOES|DOESN.T|MATTERS|MADE)\b")

_CLEAR_START = re.compile(
    rf"""(?:{_ARITHMETIC}|[-+(]*+) (?:
        (?<=[0-9)]) D (?:[0-9(+*<>=≤≥] | -[0-9] | [KD][HL])
      | (?:(?<=[0-9)])(?:[BRU]|T[YZ]) | D) [0-9]+ (?:$ | [+*/<>=≤≥@\[] | -(?:[0-9(]|$) | [KD][HL])
    ) | C\([-+(]*[0-9] | C[0-9]+[-+*/][-+*/()0-9]*$""",
    re.VERBOSE,
)
_TALK_GOES_ON = re.compile(r"(?<=[0-9A-Z)\]])(?:[をでがはにのとかもだっやねよじしな、。…]|(?:'?S|[?,.:;]+)(?!\S))")
"""What follows dice that are only being talked about: `2d6を振って`, `2d6, right?`."""


def extent(typed: str, folded: str) -> int | None:
    """Where the command ends, or None if the line cannot hold one."""
    start = _end(_REPEATS.match(folded))
    if choice := _CHOICE.match(folded, start):
        return _extent_of_choice(typed, folded, choice)
    if _PASTED.search(typed, 0, 2 * limits.LENGTH.most):
        return None
    if _MAY_BE_DICE.match(folded, start) or _ENDLESS_NUMBER.match(folded, start):
        return _end(_TARGET_AFTER_SPACE.match(folded, start) or _WORD.match(folded, start))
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


def meant_as_roll(folded: str, place: int, quick: QuickForm | None) -> bool:
    """Whether a command that goes wrong at `place` is a mistake, and not talk that merely starts like a roll."""
    start = _end(_REPEATS.match(folded))
    if "REP" in folded[:start] or _CHOICE.match(folded, start):
        return True
    # A botched secret roll must not be said aloud instead.
    if "S" not in folded[:start] and _TALK_GOES_ON.match(folded, place):
        return False
    if quick and re.match(rf"{_ARITHMETIC}{re.escape(quick.die)}(?![A-Z])", folded[start:]):
        return True
    return _CLEAR_START.match(folded, start) is not None or _ENDLESS_NUMBER.match(folded, start) is not None


def _end(match: re.Match[str] | None) -> int:
    return match.end() if match else 0
