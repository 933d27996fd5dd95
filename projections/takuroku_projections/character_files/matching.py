"""Guessing from its label where a value belongs on a game's sheet."""

import re

from takuroku_projections.character_files.parsed import Value, whole_number
from takuroku_projections.character_files.sheet_targets import PARAM, POINTS, RESOURCE, for_list, for_number
from takuroku_rules.sheets.layout import Layout, folded

_COLON = re.compile("[:：]")


def split(label: str) -> tuple[str, str]:
    """`Skills:Research` as a heading and a name. A label with no colon inside has no heading."""
    heading, *name = _COLON.split(label, 1)
    return (heading.strip(), name[0].strip()) if name and name[0].strip() else ("", label)


class Matcher:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        terms = [(layout.term(name), for_list(rows.key, name)) for rows in layout.lists for name in rows.known]
        terms += [(number.label, for_number(number.key)) for number in reversed(layout.numbers)]
        self._named = {folded(word): target for term, target in terms for word in (term.ja, term.en)}
        self._lists = {folded(word): rows.key for rows in layout.lists for word in (rows.label.ja, rows.label.en)}

    def target(self, value: Value) -> str:
        if self._layout.names_points(value.label):
            return POINTS
        # A value with a maximum changes in play, so it is a resource whatever its label.
        if value.is_resource and value.maximum:
            return RESOURCE
        heading, name = split(value.label)
        if named := self._named.get(folded(value.label)):
            return named
        if listing := self._lists.get(folded(heading) or folded(value.group)):
            return for_list(listing)
        if whole_number(value.text) is not None and (named := self._named.get(folded(name))):
            return named
        return RESOURCE if value.is_resource else PARAM

    def row_name(self, label: str) -> str:
        heading, name = split(label)
        return self._layout.stored_name(name if folded(heading) in self._lists else label)
