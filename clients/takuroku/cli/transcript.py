"""Lines and sheets for a terminal. Users' text goes in as plain text, so it cannot style or move anything."""

import re

from rich.text import Text as Styled

from takuroku_events.text import Language, Text
from takuroku_projections.marks import marks_of
from takuroku_projections.table_view import CharacterView
from takuroku_rules.display import Line
from takuroku_rules.layout import Layout, Listing
from takuroku_rules.offers import Card
from takuroku_rules.sheet import Row
from takuroku_rules.table.settings import USUAL_TABS

_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_GUTTER = 6
# Only the table writes in the gutter, so that speech cannot pass for a roll even where there are no colours.
_SIGNS = {"talk": " ", "narration": " ", "roll": "#", "dispute": "!"}
_STYLES = {"narration": "italic", "roll": "bold", "check": "cyan", "points": "magenta", "dispute": "yellow"}
_OUTCOME_STYLES = {"critical": "bold green", "success": "bold green", "failure": "bold red", "fumble": "bold red"}


def harmless(text: str) -> str:
    """On one line, and without escape sequences or direction overrides."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n")).replace("\n", " ").replace("\t", " ")


def line_text(line: Line, language: Language) -> Styled:
    text = Styled().append(f"{line.seq:>{_GUTTER}} {_SIGNS.get(line.kind, '*')} ", "dim")
    if line.tab != "main":
        text.append(f"[{harmless(USUAL_TABS.get(line.tab, Text.of(line.tab))[language])}] ", "dim")
    if line.private:
        text.append(f"({harmless(Text('秘：', 'only ')[language] + line.private[language])}) ", "dim")
    if line.speaker and line.kind != "dispute":
        text.append(harmless(line.speaker), f"bold {line.color or ''}").append(": ")
    parts = [(line.said, _STYLES["narration"] if line.kind == "narration" else "")]
    if line.text:
        account = (line.text[language], _OUTCOME_STYLES.get(line.outcome or "") or _STYLES.get(line.kind, "dim"))
        parts.insert(line.kind != "dispute", account)
    text.append(Styled("  ").join(Styled().append(_indented(words), style) for words, style in parts if words))
    for mark in marks_of(line):
        text.append(f"  [{mark[language]}]", "yellow")
    return text


def character_text(layout: Layout, shown: CharacterView, language: Language) -> Styled:
    character, sheet = shown.character, shown.character.sheet
    counters = [f"{layout.points[language]} {character.points}"] if layout.points else []
    for label, resource in sheet.resources.items():
        cap = "" if resource.max is None else f"/{resource.max}"
        counters.append(f"{layout.term(label)[language]} {resource.value}{cap}")
    groups: dict[Text, list[str]] = {}
    for number in layout.numbers:
        value = sheet.numbers.get(number.key, number.default)
        groups.setdefault(number.group, []).append(f"{number.label[language]} {value}")
    for listing in layout.lists:
        rows = sheet.rows(listing.key).items()
        groups[listing.label] = [layout.term(name)[language] + _cells(listing, row, language) for name, row in rows]
    groups[Text("パラメータ", "Values")] = [f"{label} {value}" for label, value in sheet.params.items()]
    groups[Text("効果", "Effects")] = [effect.label[language] for effect in shown.effects]
    groups |= {fact.label: [fact.value[language]] for fact in shown.facts}
    rows_of_text = [
        ", ".join(counters),
        *(f"{label[language]}: {', '.join(items)}" for label, items in groups.items() if items),
    ]
    name = character.name + (" (NPC)" if character.is_npc else "")
    return _block(name, f"bold {character.color or ''}", rows_of_text)


def card_text(card: Card, language: Language) -> Styled:
    rows = [f"{fact.label[language]}: {fact.value[language]}" for fact in card.facts]
    for side in card.sides:
        total = "" if side.total is None else f" = {side.total}"
        rows.append(f"{side.name}: {', '.join(fact.value[language] for fact in side.facts)}{total}")
    return _block(card.title[language], "bold cyan", [*rows, card.waiting[language]])


def _block(title: str, style: str, rows: list[str]) -> Styled:
    return Styled().append(harmless(title), style).append("".join(f"\n  {harmless(row)}" for row in rows if row))


def _cells(listing: Listing, row: Row, language: Language) -> str:
    numbers = [(column, row[column.key]) for column in listing.columns if column.kind == "number" and column.key in row]
    if not numbers:
        return ""
    rest = ", ".join(f"{column.label[language]} {cell}" for column, cell in numbers[1:] if cell != column.default)
    return f" {numbers[0][1]}" + (f" ({rest})" if rest else "")


def _indented(words: str) -> str:
    return ("\n" + " " * (_GUTTER + 5)).join(map(harmless, words.replace("\r\n", "\n").split("\n")))
