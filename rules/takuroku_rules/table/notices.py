"""Builders for the usual lines that the table writes in the log."""

from takuroku_events.text import Text
from takuroku_rules.core.event import CharacterEvent
from takuroku_rules.display.lines import Line

NOTHING = "—"


def notice(ja: str, en: str, **values: object) -> Line:
    return Line(kind="table", text=Text(ja, en).fill(**values))


def sheet_line(character: str, text: Text, **values: object) -> Line:
    return Line(kind="sheet", character=character, text=text.fill(**values))


def change_line(
    event: CharacterEvent, label: Text | str, before: object, after: object, reason: Text | str = ""
) -> Line:
    text = Text.of("[ {name} ] {label} : {before} → {after}")
    if reason:
        text += Text("（{reason}）", " ({reason})")
    return sheet_line(event.character, text, name=event.name, label=label, before=before, after=after, reason=reason)
