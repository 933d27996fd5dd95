"""Every number on a sheet, with who changed it, when and why; and the ledger of the game's points."""

from collections import OrderedDict, deque
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_projections.reading.paging import PageSize
from takuroku_projections.reading.seat_log import SeatLog, events_of, viewpoint_at
from takuroku_rules.core.event import CharacterEvent, Event
from takuroku_rules.core.state import Character
from takuroku_rules.display.phrases import titled
from takuroku_rules.sheets.layout import Layout
from takuroku_rules.table.characters.points import PointsChanged
from takuroku_rules.table.characters.roster import CharacterCreated, CharacterShown
from takuroku_rules.table.rulings.events import Voided

MAX_STEPS = 500
Value = int | float | str | None

_POINTS = "points"
_CREATED = Text("作成", "created")
_SHOWN = Text("シートの公開", "sheet shown")


class HistoryStep(Struct, frozen=True):
    seq: int
    at: str
    by: str | None
    who: str
    before: Value
    after: Value
    reason: Text | None
    thread: int | None
    void: bool = False
    """Whether a ruling voided this change. The ruling's own effect is a later step."""


class NumberHistory(Struct, frozen=True):
    key: str
    label: Text
    value: Value
    steps: tuple[HistoryStep, ...]
    earlier: int
    """How many steps before these are left out."""


class PointsLedger(Struct, frozen=True):
    label: Text
    opening: int
    gained: int
    spent: int
    balance: int
    adds_up: bool
    """Whether the opening, plus all that was gained, less all that was spent, is the balance on the sheet."""
    steps: tuple[HistoryStep, ...]
    earlier: int


class SheetHistory(Struct, frozen=True):
    character: str
    name: str
    numbers: tuple[NumberHistory, ...]
    ledger: PointsLedger | None
    next: int | None
    """The `until` that gives the steps that were left out. None if there are none."""


class _TrackedNumber:
    def __init__(self, label: Text) -> None:
        self.label = label
        self.value: Value = None
        self.steps: deque[HistoryStep] = deque()
        self.count = 0

    def history(self, key: str) -> NumberHistory:
        return NumberHistory(key, self.label, self.value, tuple(self.steps), self.count - len(self.steps))


class _RecentSteps:
    """The latest steps of every number: as many as fit in a page."""

    def __init__(self) -> None:
        self.by_key: dict[str, _TrackedNumber] = {}
        self.last_left_out: int | None = None
        self._size = PageSize()
        self._sizes: OrderedDict[tuple[int, str], int] = OrderedDict()
        """The size of each kept step, by its `seq` and its number's key, oldest first."""

    def add(self, key: str, step: HistoryStep) -> None:
        number = self.by_key[key]
        number.steps.append(step)
        number.value, number.count = step.after, number.count + 1
        self._sizes[step.seq, key] = self._size.add(step)
        if len(number.steps) > MAX_STEPS:
            self._leave_out_oldest(key)

    def trim(self, newest: int) -> None:
        """Drop the oldest steps until the page fits. The entry `newest` keeps its own, so paging makes progress."""
        while self._size.is_full and (oldest := next(iter(self._sizes)))[0] < newest:
            self._leave_out_oldest(oldest[1])

    def _leave_out_oldest(self, key: str) -> None:
        number = self.by_key[key]
        seq = number.steps.popleft().seq
        self._size.remove(self._sizes.pop((seq, key)))
        self.last_left_out = max(seq, self.last_left_out or 0)
        if not number.steps and number.value is None:
            del self.by_key[key]


def history_of(log: SeatLog, character_id: str, until: int | None = None) -> SheetHistory:
    """The history up to the entry `until`, or else the head.

    A removed character still has a history. For a player, a hidden NPC's history begins when the NPC is shown.
    """
    view, layout = viewpoint_at(log, log.head if until is None else min(until, log.head)), log.game.layout
    character: Character | None = None
    kept = _RecentSteps()
    tracked = kept.by_key
    opening = gained = spent = 0
    rulings = (event for _, event in events_of(log, naming='"table.voided"') if isinstance(event, Voided))
    void = {seq for ruling in rulings for seq in ruling.voids}
    for entry, event in events_of(log, until=until, naming=f'"{character_id}"'):
        before, character = character, _after(character, character_id, event)
        if character is None or character is before:
            continue
        if before is None:
            opening = character.points
        elif isinstance(event, PointsChanged):
            change = event.after - event.before
            # A point that a ruling gives back was never spent, and one that it takes back was never gained.
            if (change > 0) == event.is_disputable:
                gained += change
            else:
                spent -= change
        values = {key: (label, value) for key, label, value in _numbers(layout, character)}
        gone = {key: (number.label, None) for key, number in tracked.items() if key not in values}
        for key, (label, value) in (values | gone).items():
            number = tracked.get(key) or tracked.setdefault(key, _TrackedNumber(label))
            if value != number.value:
                who = view.seat_name(event.by)
                step = HistoryStep(entry.seq, entry.at, event.by, who, number.value, value, _why(event), event.thread)
                kept.add(key, replace(step, void=entry.seq in void))
        kept.trim(entry.seq)
    if character is None:
        raise Refusal("unknown_character", Text("そのキャラクターはいません。", "There is no such character."))
    points, ledger = tracked.pop(_POINTS).history(_POINTS), None
    if layout.points:
        balance = view.state.characters.get(character_id, character).points
        adds_up = opening + gained - spent == balance
        ledger = PointsLedger(layout.points, opening, gained, spent, balance, adds_up, points.steps, points.earlier)
    numbers = tuple(number.history(key) for key, number in tracked.items())
    return SheetHistory(character_id, character.name, numbers, ledger, kept.last_left_out)


def _after(character: Character | None, character_id: str, event: Event) -> Character | None:
    if isinstance(event, CharacterCreated | CharacterShown) and event.character.id == character_id:
        return event.character
    if character and isinstance(event, CharacterEvent) and event.character == character_id:
        return event.change(character)
    return character


def _why(event: Event) -> Text | None:
    if isinstance(event, CharacterCreated | CharacterShown):
        return _CREATED if isinstance(event, CharacterCreated) else _SHOWN
    reason: Text | str | None = getattr(event, "reason", None)
    return Text.of(reason) if reason and isinstance(reason, str) else reason or None


def _numbers(layout: Layout, character: Character) -> Iterator[tuple[str, Text, Value]]:
    sheet = character.sheet
    yield _POINTS, layout.points or Text.of(""), character.points
    for label, resource in sheet.resources.items():
        yield f"resources.{label}", layout.term(label), resource.value
        if resource.max is not None:
            yield f"resources.{label}.max", layout.term(label) + Text("（最大）", " (max)"), resource.max
    for number in layout.numbers:
        yield f"numbers.{number.key}", number.label, sheet.numbers.get(number.key, number.default)
    for listing in layout.lists:
        columns = [column for column in listing.columns if column.kind == "number"]
        for name, row in sheet.rows(listing.key).items():
            for column in columns:
                label_of = titled(layout.term(name), column.label)
                yield f"lists.{listing.key}.{name}.{column.key}", label_of, row.get(column.key, column.default)
    for label, value in sheet.params.items():
        yield f"params.{label}", Text.of(label), value
    yield "initiative", Text("イニシアティブ", "Initiative"), character.initiative
