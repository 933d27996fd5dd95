"""What a game provides. The table's own rules come with every game."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from types import ModuleType
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from takuroku_events.text import Text
from takuroku_rules.check import Check
from takuroku_rules.command import Command
from takuroku_rules.display import Fact
from takuroku_rules.event import Events
from takuroku_rules.layout import Layout
from takuroku_rules.notation import QuickForm
from takuroku_rules.offers import Action, Card
from takuroku_rules.outcome import OUTCOME_WORDS, Outcome
from takuroku_rules.scene import Cue, Stage
from takuroku_rules.sheet import Sheet
from takuroku_rules.state import Character
from takuroku_rules.turn import Turn
from takuroku_rules.versions import TABLE_VERSION, Version
from takuroku_rules.viewpoint import Viewpoint
from takuroku_rules.vocabulary import Vocabulary

C = TypeVar("C", bound=Check)


class ReadyMade(Struct, frozen=True):
    key: str
    name: Text
    blurb: Text
    sheet: Sheet
    color: str
    palette: Text = Text.of("")


class HouseRule(Struct, frozen=True):
    key: str
    label: Text


class GameOf(Generic[C]):
    """`C` is the game's kind of check, or the union of its kinds."""

    name: ClassVar[str]
    title: ClassVar[Text]
    blurb: ClassVar[Text]
    gm_title: ClassVar[Text] = Text.of("GM")
    version: ClassVar[int] = 1
    """Raise it when one of the game's own commands would be decided differently."""
    modules: ClassVar[tuple[ModuleType, ...]] = ()
    """Where its commands, events and checks are defined."""
    layout: ClassVar[Layout] = Layout()
    ready_made: ClassVar[tuple[ReadyMade, ...]] = ()
    outcome_words: ClassVar[Mapping[Outcome, Text]] = OUTCOME_WORDS
    """What its own text calls each outcome."""
    house_rules: ClassVar[tuple[HouseRule, ...]] = ()
    quick: ClassVar[QuickForm | None] = None
    quick_help: ClassVar[tuple[tuple[str, Text], ...]] = ()
    """Examples of the quick form, and what each means."""
    help: ClassVar[tuple[Fact, ...]] = ()
    """The rules in brief, a heading and a few sentences each."""

    @cached_property
    def latest_version(self) -> Version:
        return Version(TABLE_VERSION, self.version)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        # The table's rules take a `Game`, so they cannot be imported before it exists.
        from takuroku_rules.table import MODULES

        return Vocabulary((*MODULES, *self.modules))

    def starting_points(self, sheet: Sheet, *, npc: bool) -> int:
        return 0

    def check_sheet(self, sheet: Sheet) -> None:
        """Refuse a sheet that fits the layout but breaks a rule."""

    def typed(self, view: Viewpoint, text: str) -> Command | None:
        """The command that a line of open speech in the main tab stands for, if the game has such a habit."""
        return None

    def actions(self, view: Viewpoint) -> Iterator[Action]:
        """What the seat may start now, such as calling a check."""
        return iter(())

    def character_actions(self, view: Viewpoint, character: Character) -> Iterator[Action]:
        """Asked only for a character that the seat may act for."""
        return iter(())

    def character_facts(self, view: Viewpoint, character: Character) -> Iterator[Fact]:
        """Numbers that follow from the sheet."""
        return iter(())

    def card(self, view: Viewpoint, check: C) -> Card:
        """An open check as the seat sees it. The GM's button to close it is added to every card."""
        raise NotImplementedError

    def follow(self, turn: Turn, check: C) -> Events:
        """What follows by itself from the table as it now is: new terms after a sheet's edit, or a result.

        Asked of every open check after any command that changed a check, a character or an effect. Players decide
        without knowing hidden NPCs, so leave alone the part of a character that `turn.state` doesn't have.
        """
        return iter(())

    def follow_character(self, turn: Turn, character: Character) -> Events:
        """The same, for each character that a command changed."""
        return iter(())

    def follow_correction(self, turn: Turn, character: str | None, before: C, after: C) -> Events:
        """What else the GM's correction of that character's roll changes. A closed check gets no `follow` after it."""
        return iter(())

    def wind_up(self, turn: Turn, check: C) -> Events:
        """Settle what can be settled, as the GM or the session's end is about to close the check."""
        return iter(())

    def round_ended(self, turn: Turn, check: C) -> Events:
        return iter(())

    def scene(self, stage: Stage) -> Iterator[Cue]:
        """The demo: at least six rolls that show off the game."""
        raise NotImplementedError


Game = GameOf[Any]
