"""A demo's scripted scene. Its dice are real, so a script reads the state before it yields each command."""

from typing import Literal, TypeVar

from msgspec import Struct

from takuroku_events.text import Language, Text
from takuroku_rules.core.check import Check
from takuroku_rules.core.command import Command
from takuroku_rules.core.state import Character, State

Actor = Literal["gm", "aki", "ben"]
CAST: dict[Actor, Text] = {"gm": Text("ミオ", "Mio"), "aki": Text("アキ", "Aki"), "ben": Text("ベン", "Ben")}

C = TypeVar("C", bound=Check)


class Cue(Struct, frozen=True):
    """A command in a demo, and who sends it."""

    actor: Actor
    command: Command


class Stage:
    """The table as a demo's script sees it. After sending each cue, the runner sets `state` to the GM's state."""

    def __init__(self, language: Language, seats: dict[Actor, str], state: State) -> None:
        self.language = language
        self.seats = seats
        self.state = state

    def words(self, ja: str, en: str) -> str:
        return Text(ja, en)[self.language]

    def character(self, actor: Actor) -> Character:
        """A player's character, or the GM's newest NPC."""
        owner = None if actor == "gm" else self.seats[actor]
        return [character for character in self.state.characters.values() if character.owner == owner][-1]

    def open_checks(self, kind: type[C]) -> list[C]:
        """Oldest first."""
        return [check for check in self.state.checks.values() if isinstance(check, kind)]
