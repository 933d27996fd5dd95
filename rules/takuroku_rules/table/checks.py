"""How every game's checks open and close."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.check import Check
from takuroku_rules.command import GM, Command, Roles
from takuroku_rules.display import Line
from takuroku_rules.event import Event, Events
from takuroku_rules.frozen import put
from takuroku_rules.limits import MAX_OPEN_CHECKS, Seq, require_room
from takuroku_rules.state import Character, State
from takuroku_rules.turn import Turn
from takuroku_rules.versions import Version
from takuroku_rules.viewpoint import Viewpoint


class OpenRequest(Check, frozen=True, kw_only=True):
    """A player opened it to ask for something, so nobody has been called to it."""


class CheckOpened(Event, frozen=True, kw_only=True):
    """A game's opening event. When the GM orders a new roll, a copy of it opens the check anew."""

    thread: int
    puts_in_play: bool = True
    """Only under the first rules. Now it takes a roll or a spend, so a call never locks a sheet that is being made."""

    def under(self, version: Version) -> Self:
        """As rules of that version write it. `decide` asks this of every opening."""
        return replace(self, puts_in_play=version.table < 2)

    def start(self) -> Check:
        """The check at its beginning, with `thread` as its id."""
        raise NotImplementedError

    def anew(self, later: list[Event]) -> Self:
        """For a new roll: this opening, with whatever the `later` events of its thread changed in its terms."""
        return self

    def part_of(self, character: str, later: list[Event]) -> Self | None:
        """The same for one character, where those called together roll for themselves. A void is then theirs alone."""
        return None

    def evolve(self, state: State) -> State:
        check = self.start()
        return put_in_play(state, check.characters() if self.puts_in_play else ()).with_check(check)


class CheckClosed(Event, frozen=True, kw_only=True, tag="table.check_closed"):
    thread: int
    how: Literal["finished", "called_off"] = "finished"

    def evolve(self, state: State) -> State:
        return replace(state, checks=put(state.checks, self.thread, None))

    def line(self, view: Viewpoint) -> Line | None:
        if self.how == "finished":
            return None
        return Line(kind="check", text=Text("判定は打ち切られました。", "The check is called off."))


class CloseCheck(Command, frozen=True, tag="close_check"):
    roles: ClassVar[Roles] = GM

    check: Seq

    def decide(self, turn: Turn) -> Events:
        yield from close_check(turn, turn.check(self.check, Check).id)


def put_in_play(state: State, characters: Iterable[str]) -> State:
    """For a check's roll. From then on, what a character has earned is changed only by the rules or the GM."""
    for character in map(state.characters.get, characters):
        if character and not character.in_play:
            state = state.with_character(replace(character, in_play=True))
    return state


def takes_part(state: State, character: Character) -> bool:
    """Whether it is in play, or has been called to a check that is still open."""
    return character.in_play or any(
        character.id in check.characters() for check in state.checks.values() if not isinstance(check, OpenRequest)
    )


def new_check(turn: Turn) -> int:
    """The id for a check that the next event opens."""
    require_room(turn.state.checks, MAX_OPEN_CHECKS, Text("進行中の判定", "open checks"))
    return turn.seq


def close_check(turn: Turn, check: int) -> Events:
    yield from turn.game.wind_up(turn, turn.state.checks[check])
    if check in turn.state.checks:
        yield CheckClosed(thread=check, how="called_off")
