"""An archive file as a `SeatLog`."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import IO, Self

from takuroku_events.log.checkpoint import Checkpoint
from takuroku_events.log.entry import Entry
from takuroku_events.log.pictures import Size
from takuroku_events.log.standing import Standing
from takuroku_projections.reading.entry_index import EntryIndex
from takuroku_projections.reading.pictures import picture_uses
from takuroku_projections.verification.verifier import verify_into
from takuroku_rules.core.game import Game
from takuroku_rules.core.knowledge import Knowledge
from takuroku_rules.core.state import State
from takuroku_rules.games import game_named


class ArchiveLog:
    """Verifies the file as it reads it, once. If the `report` has a fault, the log ends just before that entry."""

    def __init__(self, file: IO[bytes], scale: Callable[[bytes, Size], bytes] = lambda full, _: full) -> None:
        """An archive has only the full size of each picture. `scale` makes a smaller one from that."""
        self._scale = scale
        self._index = EntryIndex()
        try:
            self.report = verify_into(self._index, file)
        except BaseException:
            self._index.close()
            raise
        self.table, self.key = self.report.table, self.report.key
        self.withholds = self.report.counts.withheld > 0
        first_bad = self.report.first_bad
        self.head = self.report.head if first_bad is None else max(0, min(self.report.head, first_bad - 1))
        self._secrets = True
        self._moments: dict[int, tuple[State, Standing]] = {}
        self._pictures: set[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._index.close()

    @property
    def game(self) -> Game:
        return game_named(self.report.game)

    def for_spectator(self) -> Self:
        """The same log with every limited entry sealed. The copy is usable only while this log is open."""
        public = copy(self)
        public._secrets, public._moments, public._pictures = False, {}, None
        return public

    def entries(self, after: int = 0, until: int | None = None) -> Iterator[Entry]:
        return map(self._as_read, self._index.entries(after, self.head if until is None else min(until, self.head)))

    def latest(self, after: int, until: int, tab: str | None = None) -> Iterator[Entry]:
        return (entry for seq in range(until, after, -1) for entry in self.entries(seq - 1, seq))

    def thread(self, seq: int) -> list[Entry]:
        return [self._as_read(entry) for entry in self._index.thread(seq) if entry.seq <= self.head]

    def threads_past(self, seq: int, after: int, until: int) -> set[int]:
        return {root for root in range(after + 1, until + 1) if self.thread(root)[-1].seq > seq}

    def moment(self, seq: int) -> tuple[State, Standing]:
        if seq not in self._moments:
            knowledge, standing, read = Knowledge(), Standing(), self.game.vocabulary.event
            for entry in self.entries(0, seq):
                event = None if entry.body is None else read(entry.body)
                knowledge = knowledge if event is None else knowledge.after(event)
                standing = standing.after(entry, event)
            self._moments[seq] = knowledge.fullest, standing
        return self._moments[seq]

    def checkpoint(self, seq: int) -> Checkpoint | None:
        return self.report.checkpoint if self.report.ok and seq == self.head else None

    def has_picture(self, picture: str) -> bool:
        if self._pictures is None:
            self._pictures = {use.picture for use in picture_uses(self)}
        return picture in self._pictures and self._index.has_picture(picture)

    def picture(self, picture: str, size: Size) -> bytes | None:
        full = self._index.picture(picture) if self.has_picture(picture) else None
        return self._scale(full, size) if full and size != "full" else full

    def _as_read(self, entry: Entry) -> Entry:
        return entry if self._secrets or entry.audience == "all" else entry.sealed()
