"""Commands that change a resource: `:HP-3`, `:HP+1d6` and `:HP=5`."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text, listed
from takuroku_rules.notation import faults, limits
from takuroku_rules.notation.arithmetic import Chain
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.grammar import check_brackets, tree_of
from takuroku_rules.notation.keyboard import fold, ways_to_type
from takuroku_rules.notation.notation import Notation
from takuroku_rules.notation.sum_reader import SumReader
from takuroku_rules.notation.totals import Total

Operator = Literal["+", "-", "="]

_OPERATORS: dict[str, Operator] = {"+": "+", "-": "-", "=": "="}
_COLONS = ways_to_type(":")
_CHANGE = re.compile(r"\s*([-+=])\s*(\S*)")
_ANY_LABEL = re.compile(r":(\w[^\s:]{0,99}?)[-+=]\(*D?[0-9](?!\S*:(?!\S))")
"""Not an emoji's name, such as `:keycap-1:`."""
_ONE_AT_A_TIME = Text("リソースの変更は1行に1つずつ送ってください。", "Send one resource change a line.")


class ResourceCommand(Struct, frozen=True):
    label: str
    """As on the sheet."""
    operator: Operator
    expression: str
    """The amount, in a form that `amount_of` reads."""
    comment: str = ""

    @property
    def amount(self) -> Notation:
        return amount_of(self.expression)

    @property
    def draws(self) -> bool:
        return self.amount.draws


def begins_with_colon(text: str) -> bool:
    return text.lstrip()[:1] in _COLONS


def parse_resource(text: str, labels: Collection[str]) -> ResourceCommand | None:
    """The change that `text` asks for to one of `labels`, or None if it is speech."""
    if not begins_with_colon(text):
        return None
    typed = text.strip()
    folded = fold(typed)
    # The longest label wins, and then the one that was typed exactly.
    for label in sorted(labels, key=lambda label: (-len(label), not typed.startswith(label, 1))):
        if folded.startswith(fold(label), 1) and (change := _CHANGE.match(folded, 1 + len(label))):
            return _command(label, typed, change)
    if unknown := _ANY_LABEL.match(folded):
        problem = Text("「{label}」というリソースはありません。", "There is no resource called “{label}”.")
        if labels:
            problem += Text("使えるのは {known} です。", " This character has {known}.")
        raise Refusal("unknown_resource", problem.fill(label=typed[1 : unknown.end(1)], known=listed(labels)))
    return None


def looks_like_resource_command(text: str) -> bool:
    return _ANY_LABEL.match(fold(text.strip())) is not None


@lru_cache(maxsize=256)
def amount_of(expression: str) -> Notation:
    """A number or a sum of dice, whose roll always has a total."""
    try:
        return _amount(expression)
    except Fault as fault:
        raise fault.refusal(expression) from None


def _command(label: str, typed: str, change: re.Match[str]) -> ResourceCommand:
    operator, expression = _OPERATORS[change[1]], change[2]
    comment = typed[change.end() :].strip()
    try:
        total = _amount(typed[change.start(2) : change.end()]).command
    except Fault as fault:
        raise Fault(fault.reason, change.start(2) + fault.place).refusal(typed) from None
    if looks_like_resource_command(comment):
        raise Fault(_ONE_AT_A_TIME, len(typed) - len(comment)).refusal(typed)
    assert isinstance(total, Total)
    # The line reads as arithmetic: in `:HP-10+3` the minus belongs to the 10 alone.
    if operator == "-" and isinstance(total.sum, Chain) and total.sum.steps[0].operation in "+-":
        operator, expression = "+", f"-{expression}"
    amount_of(expression)
    return ResourceCommand(label, operator, expression, comment)


def _amount(typed: str) -> Notation:
    limits.LENGTH.check(len(typed))
    if not typed:
        raise Fault(faults.UNFINISHED, 0)
    folded = fold(typed)
    check_brackets(folded)
    reader = SumReader()
    total = Total(reader.part(tree_of(folded, typed, "sum")))
    return Notation(total, draws=limits.DICE_IN_COMMAND.check(reader.dice) > 0)
