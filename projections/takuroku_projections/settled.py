"""The log as it stands once its second thoughts are applied.

Amended text and revealed rolls stand in their original place, and retracted messages are gone. What else later
happened to a line is in its `changes`, under its own `seq`.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from takuroku_events.entry import Entry
from takuroku_projections.seat_log import SeatLog, events_of, thread_of, viewpoint_at
from takuroku_projections.session_log import line_of
from takuroku_projections.taken_back import may_take_back, taken_back_in
from takuroku_rules.display import Change, Line
from takuroku_rules.event import Recorded
from takuroku_rules.table.fairness import SecretRollMade
from takuroku_rules.table.second_thoughts import MessageAmended, MessageRetracted, Revealed
from takuroku_rules.viewpoint import Viewpoint

_CHANGED, _TAKEN_BACK = 1, 2


def settle(view: Viewpoint, thread: Iterable[Recorded]) -> dict[int, Line]:
    """The lines of one thread, by `seq`."""
    lines: dict[int, Line] = {}
    for recorded in thread:
        event = recorded.event
        if isinstance(event, SecretRollMade) and event.roll in lines:
            lines[event.roll] = replace(lines[event.roll], missed=event.unlock.missed if event.unlock else ())
            continue
        line = line_of(view, recorded.entry, event) if event else None
        if line is None:
            continue
        if isinstance(event, MessageRetracted):
            lines.pop(event.thread, None)
        elif isinstance(event, MessageAmended):
            # The first wording may be sealed, and the amendment then stands in for it.
            lines.setdefault(event.thread, replace(line, seq=event.thread, thread=None, changes=()))
            _mark(lines, Change(event.thread, "amended"), said=event.text)
        elif isinstance(event, Revealed):
            _mark(lines, Change(recorded.thread, "revealed"), private=None, tab=line.tab, note=line.note)
        else:
            lines[line.seq] = line
            for change in line.changes:
                _mark(lines, change)
    return lines


def _mark(lines: dict[int, Line], change: Change, **fields: object) -> None:
    if line := lines.get(change.seq):
        # A ruling ends the challenge.
        kept = (old for old in line.changes if old not in (change, Change(change.seq, "challenged")))
        lines[change.seq] = replace(line, changes=(*kept, change), **fields)


class SettledLog:
    """The entries after `after`, up to `until`, with what had happened to them by `as_of`.

    A first pass notes which entries were changed, in a byte each. Only those are then read with their threads.
    """

    def __init__(self, log: SeatLog, after: int, until: int, as_of: int | None = None) -> None:
        self._log, self._after, self._until = log, after, until
        self._as_of = log.head if as_of is None else as_of
        self.view = viewpoint_at(log, until)
        self._flags = bytearray(until - after + 1)
        for entry, event in events_of(log, after, self._as_of, naming='"thread"'):
            if isinstance(event, SecretRollMade):
                self._flag(_CHANGED, event.roll, entry.seq)
            elif event.thread and event.thread <= until and (line := event.line(self.view)):
                if may_take_back(event):
                    self._flag(_TAKEN_BACK, *taken_back_in(self._thread(entry.seq)))
                self._flag(_CHANGED, *(change.seq for change in line.changes))

    def lines(self) -> Iterator[Line]:
        read = self._log.game.vocabulary.event
        for entry in self._log.entries(self._after, self._until):
            line = None
            if self._flags[entry.seq - self._after]:
                line = settle(self.view, self._thread(entry.seq)).get(entry.seq)
            elif entry.body is not None:
                event = read(entry.body)
                if not isinstance(event, MessageAmended | MessageRetracted | Revealed):
                    line = line_of(self.view, entry, event)
            if line:
                yield line

    def entries(self) -> Iterator[Entry]:
        """With what was revealed opened, and what was taken back sealed. Their hashes still chain."""
        for entry in self._log.entries(self._after, self._until):
            flags = self._flags[entry.seq - self._after]
            if flags & _TAKEN_BACK:
                yield entry.sealed()
            elif flags and entry.body is None:
                yield next((r.entry for r in self._thread(entry.seq) if r.entry.seq == entry.seq), entry)
            else:
                yield entry

    def _thread(self, seq: int) -> list[Recorded]:
        return thread_of(self._log, seq, self._as_of)

    def _flag(self, flag: int, *seqs: int) -> None:
        for seq in seqs:
            if self._after < seq <= self._until:
                self._flags[seq - self._after] |= flag
