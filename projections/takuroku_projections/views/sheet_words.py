"""A sheet as a few lines of text, for the terminal and for explanations."""

from collections.abc import Iterable, Iterator

from takuroku_events.text import Text, listed
from takuroku_rules.core.state import Character
from takuroku_rules.display.lines import Fact
from takuroku_rules.sheets.layout import Layout, Listing
from takuroku_rules.sheets.sheet import Row


def sheet_facts(layout: Layout, character: Character, effects: Iterable[Text]) -> Iterator[Fact]:
    sheet = character.sheet
    if layout.points:
        yield Fact.of(layout.points, character.points)
    groups: dict[Text, list[Text]] = {}
    for label, resource in sheet.resources.items():
        value = resource.value if resource.max is None else f"{resource.value}/{resource.max}"
        groups.setdefault(Text("リソース", "Resources"), []).append(layout.term(label) + Text.of(f" {value}"))
    for number in layout.numbers:
        value = sheet.numbers.get(number.key, number.default)
        groups.setdefault(number.group, []).append(number.label + Text.of(f" {value}"))
    for listing in layout.lists:
        rows = sheet.rows(listing.key).items()
        groups[listing.label] = [layout.term(name) + _numbers(listing, row) for name, row in rows]
    groups[Text("パラメータ", "Values")] = [Text.of(f"{label} {value}") for label, value in sheet.params.items()]
    groups[Text("効果", "Effects")] = list(effects)
    yield from (Fact(label, listed(items)) for label, items in groups.items() if items)


def _numbers(listing: Listing, row: Row) -> Text:
    """The row's first number, such as a level, and then any other number that is not its default."""
    cells = [(column, row.get(column.key, column.default)) for column in listing.columns if column.kind == "number"]
    first = Text.of(f" {cells[0][1]}" if cells else "")
    others = [column.label + Text.of(f" {cell}") for column, cell in cells[1:] if cell != column.default]
    return first + Text("（{others}）", " ({others})").fill(others=listed(others)) if others else first
