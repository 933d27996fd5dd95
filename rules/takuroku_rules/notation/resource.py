"""Commands that change a resource: `:HP-3`, `:HP+1d6` and `:HP=5`, or in secret `S:HP-3`."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text, listed
from takuroku_rules.notation import faults, limits, version_1
from takuroku_rules.notation.arithmetic import Chain
from takuroku_rules.notation.commands import CURRENT
from takuroku_rules.notation.comments import check_comment
from takuroku_rules.notation.faults import Fault, secret_refusal
from takuroku_rules.notation.grammar import check_brackets, tree_of
from takuroku_rules.notation.keyboard import finder_of, fold, trim
from takuroku_rules.notation.notation import Notation
from takuroku_rules.notation.parsing import refuse_more_commands
from takuroku_rules.notation.spacing import end_of_sum
from takuroku_rules.notation.speech import ANY_CHANGE
from takuroku_rules.notation.sum_reader import SumReader
from takuroku_rules.notation.totals import Total
from takuroku_rules.sheets.layout import NO_LAYOUT, Layout
from takuroku_rules.values.limits import MAX_NAME
from takuroku_rules.values.versions import TABLE_VERSION

Operator = Literal["+", "-", "="]

_OPERATORS: dict[str, Operator] = {"+": "+", "-": "-", "=": "="}
_OPENING = re.compile(r"S?:")
_find_colon = finder_of(":")
_OPERATOR = re.compile(r"([-+=]|[*/](?=\s*[0-9(]))\s*")
_NO_SUCH_OPERATOR = Text(
    "使えるのは +、-、= です。半分にするなら :HP={HP}/2 と書きます。", "Use +, - or =. To halve it, write :HP={HP}/2."
)


class ResourceCommand(Struct, frozen=True):
    label: str
    """The resource's label, as the sheet spells it."""
    operator: Operator
    expression: str
    """The amount, in a form that `amount_of` reads."""
    amount: Notation
    comment: str = ""
    secret: bool = False

    @property
    def draws(self) -> bool:
        return self.amount.draws


def may_be_resource_command(text: str) -> bool:
    return bool(_find_colon(text) and _OPENING.match(fold(trim(text)[:2])))


def looks_like_resource_command(text: str, rules: int = TABLE_VERSION) -> bool:
    return _any_change(text.strip(), rules) is not None


def parse_resource(
    text: str, labels: Collection[str], layout: Layout = NO_LAYOUT, rules: int = TABLE_VERSION
) -> ResourceCommand | None:
    """The change that `text` asks for to one of `labels`, or None if it is speech. `layout` knows their other names."""
    if not may_be_resource_command(text):
        return None
    typed = text.strip() if rules == 1 else trim(text)
    secret = rules > 1 and fold(typed[0]) == "S"
    try:
        change = _read(typed, labels, layout, rules)
    except (Fault, Refusal) as problem:
        refusal = problem.refusal(typed) if isinstance(problem, Fault) else problem
        raise secret_refusal(refusal) if secret else refusal from None
    return change and replace(change, secret=secret)


@lru_cache(maxsize=256)
def amount_of(expression: str, rules: int = TABLE_VERSION) -> Notation:
    """A number or a sum of dice, whose roll always has a total."""
    try:
        return _amount(expression, rules)
    except Fault as fault:
        raise fault.refusal(expression) from None


def _read(typed: str, labels: Collection[str], layout: Layout, rules: int) -> ResourceCommand | None:
    found = version_1.find_change(typed, labels) if rules == 1 else _find_change(typed, labels, layout)
    if found:
        return _command(typed, *found, rules)
    if unknown := _any_change(typed, rules):
        problem = Text("「{label}」というリソースはありません。", "There is no resource called “{label}”.")
        if labels:
            problem += Text("使えるのは {known} です。", " This character has {known}.")
        label, known = typed[slice(*unknown.span("label"))], listed(dict.fromkeys(map(layout.term, labels)))
        raise Refusal("unknown_resource", problem.fill(label=label, known=known))
    return None


def _any_change(typed: str, rules: int) -> re.Match[str] | None:
    return (version_1.ANY_CHANGE if rules == 1 else ANY_CHANGE).match(fold(typed))


def _find_change(typed: str, labels: Collection[str], layout: Layout) -> tuple[str, str, tuple[int, int]] | None:
    """The label, the operator and the span of the amount."""
    folded = fold(typed)
    start = folded.index(":") + 1
    keys = set(map(layout.name_key, labels))
    # A label may itself hold a minus, so the longest one wins.
    for place in reversed(range(start + 1, min(len(typed), start + 2 * MAX_NAME))):
        operator, name = _OPERATOR.match(folded, place), typed[start:place]
        if operator and layout.name_key(name) in keys and (label := layout.find_name(name, labels)):
            if operator[1] not in _OPERATORS:
                raise Fault(_NO_SUCH_OPERATOR, place)
            return label, operator[1], (operator.end(), end_of_sum(folded, operator.end()))
    if folded[0] == "S" and any(layout.name_key(typed[start:]).startswith(key) for key in keys) and folded[2] != " ":
        raise Fault(faults.UNFINISHED, len(typed))
    return None


def _command(typed: str, label: str, sign: str, span: tuple[int, int], rules: int) -> ResourceCommand:
    start, end = span
    operator, expression, comment = _OPERATORS[sign], fold(typed[start:end]), typed[end:].strip()
    try:
        total = _amount(typed[start:end], rules).command
    except Fault as fault:
        raise Fault(fault.reason, start + fault.place) from None
    if looks_like_resource_command(comment, rules):
        raise Fault(faults.ONE_AT_A_TIME, len(typed) - len(comment))
    if rules > 1:
        if "\n" in expression:
            raise Fault(faults.LINE_BREAK, typed.index("\n", start) - 1)
        check_comment(typed, len(typed) - len(comment))
        refuse_more_commands(typed, end)
    assert isinstance(total, Total)
    # The line reads as arithmetic: in `:HP-10+3` the minus belongs to the 10 alone.
    if operator == "-" and isinstance(total.sum, Chain) and total.sum.operations[0].sign in "+-":
        # A leading minus would reverse the rounding in `:HP-7/2+1`, so subtract from 0 instead.
        subtracts = rules > 1 and isinstance(total.sum.first, Chain)
        operator, expression = "+", f"0-{expression}" if subtracts else f"-{expression}"
    return ResourceCommand(label, operator, expression, amount_of(expression, rules), comment)


def _amount(typed: str, rules: int) -> Notation:
    limits.LENGTH.check(len(typed))
    if not typed:
        raise Fault(faults.UNFINISHED, 0)
    folded = fold(typed)
    check_brackets(folded)
    reader, dialect = SumReader(), version_1.DIALECT if rules == 1 else CURRENT
    total = Total(reader.expression(tree_of(folded, typed, dialect.grammar, "sum")))
    return Notation(total, draws=limits.DICE_IN_COMMAND.check(reader.dice) > 0)
