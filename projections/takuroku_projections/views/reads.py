"""Copies of a state and of its reader that record what is read from them, and what a change of state touches.

A game's forms and cards may read anything, so nobody has to declare what they depend on. What msgspec reads when it
encodes or compares a struct is not recorded, so a view must hold the state's own structs and never these copies.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextvars import ContextVar
from itertools import compress
from operator import attrgetter, is_not
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from takuroku_events.log.audience import Reader
from takuroku_rules.core.check import Check
from takuroku_rules.core.state import Character, Effect, State
from takuroku_rules.core.viewpoint import Viewpoint

T = TypeVar("T")
C = TypeVar("C", bound=Check)
Source = Hashable
"""A field of the state or of a character, a check or a kind of check, a character's checks or effects, a part, or a
derived value. A character's id stands for whether it exists, and for its fields in `_WHO`."""
_ROSTER = "who all the characters are, and in what order"
_RULED_EFFECTS = "the effects that the rules read"
_WHO = ("id", "name", "owner", "hidden")
_who = attrgetter(*_WHO)


class Part(Struct, eq=False):
    """A part of a view, and what it depends on."""

    sources: set[Source]
    seats: set[str | None]
    """Those who might get another value: the owners of the characters that it asked about, or the reader."""
    value: Any = None
    key: Hashable = None


CURRENT: ContextVar[Part] = ContextVar("part")
"""The part that is being computed. Reading a copy without one is a mistake, and raises."""


def changes(old: State, new: State) -> set[Source]:
    changed: set[Source] = set(_changed_fields(old, new))
    if "characters" in changed:
        if list(old.characters) != list(new.characters):
            changed |= {_ROSTER, *(old.characters.keys() ^ new.characters.keys())}
        for after in _new_values(old.characters, new.characters):
            if before := old.characters.get(after.id):
                changed |= {(after.id, field) for field in ("whole", *_changed_in_character(before, after))}
                if _who(before) != _who(after):
                    changed |= {_ROSTER, after.id}
    if "checks" in changed:
        for check in _differing(old.checks, new.checks):
            changed.add(("check", check.id))
            changed.update(type(check).__mro__, [(character, "checks") for character in check.concerns()])
    if "effects" in changed:
        for effect in _differing(old.effects, new.effects):
            changed |= {(effect.character, "effects"), *([_RULED_EFFECTS] if effect.kind else [])}
    return changed


def _changed_fields(old: Any, new: Any) -> list[str]:
    return list(compress(new.__struct_fields__, map(is_not, astuple(old), astuple(new))))


def _new_values(old: dict[Any, T], new: dict[Any, T]) -> Iterator[T]:
    return compress(new.values(), map(is_not, map(old.get, new), new.values()))


def _differing(old: dict[Any, T], new: dict[Any, T]) -> tuple[T, ...]:
    """The values that came or went. If some changed places, as when a character is brought back, all of them."""
    if list(filter(new.__contains__, old)) != list(filter(old.__contains__, new)):
        return *old.values(), *new.values()
    return *_new_values(old, new), *_new_values(new, old)


def _changed_in_character(old: Character, new: Character) -> set[str]:
    """Resources count apart from the rest of the sheet: many forms read every sheet, but few look at resources."""
    fields, in_sheet = set(_changed_fields(old, new)), _changed_fields(old.sheet, new.sheet)
    return (fields - {"sheet"} | {"resources"}) if in_sheet == ["resources"] else fields | set(in_sheet)


def recording_state(state: State, earlier: State, earlier_copy: State) -> State:
    """The characters that are as in `earlier` keep their copies."""
    characters = earlier_copy.characters
    if state.characters is not earlier.characters:
        # `dict.get`, since nothing is being computed that could record the read.
        copies = {
            key: dict.get(characters, key) if each is earlier.characters.get(key) else _recording_character(each)
            for key, each in state.characters.items()
        }
        characters = _Characters(copies, _ROSTER)
    fields: dict[str, Any] = asdict(state)
    fields.update(characters=characters, checks=_Checks(state.checks, "checks"))
    copy = _State(**fields)
    vars(copy)["plain"] = state
    return copy


def _recording_character(character: Character) -> Character:
    sheet = replace(character.sheet, resources=_Dict(character.sheet.resources, (character.id, "resources")))
    return replace(_Character(**asdict(character)), sheet=sheet)


