"""What `{name}` stands for in a character's lines."""

from takuroku_rules.layout import Layout
from takuroku_rules.state import Character


def variables_of(layout: Layout, character: Character) -> dict[str, str]:
    """Resources, then the sheet's numbers and skill levels in either language, then its free values and `name`."""
    sheet = character.sheet
    named = [(number.label, sheet.numbers.get(number.key, number.default)) for number in layout.numbers]
    for rows in sheet.lists.values():
        named += [(layout.term(name), int(row["level"])) for name, row in rows.items() if "level" in row]
    if layout.points:
        named.append((layout.points, character.points))
    values = {"name": character.name} | sheet.params
    values |= {word: str(value) for label, value in named for word in (label.ja, label.en)}
    values |= dict.fromkeys(layout.points_aliases, str(character.points))
    return values | {label: str(resource.value) for label, resource in sheet.resources.items()}
