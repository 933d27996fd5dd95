"""Keeps the GM from naming a hidden NPC by accident. Every game's actions pass through here."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from takuroku_events.text import Text, listed
from takuroku_rules.offers import Action, Field, Option
from takuroku_rules.viewpoint import Viewpoint

_SHOWN = Text(
    "{name}は非公開です。送ると、名前とここで使う値が全員に見えます。シートのほかの部分は非公開のままです。",
    "{name} is hidden. Sending this shows everyone the name, and the values that it uses. The rest stays hidden.",
)
_NOT_SHOWN = Text(
    "{name}は非公開です。{name}への変更はプレイヤーには見えません。",
    "{name} is hidden. Players will not see what this does to {name}.",
)


def guarded(view: Viewpoint, actions: Iterable[Action], named: Collection[str] = ()) -> tuple[Action, ...]:
    """The actions, with no hidden NPC as a default, and a note of what naming one would show.

    Those already `named`, by the check or the sheet that the actions belong to, may stay as defaults.
    """
    offered = tuple(actions)
    if not view.is_gm or not offered:
        return offered
    hidden = {key: character.name for key, character in view.state.characters.items() if character.hidden}
    if not hidden:
        return offered
    unnamed = hidden.keys() - named
    return tuple(_guarded(action, hidden, unnamed) for action in offered)


def _guarded(action: Action, hidden: dict[str, str], unnamed: Collection[str]) -> Action:
    note, values = _NOT_SHOWN if action.discreet else _SHOWN, asdict(action.command)
    picked = {field.name: _without(values[field.name], field, unnamed) for field in action.fields}
    fixed = (value if isinstance(value, tuple) else (value,) for name, value in values.items() if name not in picked)
    noted = hidden if action.fields else unnamed
    about = [hidden[key] for keys in fixed for key in keys if isinstance(key, str) and key in noted]

    def option(one: Option) -> Option:
        return replace(one, shows=note.fill(name=hidden[str(one.value)])) if one.value in hidden else one

    def marked(field: Field) -> Field:
        if field.kind not in ("choice", "choices", "rows"):
            return field
        default = _without(field.default, field, unnamed)
        options, columns = tuple(map(option, field.options)), tuple(map(marked, field.columns))
        return replace(field, default=None if default == "" else default, options=options, columns=columns)

    return replace(
        action,
        command=replace(action.command, **picked),
        fields=tuple(map(marked, action.fields)),
        # A button has no form to carry the note, so it asks first.
        confirm=action.confirm or bool(about and not action.fields and not action.discreet),
        shows=note.fill(name=listed(dict.fromkeys(about))) if about else None,
    )


def _without(answer: Any, field: Field, characters: Collection[str]) -> Any:
    """`answer` with those characters taken out. A single choice of one is left empty."""
    if field.kind == "choice":
        return "" if answer in characters else answer
    if field.kind == "choices" and answer:
        return tuple(value for value in answer if value not in characters)
    if field.kind == "rows" and answer:
        return tuple(_row_without(row, field.columns, characters) for row in answer)
    return answer


def _row_without(row: Struct, columns: tuple[Field, ...], characters: Collection[str]) -> Struct:
    return replace(row, **{c.name: _without(getattr(row, c.name), c, characters) for c in columns})