class RecordingViewpoint(Viewpoint):
    def __init__(self, plain: Viewpoint, recording: State) -> None:
        super().__init__(plain.game, recording, _Reader(plain.reader.seat, plain.reader.role))
        self._plain = plain

    def record(self, compute: Callable[..., Any], keys: tuple[Any, ...]) -> Part:
        """A key counts as read, so that what is about a character goes when the character does."""
        outer = CURRENT.set(part := Part(set(keys), set()))
        try:
            part.value = compute(self, *keys)
        finally:
            CURRENT.reset(outer)
        return part

    def whole_character(self, character: str) -> Character:
        """The state's own, for a view to hold."""
        CURRENT.get().sources.update([character, (character, "whole")])
        return self._plain.character(character)

    def owns(self, character: str) -> bool:
        if found := self.state.characters.get(character):
            CURRENT.get().seats.add(found.owner)
        return self._plain.owns(character)


class _Reader(Reader, frozen=True):
    pass


def _read_seat(reader: Reader) -> str:
    seat: str = vars(Reader)["seat"].__get__(reader)
    CURRENT.get().seats.add(seat)
    return seat


class _Character(Character, frozen=True):
    pass


class _State(State, frozen=True, dict=True):
    def effects_on(self, character: str, kind: str | None = None) -> list[Effect]:
        return State.effects_on(self._reading((character, "effects")), character, kind)

    def effects_to_depend_on(self, character: str) -> list[Effect]:
        return State.effects_to_depend_on(self._reading((character, "effects"), _RULED_EFFECTS), character)

    def checks_with(self, character: str) -> list[Check]:
        return State.checks_with(self._reading((character, "checks")), character)

    def checks_of(self, kind: type[C]) -> list[C]:
        return State.checks_of(self._reading(kind), kind)

    def _reading(self, *sources: Source) -> State:
        """Record only these, and return a state that records no more. A changed copy has only itself."""
        CURRENT.get().sources.update(sources)
        plain: State = vars(self).get("plain", self)
        return plain


def _record_fields(kind: type, fields: Iterable[str]) -> None:
    def recording(field: str) -> property:
        plain = getattr(kind, field).__get__

        def read(struct: Any) -> object:
            CURRENT.get().sources.add(field if kind is _State else (struct.id, field))
            return plain(struct)

        return property(read)

    for field in fields:
        setattr(kind, field, recording(field))


_Reader.seat = property(_read_seat)  # type: ignore[assignment]
_record_fields(_Character, set(Character.__struct_fields__) - set(_WHO))
_record_fields(_State, set(State.__struct_fields__) - {"characters", "checks"})


def _recorded(method: Any) -> Any:
    def read(self: "_Dict", *arguments: object) -> Any:
        CURRENT.get().sources.add(self.source)
        return method(self, *arguments)

    return read


class _Dict(dict[Any, Any]):
    """Records any read as one of `source`. Python's own copies and merges go through `keys`."""

    __slots__ = ("source",)

    def __init__(self, items: dict[Any, Any], source: Source) -> None:
        super().__init__(items)
        self.source = source

    __getitem__, get, __contains__ = map(_recorded, (dict.__getitem__, dict.get, dict.__contains__))
    __iter__, __reversed__, __len__ = map(_recorded, (dict.__iter__, dict.__reversed__, dict.__len__))
    keys, values, items, copy = map(_recorded, (dict.keys, dict.values, dict.items, dict.copy))
    __eq__, __ne__ = map(_recorded, (dict.__eq__, dict.__ne__))


class _Characters(_Dict):
    """Looking for one character is a read of who that character is, and not of who the others are."""

    __slots__ = ()

    def __getitem__(self, key: str) -> Any:
        CURRENT.get().sources.add(key)
        return dict.__getitem__(self, key)

    def get(self, key: str, default: Any = None) -> Any:
        CURRENT.get().sources.add(key)
        return dict.get(self, key, default)

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None


class _Checks(_Dict):
    """Taking one check by its key is a read of that check alone."""

    __slots__ = ()

    def __getitem__(self, key: int) -> Any:
        CURRENT.get().sources.add(("check", key))
        return dict.__getitem__(self, key)
