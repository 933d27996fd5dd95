"""A void: takes back its subject, and everything that depended on it."""

from msgspec.structs import replace

from takuroku_events.log.audience import GM_ONLY
from takuroku_rules.core.check import Caption, ThreadPart
from takuroku_rules.core.event import Events
from takuroku_rules.core.roll import Roll
from takuroku_rules.table.checks import CheckClosed, new_check
from takuroku_rules.table.rulings.events import Voided
from takuroku_rules.table.rulings.history import History, PastEvent
from takuroku_rules.table.rulings.slots import slot_of
from takuroku_rules.table.rulings.takeback import take_back


def void(history: History, subject: PastEvent, reason: str, *, roll_again: bool) -> Events:
    part = history.part_with(subject)
    ruling = replace(_voided(history, part), about=subject.seq, reason=reason, roll_again=roll_again)
    yield from _void(history, replace(ruling, caption=None) if part.character else ruling, part, subject.seq)
    if roll_again:
        yield from open_anew(history, part)


def void_with(history: History, part: ThreadPart, because: int) -> Events:
    """Voids a part that is no longer valid after the correction of the entry `because`."""
    return _void(history, replace(_voided(history, part), because=because), part, because)


def outdated(history: History, part: ThreadPart) -> tuple[int, ...]:
    """The lines that state this part's result, other than its rolls."""
    standing = history.part(ThreadPart(part.thread))
    return tuple(past.seq for past in standing if past.public and past.event.states_result(part.character))


def _void(history: History, ruling: Voided, first: ThreadPart, because: int) -> Events:
    gone: list[PastEvent] = []
    parts = [first]
    for part in parts:
        entries = history.part(part)
        if not entries:
            continue
        parts += history.resting_on(part)
        yield ruling if part is first else replace(_voided(history, part), because=because)
        if (hidden := _done(entries, public=False)) and any(past.public for past in entries):
            # The public ruling cannot name a hidden NPC's changes, so a second event tells the GM of them.
            private = replace(_voided(history, part), to=GM_ONLY, because=because, caption=None, outdates=())
            yield replace(private, about=hidden[0], voids=hidden)
        history.mark_void(part)
        gone += entries
        if part.character is None and part.thread in history.context.state.checks:
            yield CheckClosed(thread=part.thread)
    yield from take_back(history, gone)


def _voided(history: History, part: ThreadPart) -> Voided:
    entries = history.part(part)
    is_public = any(past.public for past in entries)
    voids = _done(entries, public=is_public)
    return Voided(
        to=None if is_public else GM_ONLY,
        thread=part.thread,
        about=voids[0] if voids else entries[0].seq,
        reason="",
        voids=voids,
        character=part.character,
        caption=_caption(history, part),
        outdates=outdated(history, part),
    )


def _done(entries: list[PastEvent], *, public: bool) -> tuple[int, ...]:
    """The `seq` of each public roll or change, or of each one that only the GM can read."""
    done = (past for past in entries if isinstance(past.event, Roll) or slot_of(past.event))
    return tuple(past.seq for past in done if past.public == public)


def _caption(history: History, part: ThreadPart) -> Caption | None:
    check = history.check(part.thread)
    return check.caption(history.context, part.character) if check else None


def open_anew(history: History, part: ThreadPart) -> Events:
    if opening := history.opening(part.thread):
        events = [past.event for past in history.thread(part.thread)]
        anew = (part.character and opening.part_of(part.character, events)) or opening.anew(events)
        for character in anew.start().characters():
            history.context.character(character)
        yield replace(anew.unstamped(), thread=new_check(history.context))
