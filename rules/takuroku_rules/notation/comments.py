"""Refusing comments that look like part of the roll, as ignoring them would give a number that was not meant."""

import re

from takuroku_events.text import Text
from takuroku_rules.notation import faults
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.keyboard import fold

_NOT_A_NUMBER = Text(
    "ここには数値かダイスを書いてください。シートの値は {名前} で使えます。",
    "A number or dice must follow. Write a value from the sheet as {name}.",
)
_AFTER_COMMENT = Text(
    "コメントのあとの計算は使われません。式を先にまとめ、コメントは最後に書いてください。",
    "Arithmetic after a comment would not count. Write the whole sum first, and the comment last.",
)
_TIMES = Text(
    "2倍にするなら 2D6*2、2回振るなら x2 2D6 と書いてください。", "Write 2D6*2 to double, or x2 2D6 to roll twice."
)
_KEEP = Text(
    "大きい出目を残すなら 2D20KH1、小さい出目なら 2D20KL1 のように書いてください。",
    "Keep the highest dice as in 2D20KH1 or 4D6KH3, or the lowest as in 2D20KL1.",
)
_OPTION = Text(
    "この指定は使えません。コメントなら、かっこで囲んでください。",
    "That option is not supported. If it is a comment, put it in brackets.",
)
_SIDES = Text("面数は 2D10 のように、空白を入れずに書いてください。", "Write the sides with no space, as in 2D10.")

_BEGINNINGS = tuple(
    (re.compile(pattern), reason)
    for pattern, reason in (
        (r"[+➕]|[<>]=|[≤≥]|(?:-|[<*] ?)[A-Z]++$", _NOT_A_NUMBER),
        (r"(?:X|TIMES|✖\ufe0f?)\s*+[0-9]++(?![^\W回倍])", _TIMES),
        (r"(?:DIS)?ADV(?:ANTAGE)?(?!\w)|DIS$|(?:DROP|KEEP) (?:THE )?(?:[0-9]|LOW|HIGH|BEST|WORST|TOP)", _KEEP),
        (r"(?:R[RO]?|CS)[<>=]*+[0-9]++(?!\w)|(?:PLUS|MINUS) [0-9]|[\^➖] ?[0-9]", _OPTION),
        (r"\[[^\]]*+\]\s*+(?:[-+*/]|[<>]=?)\s*+[0-9]", _AFTER_COMMENT),
        (r"(?:(?:[,;&|、]|AND|THEN|OR)\s*+)?S?[0-9]*+D(?:[0-9]++|%)(?![^-+*/<>=!≤≥KD\s])", faults.ONE_AT_A_TIME),
    )
)
_ARITHMETIC_LATER = re.compile(r"(?<=\s)(?:\+ [0-9]|(?:\+ ?|-)[0-9]*+D[0-9%])")
_TARGET_LATER = re.compile(r"(?:[<>]=|[≤≥]) ?[0-9]++$")
_TARGET_OR_BREAK = re.compile(r"[<>=≤≥≠\n]")
_NUMBER = re.compile(r"[0-9]++(?!\w)")


def check_comment(typed: str, start: int) -> None:
    """Raises `Fault` unless what follows the command, from `start`, is only a comment."""
    command, comment = fold(typed[:start]).rstrip(), fold(typed[start:]).partition("\n")[0]
    for pattern, reason in _BEGINNINGS:
        if found := pattern.match(comment):
            raise Fault(reason, start + found.end() - 1)
    if found := _ARITHMETIC_LATER.search(comment):
        raise Fault(_AFTER_COMMENT, start + found.start())
    if (found := _TARGET_LATER.search(comment)) and not _TARGET_OR_BREAK.search(fold(typed[:start])):
        raise Fault(_AFTER_COMMENT, start + found.start())
    if command.endswith("D") and not command.endswith("D66D") and _NUMBER.match(comment):
        raise Fault(_SIDES, start)
