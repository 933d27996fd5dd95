"""Picking from a list: `choice[a,b]`, `choice2 a b c` and `choice[1-6]`."""

import re

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_rules.notation import limits
from takuroku_rules.notation.keyboard import fold
from takuroku_rules.notation.rolled import Rolled, WithoutOutcome

CLOSERS = {"[": "]", "(": ")"}
_NUMBERS = re.compile(r"([0-9]+)-([0-9]+)")
_LETTERS = re.compile(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[ａ-ｚ][-－ー−][ａ-ｚ]|[Ａ-Ｚ][-－ー−][Ａ-Ｚ]")


class Choice(WithoutOutcome, Struct, frozen=True):
    picks: int
    opener: str
    items: tuple[str, ...]

    def roll(self, dice: Dice) -> Rolled:
        left = list(self.items)
        picked = [left.pop(dice.roll(len(left)) - 1) for _ in range(self.picks)]
        command = "choice" if self.picks == 1 else f"choice{self.picks}"
        if closer := CLOSERS.get(self.opener):
            return Rolled.of(f"({command}{self.opener}{','.join(self.items)}{closer})", ", ".join(picked))
        return Rolled.of(f"({command} {' '.join(self.items)})", " ".join(picked))


def items_of(typed: str) -> tuple[str, ...]:
    """The items as they were typed, from a list with its brackets or its leading space."""
    if fold(typed[0]) in CLOSERS:
        inner = typed[1:-1]
        # 、 is also ordinary punctuation, so it divides items only where no comma does.
        parts = re.split("[,，]" if "," in fold(inner) else "、", inner)
    else:
        parts = typed.split()
    items = [item for part in parts if (item := part.strip())]
    limits.ITEMS.check(len(items))
    return _range(items[0]) or (items[0],) if len(items) == 1 else tuple(items)


def _range(item: str) -> tuple[str, ...]:
    if numbers := _NUMBERS.fullmatch(fold(item)):
        first, last = map(int, numbers.groups())
        limits.ITEMS.check(last - first + 1)
        return tuple(map(str, range(first, last + 1)))
    if _LETTERS.fullmatch(item):
        return tuple(map(chr, range(ord(item[0]), ord(item[2]) + 1)))
    return ()


def end_of_list(folded: str, start: int) -> int | None:
    """Where the list that opens at `start` ends. Items may hold brackets, and so may the comment."""
    opener = folded[start]
    depth = 0
    balanced, last = None, None
    for place in range(start, len(folded)):
        depth += folded[place] == opener
        if folded[place] == CLOSERS[opener]:
            depth, last = depth - 1, place + 1
            if depth <= 0 and not folded[last : last + 1].strip():
                return last
            if depth == 0:
                balanced = balanced or last
    return balanced or last
