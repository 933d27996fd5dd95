"""What `{name}` stands for on a character's sheet. Its palette's variables come before all of these."""

from takuroku_rules.core.state import Character
from takuroku_rules.sheets.layout import Layout
from takuroku_rules.values.versions import TABLE_VERSION


def variables_of(layout: Layout, character: Character, rules: int = TABLE_VERSION) -> dict[str, str]:
    """Resources, then free values, then the game's numbers and skill levels in either language, and `name`."""
    sheet = character.sheet
    resources = {label: str(resource.value) for label, resource in sheet.resources.items()}
    numbers = _game_numbers(layout, character)
    if rules == 1:
        return {"name": character.name} | sheet.params | numbers | resources
    values = resources
    # An earlier kind of value hides a later one of the same name, in any spelling.
    for later in sheet.params, {"name": character.name} | numbers:
        hidden = set(map(layout.name_key, values))
        values |= {name: value for name, value in later.items() if layout.name_key(name) not in hidden}
    return values


def _game_numbers(layout: Layout, character: Character) -> dict[str, str]:
    sheet = character.sheet
    named = [(number.label, sheet.numbers.get(number.key, number.default)) for number in layout.numbers]
    for rows in sheet.lists.values():
        named += [(layout.term(name), int(row["level"])) for name, row in rows.items() if "level" in row]
    if layout.points:
        named.append((layout.points, character.points))
    numbers = {word: str(value) for label, value in named for word in (label.ja, label.en)}
    return numbers | dict.fromkeys(layout.points_aliases, str(character.points))
