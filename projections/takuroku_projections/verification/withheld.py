"""Public entries that are sealed because their words were taken back. Only a copy for publishing has them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable

from takuroku_events.log.findings import Finding, finding
from takuroku_projections.reading.taken_back import may_take_back
from takuroku_rules.core.event import Event, Recorded
from takuroku_rules.table.chat.messages import MessageAmended, MessageRetracted


class Withheld:
    """Filters the `Chain`'s findings: a sealed public entry is no fault if a later entry amends or retracts it.

    That later entry is in the signed chain, so whoever edits the file cannot use this to strip anything else.
    """

    def __init__(self, report: Callable[[Finding], object]) -> None:
        self.count = 0
        self._report = report
        self._sealed: list[int] = []
        self._named: set[int] = set()
        self._presumed: set[int] = set()

    def note(self, batch: Iterable[Recorded]) -> None:
        for recorded in batch:
            entry, event = recorded.entry, recorded.event
            if entry.body is None and entry.audience == "all":
                self._sealed.append(entry.seq)
            elif event and event.to is None and event.thread and may_take_back(event):
                self._note_taken_back(event, event.thread)

    def report(self, found: Finding) -> None:
        if found.code != "stripped" or not (found.seq in self._named or found.seq in self._presumed):
            self._report(found)
            return
        self.count += 1
        if found.seq not in self._named:
            self._report(finding(found.seq, "presumed_taken_back"))

    def _note_taken_back(self, event: Event, message: int) -> None:
        replaces = event.replaces if isinstance(event, MessageAmended | MessageRetracted) else ()
        self._named.update(replaces or (message,))
        if not replaces and (event.rules or 1) == 1:
            # Version 1 names only the message. Its earlier amendments and reveals lie somewhere in between.
            self._presumed.update(self._sealed[bisect_right(self._sealed, message) :])
