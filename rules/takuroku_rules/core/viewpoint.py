"""A table as one seat knows it."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Self, TypeVar, TypeVarTuple

from takuroku_events.log.audience import Reader
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.check import Check
from takuroku_rules.core.state import Character, Seat, State
from takuroku_rules.display.offers import Option, options
from takuroku_rules.values.limits import MAX_PARTY

if TYPE_CHECKING:
    from takuroku_rules.core.game import Game

C = TypeVar("C", bound=Check)
T = TypeVar("T")
Keys = TypeVarTuple("Keys")
_FEW_TERMS = 200
"""Lists of skills are the longest part of a view and seldom change, so lists up to this length are cached."""


class Viewpoint:
    """A game, a state and its reader. The state holds only what `reader` may read, so nothing made from it leaks."""

    def __init__(self, game: "Game", state: State, reader: Reader) -> None:
        self.game = game
        self.state = state
        self.reader = reader
        self.is_gm = reader.role == "gm"
        self.version = game.latest_version
        """The rules to decide by: the current ones, unless an old command is being verified."""

    def part(self, compute: Callable[[Self, *Keys], T], *keys: *Keys) -> T:
        """`compute(self, *keys)`. In a seat's live view, the result is reused until something that it read changes.

        So `compute` is a module's function, `keys` are ids or constants, and the result is immutable and has no
        `Character` in it.
        """
        return compute(self, *keys)

    def derived(self, compute: Callable[["Viewpoint", *Keys], T], *keys: *Keys) -> T:
        """Like `part`, for a value that changes less often than what it reads, such as whether HP is above 0.

        A part that uses it is computed again only when the value changes. It must be the same for every reader, and its
        `keys` name no check.
        """
        return compute(self, *keys)

    @property
    def in_combat(self) -> bool:
        """A form that reads `state.clock` instead is built again whenever anyone has acted."""
        return self.derived(_in_combat)

    def term(self, name: str) -> Text:
        return self.game.layout.term(name)

    def term_options(self, names: Iterable[str]) -> tuple[Option, ...]:
        """An option for each distinct name, labelled in the game's words."""
        names = tuple(names)
        return (_few_term_options if len(names) <= _FEW_TERMS else _term_options)(self.game, names)

    def seat(self, seat: str) -> Seat:
        found = self.state.seats.get(seat)
        if found is None or found.removed:
            raise Refusal("unknown_seat", Text("その参加者は卓にいません。", "That person is not at this table."))
        return found

    def seat_name(self, seat: str | None) -> str:
        return self.state.seats[seat].name if seat is not None and seat in self.state.seats else ""

    def speaker(self, name: str, seat: str | None) -> str:
        """The name that an entry recorded for `seat`, with the seat's number if another has the same name."""
        seated = self.state.seats.get(seat or "")
        return seated.name if seated and name in ("", seated.unnumbered) else name

    def character(self, character: str) -> Character:
        found = self.state.characters.get(character)
        if found is None:
            raise Refusal("unknown_character", Text("そのキャラクターはいません。", "There is no such character."))
        return found

    def owns(self, character: str) -> bool:
        """Whether the seat plays the character: a player's own character or, for the GM, an NPC."""
        found = self.state.characters.get(character)
        if found is None or self.reader.role == "spectator":
            return False
        return found.owner == self.reader.seat or (self.is_gm and found.is_npc)

    def may_act_for(self, character: str) -> bool:
        """The GM may act for anyone, so that an absent player never holds up a check."""
        return self.is_gm or self.owns(character)

    def require_acting_for(self, character: str) -> None:
        if not self.may_act_for(character):
            raise Refusal("not_yours", Text("あなたのキャラクターではありません。", "That is not your character."))

    def controlled(self, character: str) -> Character:
        found = self.character(character)
        self.require_acting_for(character)
        return found

    def own_characters(self) -> list[Character]:
        return [self.state.characters[key] for key in self.part(_owned)]

    def player_characters(self) -> list[Character]:
        return [character for character in self.state.characters.values() if not character.is_npc]

    def players_first(self) -> list[Character]:
        return sorted(self.state.characters.values(), key=lambda character: character.is_npc)

    def party(self) -> list[Character]:
        """The characters that a call is for by default."""
        return self.player_characters()[:MAX_PARTY] or self.players_first()[:1]

    def character_options(self) -> tuple[Option, ...]:
        return self.part(_character_options)

    def hidden_names(self) -> dict[str, str]:
        """The name of each hidden NPC, by its id."""
        return self.derived(_hidden_names)

    def check(self, check: int, kind: type[C]) -> C:
        found = self.state.checks.get(check)
        if not isinstance(found, kind):
            raise Refusal("check_closed", Text("その判定はもう終わっています。", "That check is no longer open."))
        return found


def _in_combat(view: Viewpoint) -> bool:
    return view.state.clock.combat


def _hidden_names(view: Viewpoint) -> dict[str, str]:
    return {key: character.name for key, character in view.state.characters.items() if character.hidden}


def _owned(view: Viewpoint) -> tuple[str, ...]:
    return tuple(filter(view.owns, view.state.characters))


def _character_options(view: Viewpoint) -> tuple[Option, ...]:
    return options((character.id, character.name) for character in view.players_first())


def _term_options(game: "Game", names: tuple[str, ...]) -> tuple[Option, ...]:
    return options((name, game.layout.term(name)) for name in dict.fromkeys(names))


_few_term_options = lru_cache(maxsize=512)(_term_options)
