"""What a seat may do now, and the open checks that it sees, in a form that any client can draw."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

from msgspec import NODEFAULT, Struct, structs
from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display.lines import DiceRow, Fact, Shown
from takuroku_rules.values.outcome import Outcome


class Option(Shown, frozen=True):
    value: str | int | bool
    label: Text
    fills: dict[str, Any] = {}
    """For a preset: what choosing it puts in the form's other fields."""
    shows: Text | None = None
    """For a hidden NPC: what choosing it will show to the players. A client never chooses it for its user."""


class Field(Shown, frozen=True):
    """One thing to ask for. `name` is the command's field that takes the answer."""

    name: str
    label: Text
    kind: Literal["text", "long_text", "number", "flag", "choice", "choices", "rows"] = "text"
    options: tuple[Option, ...] = ()
    """The choices, or for `text` and `number`, suggestions."""
    columns: tuple["Field", ...] = ()
    """For `rows`, whose answer is a list of objects: the fields of each."""
    low: int | None = None
    high: int | None = None
    """Bounds on a `number`, or on how many `choices` or `rows` there are."""
    default: Any = None
    implied: Any = None
    """The answer that the log leaves out of the command, as it is the command's own default."""
    hint: Text | None = None
    optional: bool = False
    """If the answer is empty, the field is left out of the command."""
    rare: bool = False
    """Collapsed until the user asks for more."""


class Action(Shown, frozen=True):
    """A button. With no `fields` it sends `command` as it is; otherwise the answers are written over it first."""

    label: Text
    command: Any
    fields: tuple[Field, ...] = ()
    cost: Text | None = None
    primary: bool = False
    rare: bool = False
    """Collapsed until the user asks for more."""
    confirm: bool = False
    """The action is hard to undo, so the client asks for confirmation."""
    forecasts: bool = False
    """Whether asking the server to forecast the command gives odds or advice."""
    discreet: bool = False
    """Only the GM reads what the action does to a hidden NPC."""
    shows: Text | None = None
    """A warning: what the action will show the players of a hidden NPC, or else what it will end."""
    previews: bool = False
    """Show the lines of the command's preview before it is sent, and send that preview's `seen` with it."""


class Side(Shown, frozen=True, kw_only=True):
    """One character's part in a check."""

    name: str
    character: str | None = None
    facts: tuple[Fact, ...] = ()
    dice: tuple[DiceRow, ...] = ()
    total: int | None = None
    outcome: Outcome | None = None
    grade: Text | None = None
    """The game's own word for the result, in place of the outcome's."""


class Card(Shown, frozen=True, kw_only=True):
    """An open check or dispute."""

    title: Text
    about: int | None = None
    """The entry that a dispute is about."""
    facts: tuple[Fact, ...] = ()
    sides: tuple[Side, ...] = ()
    waiting: Text
    my_turn: bool = False
    resting: bool = False
    """The check has its result, and stays open only in case someone uses an option on it. Draw it collapsed."""
    actions: tuple[Action, ...] = ()


def offer(
    label: Text,
    command: Struct,
    *fields: Field,
    cost: Text | None = None,
    primary: bool = False,
    rare: bool = False,
    confirm: bool = False,
    discreet: bool = False,
) -> Action:
    """An action whose form starts from the values in `command`."""
    if fields:
        implied = _defaults(type(command)).get
        fields = tuple([replace(f, default=getattr(command, f.name), implied=implied(f.name)) for f in fields])
    return Action(label, command, fields, cost, primary, rare, confirm, hasattr(command, "forecast"), discreet)


@cache
def _defaults(command: type[Struct]) -> dict[str, Any]:
    return {field.name: field.default for field in structs.fields(command) if field.default is not NODEFAULT}


def options(labels: Iterable[tuple[str | int, Text | str]]) -> tuple[Option, ...]:
    return tuple([Option(value, label if isinstance(label, Text) else Text(label, label)) for value, label in labels])
