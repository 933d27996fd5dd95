"""The base class of every game."""

from functools import cached_property
from types import ModuleType
from typing import ClassVar, Generic, TypeVar

from takuroku_rules.core.check import Check
from takuroku_rules.core.game import Game
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.core.vocabulary import Vocabulary
from takuroku_rules.display.offers import Card
from takuroku_rules.table.modules import MODULES

C = TypeVar("C", bound=Check)


class GameOf(Game, Generic[C]):
    """`C` is the game's kind of check, or the union of its kinds."""

    modules: ClassVar[tuple[ModuleType, ...]] = ()
    """Where its commands, events and checks are defined."""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary((*MODULES, *self.modules))

    def card(self, view: Viewpoint, check: C) -> Card:
        return check.card(view)
