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
        # If any face fails, then one at an end does, or the target itself.
        return all(map(self.holds, (1, sides, min(max(1, self.target), sides))))
