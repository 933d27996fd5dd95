"""What `{name}` stands for in a character's lines."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from takuroku_rules.layout import Layout
from takuroku_rules.state import Character


class _Variables(Mapping[str, str]):
    """Worked out on first use, as most lines have no variables."""

    def __init__(self, layout: Layout, character: Character) -> None:
        self._layout, self._character = layout, character

    @cached_property
    def _values(self) -> dict[str, str]:
        layout, sheet = self._layout, self._character.sheet
        named = [(number.label, sheet.numbers.get(number.key, number.default)) for number in layout.numbers]
        for rows in sheet.lists.values():
            named += [(layout.term(name), int(row["level"])) for name, row in rows.items() if "level" in row]
        if layout.points:
            named.append((layout.points, self._character.points))
        values = {"name": self._character.name} | sheet.params
        values |= {word: str(value) for label, value in named for word in (label.ja, label.en)}
        values |= dict.fromkeys(layout.points_aliases, str(self._character.points))
        return values | {label: str(resource.value) for label, resource in sheet.resources.items()}

    def __getitem__(self, name: str) -> str:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def variables_of(layout: Layout, character: Character) -> Mapping[str, str]:
    """Resources, then the sheet's numbers and skill levels in either language, then its free values and `name`."""
    return _Variables(layout, character)
