"""Reading a line of chat against its speaker's sheet, by the rules that the command is decided under."""

from takuroku_rules.notation import Notation
from takuroku_rules.notation.palette import has_braces, read_line
from takuroku_rules.notation.resource import ResourceCommand, may_be_resource_command, parse_resource
from takuroku_rules.state import Character
from takuroku_rules.table.variables import variables_of
from takuroku_rules.turn import Turn


def read_roll(turn: Turn, speaker: str | None, line: str) -> tuple[str, Notation | None]:
    """The line with its variables filled in, and its roll if it is one."""
    layout, rules = turn.game.layout, turn.version.table
    character = _sheet_in_hand(turn, speaker) if has_braces(line) else None
    values, palette = (variables_of(layout, character, rules), character.palette) if character else ({}, "")
    return read_line(line, values, palette, turn.game.quick, rules, layout)


def read_change(turn: Turn, speaker: str | None, text: str) -> tuple[Character, ResourceCommand] | None:
    if not may_be_resource_command(text):
        return None
    layout, character = turn.game.layout, _sheet_in_hand(turn, speaker)
    # The points' names are offered too, so that `:SP+5` is told why it cannot work.
    labels = (*(character.sheet.resources if character else ()), *layout.points_names)
    change = parse_resource(text, labels, layout, turn.version.table)
    if change is None:
        return None
    layout.check_resource(change.label)
    return (character, change) if character else None


def shows_hidden_values(turn: Turn, speaker: str | None, line: str, text: str) -> bool:
    """Whether filling in `line` took more from a hidden NPC than its name, which its voice shows anyway."""
    character = _sheet_in_hand(turn, speaker)
    return character is not None and character.hidden and text != line.replace("{name}", character.name)


def _sheet_in_hand(turn: Turn, speaker: str | None) -> Character | None:
    """The speaker's, or else a player's only character's."""
    if speaker is not None:
        return turn.character(speaker)
    own = [] if turn.is_gm else turn.own_characters()
    return own[0] if len(own) == 1 else None
