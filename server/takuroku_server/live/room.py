"""The sockets at one table on this node. Each frame is built once for all who may read the same."""

from collections.abc import Collection, Sequence

from msgspec import Raw, Struct, json

from takuroku_events.log.audience import ONLOOKER, Reader, Stored
from takuroku_events.refusal import Refusal
from takuroku_projections.views.lines import line_of
from takuroku_projections.views.merge_patch import Differ
from takuroku_projections.views.table_view import TableView, Views, table_view
from takuroku_projections.wire.frames import Frame, encode_frame
from takuroku_rules.core.game import Game
from takuroku_rules.core.knowledge import Knowledge
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Line
from takuroku_server.live.catch_up import in_frames
from takuroku_server.live.log import AppliedEntry
from takuroku_server.live.outbox import FrameBatcher, Outbox
from takuroku_server.live.resuming import resume_at

_CROWD = 50
_SHARED_PATCH_BYTES = 16_000
_Alike = dict[tuple[bytes, tuple[bool, ...]], tuple[Reader, list[Outbox]]]
"""By the patch, and by which of the limited entries are open: one of the readers, and all their sockets."""


class _ViewGroup(Struct, gc=False):
    """Sockets that have the same view: those of one seat, or of all the spectators."""

    view: TableView
    seats: dict[Reader, list[Outbox]]


