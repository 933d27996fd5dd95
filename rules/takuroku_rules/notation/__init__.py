"""Dice notation: BCDice's commands, some from other tools, and each game's quick form. See docs/notation.md."""

from takuroku_rules.notation.notation import Notation
from takuroku_rules.notation.parsing import is_meant_secret, parse
from takuroku_rules.notation.quick import Quick, QuickForm
from takuroku_rules.notation.rolled import ARROW, Rollable, Rolled, no_target

__all__ = ["ARROW", "Notation", "Quick", "QuickForm", "Rollable", "Rolled", "is_meant_secret", "no_target", "parse"]
