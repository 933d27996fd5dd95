"""Finds the text that its author took back, by retracting or amending a message. Exports leave it out."""

from collections.abc import Sequence

from takuroku_rules.core.event import Event, Recorded
from takuroku_rules.table.chat.message_edits import copies_in
from takuroku_rules.table.chat.messages import MessageAmended, MessageRetracted
from takuroku_rules.table.chat.reveals import Revealed


def may_take_back(event: Event) -> bool:
    """Whether the event retracts or amends a message, or reveals an amendment."""
    if isinstance(event, Revealed):
        return event.thread != event.reveal.seq
    return isinstance(event, MessageAmended | MessageRetracted)


def taken_back_in(thread: Sequence[Recorded]) -> list[int]:
    """The entries of a message's thread that hold a wording other than the current one."""
    amendments = [recorded.entry.seq for recorded in thread if isinstance(recorded.event, MessageAmended)]
    if any(isinstance(recorded.event, MessageRetracted) for recorded in thread):
        return [copy.entry.seq for copy in copies_in(thread)]
    return [copy.entry.seq for copy in copies_in(thread) if amendments and _wording(copy) != amendments[-1]]


def _wording(copy: Recorded) -> int:
    """The entry in which these words were first written."""
    return copy.event.reveal.seq if isinstance(copy.event, Revealed) else copy.entry.seq
