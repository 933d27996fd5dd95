"""Builders for the usual lines that the table writes in the log."""

from takuroku_events.text import Text
from takuroku_rules.core.event import CharacterEvent
from takuroku_rules.display.lines import Line

BLANK = Text("空欄", "blank")


def notice(ja: str, en: str, **values: object) -> Line:
    return Line(kind="table", text=Text(ja, en).fill(**values))


def sheet_line(character: str, text: Text, **values: object) -> Line:
    return Line(kind="sheet", character=character, text=text.fill(**values))


def change_line(
    event: CharacterEvent, label: Text | str, before: object, after: object, reason: Text | str = ""
) -> Line:
    """`before` is None for something that is added, and `after` for something that is removed."""
    if after is None:
        text = Text("{name}のシートから「{label}」を削除しました", "{label} is removed from {name}'s sheet")
    elif before is None and after == "":
        text = Text("{name}のシートに「{label}」を追加しました", "{label} is added to {name}'s sheet")
    elif before is None:
        text = Text(
            "{name}のシートに「{label}」（{after}）を追加しました", "{label} ({after}) is added to {name}'s sheet"
        )
    elif before == after:
        text = Text("[ {name} ] {label} : {after} のまま", "[ {name} ] {label} : stays at {after}")
    else:
        text = Text.of("[ {name} ] {label} : {before} → {after}")
    if reason:
        text += Text("（{reason}）", " ({reason})")
    if before is None or after is None:
        text += Text("。", ".")
    return sheet_line(event.character, text, name=event.name, label=label, before=before, after=after, reason=reason)
