"""A comparison with a number, such as `>=7`."""

import operator

from msgspec import Struct

_HOLDS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt, "=": operator.eq, "<>": operator.ne}
_SPELLINGS = {"=>": ">=", "≥": ">=", "=<": "<=", "≤": "<=", "==": "=", "!=": "<>", "=!": "<>", "≠": "<>"}


def usual_sign(typed: str) -> str:
    return _SPELLINGS.get(typed, typed)


class Comparison(Struct, frozen=True):
    sign: str
    target: int

    def __str__(self) -> str:
        return f"{self.sign}{self.target}"

    def holds(self, value: int) -> bool:
        return bool(_HOLDS[self.sign](value, self.target))

    def holds_for_every_face(self, sides: int) -> bool:
        # It is enough to try the lowest face, the highest, and the one nearest the target.
        return all(map(self.holds, (1, sides, min(max(1, self.target), sides))))
