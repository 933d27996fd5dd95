"""How every game's checks open and close."""

from typing import ClassVar, Literal, Self

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.check import Check
from takuroku_rules.command import GM, Command, Roles
from takuroku_rules.display import Line
from takuroku_rules.event import Event, Events
from takuroku_rules.frozen import put
from takuroku_rules.limits import MAX_OPEN_CHECKS, Seq, require_room
from takuroku_rules.state import State
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class CheckOpened(Event, frozen=True, kw_only=True):
    """A game's opening event. When the GM orders a new roll, a copy of it opens the check anew."""

    thread: int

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
        for character in map(state.characters.get, check.characters()):
            if character and not character.in_play:
                state = state.with_character(replace(character, in_play=True))
        return state.with_check(check)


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


def new_check(turn: Turn) -> int:
    """The id for a check that the next event opens."""
    require_room(turn.state.checks, MAX_OPEN_CHECKS, Text("進行中の判定", "open checks"))
    return turn.seq


def close_check(turn: Turn, check: int) -> Events:
    yield from turn.game.wind_up(turn, turn.state.checks[check])
    if check in turn.state.checks:
        yield CheckClosed(thread=check, how="called_off")
