"""Keeps each part of a view until something that it read changes, and shares it among the seats that it suits."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar, TypeVarTuple

from takuroku_events.log.audience import ONLOOKER, Reader
from takuroku_projections.views import reads
from takuroku_projections.views.reads import CURRENT, Part, RecordingViewpoint, Source
from takuroku_rules.core.game import Game
from takuroku_rules.core.state import State
from takuroku_rules.core.viewpoint import Viewpoint

T = TypeVar("T")
Keys = TypeVarTuple("Keys")
_Derivation = tuple[Callable[..., Any], tuple[Any, ...]]
"""A function, and its arguments after the viewpoint."""


class PartCache:
    """For one line of states: the public one, or the GM's."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.parts: dict[Hashable, Part] = {}
        self._dependents: defaultdict[Source, set[Part]] = defaultdict(set)
        self._stale: dict[Hashable, Part] = {}
        """Dropped by the last change. Most are computed again from the same sources, so they stay in `_dependents`."""
        self.derived: dict[_Derivation, Part] = {}
        self.state = self.recording = State()

    def viewpoint(self, state: State, reader: Reader) -> "CachingViewpoint":
        """The result is good until this is called with another state."""
        if state is not self.state:
            self._move_to(state)
        return CachingViewpoint(self, reader)

    def keep(self, key: Hashable, fresh: Part) -> Part:
        self.parts[key] = part = self._stale.pop(key, None) or Part(set(), set(), key=key)
        part.value, part.seats = fresh.value, fresh.seats
        if part.sources != fresh.sources:
            self._depend(part, fresh.sources)
        return part

    def derive(self, derivation: _Derivation) -> Part:
        view = RecordingViewpoint(Viewpoint(self.game, self.state, ONLOOKER), self.recording)
        self.derived[derivation] = part = view.record(*derivation)
        return part

    def _move_to(self, state: State) -> None:
        changed = reads.changes(self.state, state)
        self.state, self.recording = state, reads.recording_state(state, self.state, self.recording)
        if changed:
            self._drop_stale_parts(changed)

    def _drop_stale_parts(self, changed: set[Source]) -> None:
        while self._stale:
            self._depend(self._stale.popitem()[1], set())
        stale = list(changed)
        for derivation, old in list(self.derived.items()):
            if changed.isdisjoint(old.sources):
                continue
            _, keys = derivation
            if not changed.isdisjoint(keys):  # Its character may be gone.
                del self.derived[derivation]
                stale.append(derivation)
            elif self.derive(derivation).value != old.value:
                stale.append(derivation)
        while stale:
            for part in self._dependents.get(stale.pop(), ()):
                if self.parts.pop(part.key, None):
                    self._stale[part.key] = part
                    stale.append(part)

    def _depend(self, part: Part, sources: set[Source]) -> None:
        dependents = self._dependents
        for source in sources - part.sources:
            dependents[source].add(part)
        for source in part.sources - sources:
            dependents[source].remove(part)
            if not dependents[source]:
                del dependents[source]
        part.sources = sources


class CachingViewpoint(RecordingViewpoint):
    def __init__(self, cache: PartCache, reader: Reader) -> None:
        super().__init__(Viewpoint(cache.game, cache.state, reader), cache.recording)
        self._cache, self._role, self._seat = cache, reader.role, reader.seat

    def onlooker(self) -> "CachingViewpoint":
        return CachingViewpoint(self._cache, ONLOOKER)

    def part(self, compute: Callable[[Self, *Keys], T], *keys: *Keys) -> T:
        """Seats of one role share the result, unless it asked for the reader's seat or about one of its characters."""
        parts, shared = self._cache.parts, (compute, keys, self._role)
        part = parts.get(shared)
        if part is None or self._seat in part.seats:
            part = parts.get((shared, self._seat))
            if part is None:
                fresh = self.record(compute, keys)
                part = self._cache.keep((shared, self._seat) if self._seat in fresh.seats else shared, fresh)
        if enclosing := CURRENT.get(None):
            enclosing.sources.add(part)
            enclosing.seats |= part.seats
        value: T = part.value
        return value

    def derived(self, compute: Callable[[Viewpoint, *Keys], T], *keys: *Keys) -> T:
        derivation = compute, keys
        CURRENT.get().sources.add(derivation)
        value: T = (self._cache.derived.get(derivation) or self._cache.derive(derivation)).value
        return value
