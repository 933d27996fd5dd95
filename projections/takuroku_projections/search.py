"""Finding lines by their words, character, kind and outcome."""

import unicodedata
from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from takuroku_events.entry import Entry
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_projections.seat_log import SeatLog, events_of, thread_of, viewpoint_at
from takuroku_projections.session_log import line_of
from takuroku_projections.settled import settle
from takuroku_rules.display import Kind, Line
from takuroku_rules.event import Event
from takuroku_rules.limits import Id, Seq
from takuroku_rules.outcome import Outcome
from takuroku_rules.table.fairness import SecretRollMade
from takuroku_rules.table.second_thoughts import MessageAmended, Revealed
from takuroku_rules.viewpoint import Viewpoint

MAX_LINES = 100
MAX_SCANNED = 20_000


class Query(Struct, frozen=True):
    q: Annotated[str, Meta(max_length=200)] = ""
    """Words that must all appear, in any width or case."""
    character: Id | None = None
    kind: Kind | None = None
    outcome: Outcome | None = None
    after: Seq = 0
    until: Seq | None = None

    def matches(self, line: Line) -> bool:
        if any(wanted not in (None, found) for wanted, found in self._pairs(line)):
            return False
        if not self.q:
            return True
        words = _folded("\n".join((line.speaker, line.said, *((line.text.ja, line.text.en) if line.text else ()))))
        return all(word in words for word in _folded(self.q).split())

    def _pairs(self, line: Line) -> tuple[tuple[str | None, str | None], ...]:
        return (self.character, line.character), (self.kind, line.kind), (self.outcome, line.outcome)


class Results(Struct, frozen=True):
    lines: list[Line]
    next: int | None
    """Ask again with this as `after`, until it is None. Each answer is bounded, so even an empty one may have it."""


def read_query(fields: Mapping[str, str]) -> Query:
    """From a query string, where an empty value is no filter."""
    try:
        return msgspec.convert({name: value for name, value in fields.items() if value}, Query, strict=False)
    except msgspec.ValidationError as problem:
        text = Text("その条件では検索できません（{cause:.120}）。", "That search cannot be used ({cause:.120}).")
        raise Refusal("malformed", text.fill(cause=str(problem))) from None


def search(log: SeatLog, query: Query) -> Results:
    """The lines are settled: a message is found by its latest text, and a retracted one is not found."""
    until = log.head if query.until is None else min(query.until, log.head)
    stop = min(until, query.after + MAX_SCANNED)
    view, lines = viewpoint_at(log, log.head), []
    for entry, event in events_of(log, query.after, stop):
        if line := _found(log, view, query, entry, event):
            lines.append(line)
            if len(lines) == MAX_LINES:
                stop = entry.seq
                break
    return Results(lines, stop if stop < until else None)


def _found(log: SeatLog, view: Viewpoint, query: Query, entry: Entry, event: Event) -> Line | None:
    """Each settled line is found once, at the last readable entry up to `until` that gave it its words."""
    rewords = isinstance(event, MessageAmended | Revealed)
    is_notice = isinstance(event, SecretRollMade)
    if not (rewords or is_notice or ((line := line_of(view, entry, event)) and query.matches(line))):
        return None
    thread = thread_of(log, entry.seq)
    lines = settle(view, thread)
    seq = event.thread if rewords else entry.seq
    if is_notice and seq not in lines and next(log.entries(entry.seq - 2, entry.seq - 1)).body is None:
        # The seat could not read the roll, which has been revealed since.
        seq = event.thread
    later = (r for r in thread if r.thread == seq and entry.seq < r.entry.seq <= (query.until or log.head))
    if any(isinstance(recorded.event, MessageAmended | Revealed) for recorded in later):
        return None
    settled = lines.get(seq or 0)
    return settled if settled and query.matches(settled) else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
