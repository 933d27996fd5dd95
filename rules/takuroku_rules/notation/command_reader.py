"""Turns a line's parse tree into a command. Each command rule of the grammar has a method of the same name."""

import re

from lark import ParseTree, Token

from takuroku_rules.notation import faults, limits
from takuroku_rules.notation.arithmetic import Brackets
from takuroku_rules.notation.choice import Choice, items_of
from takuroku_rules.notation.comparison import Comparison, usual_sign
from takuroku_rules.notation.faults import Fault
from takuroku_rules.notation.keyboard import fold
from takuroku_rules.notation.notation import Notation
from takuroku_rules.notation.pools import Count, Pool, Reroll, Tally, Upper
from takuroku_rules.notation.quick import Quick, QuickForm
from takuroku_rules.notation.repeat import Repeat
from takuroku_rules.notation.rolled import Rollable
from takuroku_rules.notation.spacing import without_spaces
from takuroku_rules.notation.sum_reader import Node, SumReader, place_of
from takuroku_rules.notation.totals import Calculation, TensAndUnits, Total

_REDUNDANT = re.compile(r"(?<![0-9)UCRF])\+|(?<![0-9])0+(?=[0-9])")
"""Matches a unary plus or leading zeros."""
_EXPLODING_FACES = re.compile(r"D([0-9]+)![<>]([0-9]+)")


class CommandReader(SumReader):
    def __init__(self, typed: str, form: QuickForm | None) -> None:
        super().__init__(sort=form is not None and form.sorts_sums)
        self._typed = typed
        self._form = form

    def line(self, tree: ParseTree) -> Notation | None:
        """The line's command, or None if the game declines its quick form."""
        nodes: list[Node] = tree.children
        secret, *repeats, node = nodes
        if repeats[1:]:
            raise Fault(faults.NESTED_REPEAT, place_of(repeats[1]))
        command: Rollable | None = getattr(self, f"_{node.data}")(*node.children)
        if command is None:
            return None
        if repeats:
            word, secret_inside = repeats[0].children
            times = limits.REPEATS.check(int(word.strip("REPATX#")))
            if not times:
                raise Fault(faults.TOO_FEW.fill(least=1), word.end_pos - 2)
            command, secret = Repeat(times, command), secret or secret_inside
            self.dice *= times
        limits.DICE_IN_COMMAND.check(self.dice)
        return Notation(command, secret=bool(secret), draws=self.dice > 0)

    def _total(self, sum_: Node, test: Node) -> Total:
        if test and test.children[1] == "?":
            return Total(self.expression(sum_), open_test=usual_sign(str(test.children[0])) + "?")
        total = Total(self.expression(sum_), self._test(test))
        # In Roll20, `3d6!>5` says which faces explode.
        faces = _EXPLODING_FACES.search(fold(self._typed))
        if faces and int(faces[2]) <= int(faces[1]):
            raise Fault(faults.EXPLODES_ON_WHAT, faces.start(2))
        return total

    def _count(self, pools: Node, test: Node) -> Count:
        return Count(self._pools(pools), self._test(test))

    def _reroll(self, typed_pools: Node, typed_again: Node, typed_test: Node) -> Reroll:
        pools, test = self._pools(typed_pools), self._test(typed_test)
        if typed_again:
            sign, threshold = typed_again.children
            again = Comparison(usual_sign(str(sign or (test.sign if test else ">="))), self.number(threshold))
        elif test:
            again = test
        else:
            raise Fault(faults.NO_REROLL, len(self._typed))
        if any(again.holds_for_every_face(pool.sides) for pool in pools):
            raise Fault(faults.ENDLESS, place_of(typed_again or typed_test))
        return Reroll(pools, again, test)

    def _reroll_at(self, pools: Node, test: Node, again: Node) -> Reroll:
        return self._reroll(pools, again, test)

    def _upper(self, pools: Node, typed_threshold: Node, modifier: Node, test: Node) -> Upper:
        if typed_threshold is None:
            raise Fault(faults.NO_THRESHOLD, pools.meta.end_pos)
        threshold = self.number(typed_threshold)
        if threshold <= 1:
            raise Fault(faults.ENDLESS, place_of(typed_threshold))
        return Upper(self._pools(pools, least=1), threshold, self.number(modifier) if modifier else 0, self._test(test))

    def _upper_at(self, pools: Node, modifier: Node, test: Node, threshold: Node) -> Upper:
        return self._upper(pools, threshold, modifier, test)

    def _tally(self, count: Node, letters: Token, sides: Node) -> Tally:
        limits.TALLY_SIDES.check(self.number(sides))
        return Tally(self._pool(count, sides, least=1), str(letters))

    def _d66(self, word: Token) -> TensAndUnits:
        self.dice += 2
        return TensAndUnits(word.removeprefix("D66"))

    def _choice(self, typed_picks: Node, listed: Token) -> Choice:
        picks = 1 if typed_picks is None else self.at_least(1, typed_picks)
        items = items_of(self._typed[place_of(listed) :])
        if len(items) < 2:
            raise Fault(faults.ONE_ITEM, len(self._typed) - 1)
        if len(items) < picks:
            raise Fault(faults.TOO_MANY_PICKS, place_of(typed_picks))
        self.dice += picks
        return Choice(picks, listed[0], items)

    def _calculation(self, sum_: Node) -> Calculation:
        # Unlike a sum of dice, a calculation is echoed with its minus signs as typed, and with C for rounding up.
        text = _REDUNDANT.sub("", without_spaces(fold(self._typed[place_of(sum_) :]))).replace("U", "C")
        return Calculation(text if isinstance(self.expression(sum_), Brackets) else f"({text})", self.number(sum_))

    def _quick(self, count: Node, _die: Token, modifier: Node, typed_test: Node, at: Node) -> Rollable | None:
        assert self._form, "only a game's die is marked as one"
        test = self._test(typed_test)
        quick = Quick(
            self.count(count),
            self.number(modifier) if modifier else 0,
            test.sign if test else None,
            test.target if test else None,
            self.number(at) if at else None,
        )
        if test or at:
            limits.QUICK_NUMBER.check(max(abs(quick.modifier), abs(quick.target or 0), abs(quick.at or 0)))
        # After `@`, the game rolls for the target too.
        self.dice += quick.count + (at is not None)
        return self._form.read(quick)

    def _test(self, node: Node) -> Comparison | None:
        if node is None:
            return None
        sign, target = node.children
        if target == "?":
            raise Fault(faults.OPEN_TARGET, place_of(target))
        return Comparison(usual_sign(str(sign)), self.number(target))

    def _pools(self, node: Node, least: int = 0) -> tuple[Pool, ...]:
        pools = sorted(node.find_pred(lambda inner: inner.data.endswith("_pool")), key=place_of)
        return tuple(self._pool(pool.children[0], pool.children[1], least) for pool in pools)

    def _pool(self, count: Node, sides: Node, least: int) -> Pool:
        pool = Pool(self.count(count, least), self.sides(sides))
        self.dice += pool.number
        return pool
