"""The grammar of every command. It reads folded text (see `keyboard`) with the comment cut off."""

from functools import cache
from itertools import accumulate
from typing import Literal

from lark import Lark, ParseTree, UnexpectedInput, UnexpectedToken

from takuroku_rules.notation import faults, limits

GAME_DIE = "\x00"
"""Replaces each letter of a quick form's die before parsing, so that one grammar serves every game."""

BCDICE = r"""
line: [SECRET] repeat* _command
repeat: REPEAT [SECRET]
_command: total | count | reroll | upper | tally | d66 | choice | calculation | quick

total: sum [test]
count: b_pools [test]
reroll: r_pools ["[" again "]"] [test]
      | r_pools [test] "@" again -> reroll_at
upper: u_pools ["[" sum "]"] [modifier] [test]
     | u_pools [modifier] [test] "@" sum -> upper_at
tally: atom TALLY atom
d66: D66
choice: "CHOICE" [NUMBER] ITEMS
calculation: "C" sum
quick: atom GAME_DIE [modifier] [test] ["@" sum]

b_pools: b_pool (_PLUS b_pool)*
r_pools: r_pool (_PLUS r_pool)*
// Left-recursive, since a plus here may also begin the modifier.
u_pools: u_pool | u_pools _PLUS u_pool
b_pool: atom "B" atom
r_pool: atom "R" atom
u_pool: atom "U" atom
again: [COMPARISON] sum
test: COMPARISON (sum | UNKNOWN)

sum: product (add | subtract)*
modifier: (add | subtract)+
add: _PLUS product
subtract: _MINUS product
product: signed (multiply | divide)*
multiply: "*" signed
divide: "/" signed [rounding]
!rounding: "U" | "C" | "R" | "F"
signed: (_PLUS | minus)* (dice | atom)
minus: _MINUS
dice: atom "D" [sides] [keep]
    | "D" sides [keep] -> die
?sides: atom
keep: KEEP [atom] | EXTREME
?atom: NUMBER | brackets
brackets: "(" sum ")"

_PLUS: "+"
_MINUS: "-"
SECRET: "S"
UNKNOWN: "?"
NUMBER: /[0-9]+/
COMPARISON: /[<>=!]=|=[<>!]|<>|[<>=≤≥≠]/
KEEP.2: /[KD][HL]/
EXTREME: /MAX|MIN/
TALLY: /T[YZ]/
D66.2: /D66[ADNS]?$/
REPEAT.2: /(REPEAT|REP|X)[0-9]+\s/
ITEMS.2: /[\[(\s].*/s
GAME_DIE: /\x00+/
%ignore /\s+/
"""

OTHER_TOOLS = r"""
%extend repeat: TIMES [SECRET]
%extend ?sides: PERCENT
%extend dice: atom "D" sides short_keep
            | "D" sides short_keep -> die
            | [atom] "D" sides EXPLODE -> exploding
            | [atom] _FUDGE -> fudge
!short_keep: ("K" | "D") atom

TIMES.2: /[0-9]+#/
PERCENT: "%"
EXPLODE: /!(?!=)/
_FUDGE.2: "DF"
"""
"""What Roll20, Foundry and Discord's bots add to BCDice's commands."""


@cache
def _parser(grammar: str, start: str) -> Lark:
    return Lark(grammar, parser="lalr", start=start, propagate_positions=True)


def tree_of(folded: str, typed: str, grammar: str, start: Literal["line", "sum"] = "line") -> ParseTree:
    """Raises `Fault` at the first character that the grammar does not allow."""
    try:
        return _parser(grammar, start).parse(folded)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            unclosed = folded.count("(") + folded.count("[") > folded.count(")") + folded.count("]")
            raise faults.Fault(faults.UNCLOSED if unclosed else faults.UNFINISHED, len(folded)) from None
        place = error.pos_in_stream or 0
        raise faults.Fault(faults.STRAY.fill(found=typed[place]), place) from None


def check_brackets(folded: str) -> None:
    limits.BRACKETS.check(max(accumulate((letter == "(") - (letter == ")") for letter in folded), default=0))
