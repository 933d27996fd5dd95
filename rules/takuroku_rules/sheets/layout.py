"""What a game's sheet holds. The page draws sheets from this, and edits and imports are checked against it."""

import unicodedata
from collections.abc import Collection
from functools import cached_property
from typing import Literal

import msgspec
from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.display.offers import Option
from takuroku_rules.sheets.sheet import Cell, Resource, Row, Sheet
from takuroku_rules.values.limits import MAX_SHEET_BYTES, over_limit
from takuroku_rules.values.versions import TABLE_VERSION

_TWICE = Text("「{name}」が重複しています。", "{name} is listed twice.")


def folded(label: str) -> str:
    """A label as it is compared: width, case, spacing and the brackets of Japanese rulebooks don't matter."""
    return "".join(unicodedata.normalize("NFKC", label).casefold().split()).strip("〈〉《》【】<>:")


class Number(Struct, frozen=True, omit_defaults=True):
    key: str
    label: Text
    group: Text
    default: int
    low: int
    high: int
    gm_only: bool = False
    """Only the GM changes the number, because a player could use it to gain points."""
    earned: bool = False
    """A player sets the number, publicly, while making the character. Once that is in play, only the GM changes it."""

    def check(self, value: int) -> None:
        _require_between(self.label, value, self.low, self.high)


class Column(Struct, frozen=True, omit_defaults=True):
    key: str
    label: Text
    kind: Literal["number", "flag", "text", "choice"]
    default: Cell
    low: int = 0
    high: int = 0
    options: tuple[Option, ...] = ()

    def check(self, cell: Cell) -> None:
        allowed = self.kind != "choice" or any(cell == option.value for option in self.options)
        if type(cell) is not type(self.default) or not allowed:
            raise _bad_sheet(
                Text("「{label}」にその値は使えません。", "That is no value for {label}."), label=self.label
            )
        if self.kind == "number":
            _require_between(self.label, int(cell), self.low, self.high)


class Listing(Struct, frozen=True, omit_defaults=True):
    key: str
    label: Text
    columns: tuple[Column, ...]
    known: dict[str, Row] = {}
    """Rows that the game knows by name, with the cells that it fills in for them."""
    earned: bool = False
    """Once the character is in play, only the game's commands and the GM change this list."""

    def complete(self, name: str, cells: Row) -> Row:
        """`cells`, checked, and with the defaults for those left out."""
        _require_known(cells.keys() - {column.key for column in self.columns})
        row = {column.key: column.default for column in self.columns} | self.known.get(name, {}) | cells
        for column in self.columns:
            column.check(row[column.key])
        return row


class Layout(Struct, frozen=True, omit_defaults=True, dict=True):
    numbers: tuple[Number, ...] = ()
    lists: tuple[Listing, ...] = ()
    resources: dict[str, Resource] = {}
    """The resources that every character has, unless its sheet gives one of the same label."""
    points: Text | None = None
    """What the game calls its points."""
    points_aliases: tuple[str, ...] = ()
    glossary: tuple[Text, ...] = ()
    """Names that each viewer reads in their own language. The sheet stores the English one."""

    @cached_property
    def _terms(self) -> dict[str, Text]:
        terms = {folded(word): term for term in self.glossary for word in (term.ja, term.en)}
        # Also keyed by the stored spelling, so that most look-ups need no folding.
        return {term.en: terms[folded(term.en)] for term in self.glossary} | terms

    @property
    def points_names(self) -> tuple[str, ...]:
        return (self.points.ja, self.points.en, *self.points_aliases) if self.points else ()

    @cached_property
    def _points_keys(self) -> frozenset[str]:
        return frozenset(map(folded, self.points_names))

    @cached_property
    def _name_keys(self) -> dict[str, str]:
        terms = (*(number.label for number in self.numbers), *self.glossary)
        return {folded(word): folded(term.en) for term in terms for word in (term.ja, term.en)}

    def name_key(self, name: str) -> str:
        """A key that is equal for every spelling of one name, in either language."""
        key = folded(name) or name
        return self._name_keys.get(key, key)

    def find_name(self, typed: str, names: Collection[str]) -> str | None:
        """Which of `names` was meant. One that was typed exactly comes first."""
        if typed in names:
            return typed
        key = self.name_key(typed)
        return next((name for name in names if self.name_key(name) == key), None)

    def term(self, name: str) -> Text:
        return self._terms.get(name) or self._terms.get(folded(name)) or Text.of(name)

    def stored_name(self, name: str) -> str:
        return self.term(name.strip()).en

    def names_points(self, label: str) -> bool:
        return folded(label) in self._points_keys

    def number(self, key: str) -> Number:
        _require_known({key} - {number.key for number in self.numbers})
        return next(number for number in self.numbers if number.key == key)

    def listing(self, key: str) -> Listing:
        _require_known({key} - {listing.key for listing in self.lists})
        return next(listing for listing in self.lists if listing.key == key)

    def check_resource(self, label: str) -> None:
        if self.names_points(label):
            problem = Text(
                "{label}はルールの処理かGMによってのみ増減します。", "{label} change only by the rules or by the GM."
            )
            raise Refusal("game_points", problem.fill(label=self.points))

    def complete(self, sheet: Sheet, rules: int = TABLE_VERSION) -> Sheet:
        """`sheet`, checked, and with the defaults for whatever it leaves out."""
        for key, value in sheet.numbers.items():
            self.number(key).check(value)
        for label in sheet.resources:
            self.check_resource(label)
        lists = {key: self._complete_rows(self.listing(key), rows) for key, rows in sheet.lists.items()}
        numbers = {number.key: number.default for number in self.numbers} | sheet.numbers
        resources = sheet.resources if rules == 1 else self._one_of_each(sheet.resources)
        whole = Sheet(numbers, lists, self.resources | resources, sheet.params)
        require_small(whole)
        return whole

    def _one_of_each(self, resources: dict[str, Resource]) -> dict[str, Resource]:
        """Respells the game's own resources as the game does, and refuses one name in two spellings."""
        labels: dict[str, str] = {}
        for label in resources:
            if labels.setdefault(self.name_key(label), label) != label:
                raise _bad_sheet(_TWICE, name=self.term(label))
        return {self.find_name(label, self.resources) or label: held for label, held in resources.items()}

    def _complete_rows(self, listing: Listing, rows: dict[str, Row]) -> dict[str, Row]:
        whole: dict[str, Row] = {}
        for typed, cells in rows.items():
            name = self.stored_name(typed)
            if name in whole:
                raise _bad_sheet(_TWICE, name=self.term(name))
            whole[name] = listing.complete(name, cells)
        return whole


NO_LAYOUT = Layout()


def require_small(sheet: Sheet) -> None:
    if len(msgspec.json.encode(sheet)) > MAX_SHEET_BYTES:
        raise over_limit(Text("シートのバイト数", "bytes in a sheet"), MAX_SHEET_BYTES)


def _require_between(label: Text, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        problem = Text("「{label}」は{low}から{high}までです。", "{label} must be from {low} to {high}.")
        raise _bad_sheet(problem, label=label, low=low, high=high)


def _require_known(unknown: set[str]) -> None:
    if unknown:
        problem = Text("このゲームのシートに「{key}」はありません。", "This game's sheet has no “{key}”.")
        raise _bad_sheet(problem, key=min(unknown))


def _bad_sheet(problem: Text, **values: object) -> Refusal:
    return Refusal("bad_sheet", problem.fill(**values))
