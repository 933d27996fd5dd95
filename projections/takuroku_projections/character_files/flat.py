"""A sheet as a flat list of labelled values, which is all that other tools and other games can take."""

from collections.abc import Iterator

from takuroku_events.text import Language, Text
from takuroku_projections.character_files.parsed import Value, whole_number
from takuroku_projections.character_files.sheet_targets import PARAM, POINTS, RESOURCE, for_list, for_number
from takuroku_rules.sheets.layout import Column, Layout, Listing, folded
from takuroku_rules.sheets.sheet import Cell, Sheet

_FLAGS: dict[Cell, Text] = {True: Text("はい", "yes"), False: Text("いいえ", "no")}


def values_of(sheet: Sheet, points: int | None, layout: Layout, language: Language) -> Iterator[Value]:
    """Every value on the sheet. A value that the layout does not know is labelled with its key."""
    for label, resource in sheet.resources.items():
        maximum = "" if resource.max is None else str(resource.max)
        yield Value(label, str(resource.value), is_resource=True, maximum=maximum, target=RESOURCE)
    if layout.points and points is not None:
        yield Value(layout.points[language], str(points), is_resource=True, target=POINTS)
    labels = {number.key: number.label[language] for number in layout.numbers}
    for key, number in sheet.numbers.items():
        yield Value(labels.get(key, key), str(number), target=for_number(key))
    listings = {listing.key: listing for listing in layout.lists}
    for key, rows in sheet.lists.items():
        listing = listings.get(key) or Listing(key, Text.of(key), ())
        main = main_column(listing)
        for name, row in rows.items():
            cells = dict(row)
            text = str(cells.pop(main.key, main.default)) if main else ""
            label, group = layout.term(name)[language], listing.label[language]
            yield Value(label, text, group=group, target=for_list(key), cells=cells)
    for label, text in sheet.params.items():
        yield Value(label, text, target=PARAM)


def details_of(row: Value, layout: Layout, language: Language) -> Iterator[tuple[str, str]]:
    """A label such as `Research:Attribute` and its text, for each of a row's cells that is not its default."""
    listing = next((listing for listing in layout.lists if for_list(listing.key) == row.target), None)
    columns = {column.key: column for column in listing.columns} if listing else {}
    usual = listing.complete(layout.stored_name(row.label), {}) if listing else {}
    for key, cell in row.cells.items():
        if cell != usual.get(key):
            column = columns.get(key)
            word = _words(column).get(cell) if column else None
            yield f"{row.label}:{column.label[language] if column else key}", word[language] if word else str(cell)


def main_column(listing: Listing) -> Column | None:
    """The column that a bare value fills: the first that takes a number or text, such as a skill's level."""
    return next((column for column in listing.columns if column.kind in ("number", "text")), None)


def cell_of(column: Column, text: str) -> Cell:
    """Parse `text` for a column. Text that does not parse is returned as it is, for the layout to refuse."""
    if column.kind == "number" and (number := whole_number(text)) is not None:
        return number
    return next((cell for cell, word in _words(column).items() if means(text, word)), text)


def means(label: str, term: Text) -> bool:
    return folded(label) in (folded(term.ja), folded(term.en))


def _words(column: Column) -> dict[Cell, Text]:
    return _FLAGS if column.kind == "flag" else {option.value: option.label for option in column.options}