class Room:
    def __init__(self, batcher: FrameBatcher, game: Game, knowledge: Knowledge) -> None:
        self._batcher, self._game, self._knowledge = batcher, game, knowledge
        self._public_views, self._gm_views = Views(game), Views(game)
        self._groups: dict[Reader, _ViewGroup] = {}
        self._readers: dict[str, Reader] = {}
        self._everyone: set[Outbox] = set()

    def __bool__(self) -> bool:
        return bool(self._readers)

    def has(self, seat: str) -> bool:
        return seat in self._readers

    def readers(self) -> list[Reader]:
        return list(self._readers.values())

    def outboxes(self, seat: str) -> list[Outbox]:
        reader = self._readers.get(seat)
        return self._groups[_viewer(reader)].seats[reader] if reader else []

    def enter(self, reader: Reader, outbox: Outbox) -> TableView:
        """Return the view that later frames will patch."""
        viewer = _viewer(reader)
        if viewer not in self._groups:
            self._groups[viewer] = _ViewGroup(self._view(viewer), {})
        group = self._groups[viewer]
        group.seats.setdefault(reader, []).append(outbox)
        self._readers[reader.seat] = reader
        self._everyone.add(outbox)
        return group.view

    def earlier_view(self, reader: Reader, knowledge: Knowledge) -> TableView | None:
        """The view that the reader had when the table was at `knowledge`. None if it had no such seat then."""
        state = knowledge.of(reader)
        if reader.seat not in state.seats or state.seats[reader.seat].reader != reader:
            return None
        return table_view(Viewpoint(self._game, state, _viewer(reader)))

    def has_secrets(self, reader: Reader) -> bool:
        """Whether the reader's view tells of hidden NPCs. A patch that others can cause must then not be compressed.

        It repeats those secrets beside names that players choose, so a player who watched the GM's network could guess
        a secret letter by letter from many sizes. Anything else is sent only once, or when its own user acts.
        """
        return self._knowledge.of(reader) is not self._knowledge.public

    def leave(self, seat: str, outbox: Outbox) -> None:
        if outbox in (outboxes := self.outboxes(seat)):
            outboxes.remove(outbox)
            self._everyone.remove(outbox)
            if not outboxes:
                self._forget(seat)

    def dismiss(self, seat: str, batch: Sequence[AppliedEntry]) -> list[Outbox]:
        """Send a seat its last entries, remove it from the room, and return its sockets."""
        if not self.has(seat):
            return []
        reader, outboxes = self._readers[seat], self.outboxes(seat)
        self._forget(seat)
        self._everyone.difference_update(outboxes)
        self._put(outboxes, in_frames([applied.stored.for_reader(reader) for applied in batch], self._lines(batch)))
        return outboxes

    def broadcast(self, frame: Frame, *, but: str | None = None) -> None:
        told = self._everyone if but is None else self._everyone.difference(self.outboxes(but))
        self._batcher.hold(told, encode_frame(frame))

    def close(self, reason: Refusal) -> None:
        for outbox in self._everyone:
            outbox.close(reason)

    def publish(self, batch: Sequence[AppliedEntry]) -> None:
        before, self._knowledge = self._knowledge, batch[-1].state.knowledge
        if not self._groups:
            return
        lines = self._lines(batch)
        limited = [applied.stored for applied in batch if applied.stored.entry.audience != "all"]
        if before is self._knowledge and not limited:
            self._put(self._everyone, in_frames([applied.stored.entry for applied in batch], lines))
        else:
            encoded = [Raw(json.encode(line)) if line else None for line in lines]
            self._publish_by_group(before, batch, encoded, limited)
        if len(self._everyone) > _CROWD:
            self._batcher.flush()  # Now, so that the time counts against this table's CPU share.

    def _publish_by_group(
        self, before: Knowledge, batch: Sequence[AppliedEntry], lines: list[Raw | None], limited: list[Stored]
    ) -> None:
        """Sockets that may read the same entries, and whose views changed alike, share their frames."""
        shared: _Alike = {}
        differ = Differ()
        for viewer, group in self._groups.items():
            patch = b""
            if before.of(viewer) is not self._knowledge.of(viewer):
                old, group.view = group.view, self._view(viewer)
                patch = json.encode(changes) if (changes := differ.between(old, group.view)) else b""
            is_secret = bool(patch) and self.has_secrets(viewer)
            # A patch can be megabytes, and each player has their own, so a large one is not kept for sharing.
            alike = {} if is_secret or len(patch) > _SHARED_PATCH_BYTES else shared
            for reader, outboxes in group.seats.items():
                opened = tuple([stored.for_reader(reader).body is not None for stored in limited]) if limited else ()
                alike.setdefault((patch, opened), (reader, []))[1].extend(outboxes)
            if alike is not shared:
                self._send(alike, batch, lines, may_compress=not is_secret or _is_all_by(viewer.seat, batch))
        self._send(shared, batch, lines, may_compress=True)

    def _send(
        self, alike: _Alike, batch: Sequence[AppliedEntry], lines: list[Raw | None], *, may_compress: bool
    ) -> None:
        resume = resume_at(self._game, batch[-1].state.standing)
        for (patch, _), (reader, outboxes) in alike.items():
            entries = [applied.stored.for_reader(reader) for applied in batch]
            frames = in_frames(entries, lines, Raw(patch), resume) if patch else in_frames(entries, lines)
            self._put(outboxes, frames, may_compress=may_compress)

    def _put(self, outboxes: Collection[Outbox], frames: Sequence[bytes], *, may_compress: bool = True) -> None:
        for frame in frames:
            self._batcher.hold(outboxes, frame, may_compress=may_compress)

    def _forget(self, seat: str) -> None:
        reader = self._readers.pop(seat)
        group = self._groups[_viewer(reader)]
        del group.seats[reader]
        if not group.seats:
            del self._groups[_viewer(reader)]

    def _view(self, viewer: Reader) -> TableView:
        views = self._gm_views if viewer.role == "gm" else self._public_views
        return views.of(self._knowledge.of(viewer), _seated(viewer))

    def _lines(self, batch: Sequence[AppliedEntry]) -> list[Line | None]:
        onlooker = Viewpoint(self._game, batch[-1].state.knowledge.public, ONLOOKER)
        return [line_of(onlooker, applied.stored.entry, applied.event) if applied.event else None for applied in batch]


def _is_all_by(seat: str, batch: Sequence[AppliedEntry]) -> bool:
    return all(applied.event and applied.event.by == seat for applied in batch)


def _viewer(reader: Reader) -> Reader:
    return ONLOOKER if reader.role == "spectator" else reader


def _seated(viewer: Reader) -> Reader:
    """The reader of an imported table may know what its GM knew, but has no seat to act from."""
    return viewer if viewer.seat else ONLOOKER
