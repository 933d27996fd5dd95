"""Old logs are verified by reading their lines again. These are the readings that release 0.1.0 gave."""

import pytest

from takuroku_events.fairness.dice import FairDice
from takuroku_events.refusal import Refusal
from takuroku_rules.core.state import Character
from takuroku_rules.games import game_named
from takuroku_rules.notation.palette import read_line
from takuroku_rules.notation.resource import parse_resource
from takuroku_rules.sheets.sheet import Resource, Sheet
from takuroku_rules.table.chat.variables import variables_of

GAME = game_named("cthulhutech")
SHEET = Sheet(resources={"Vitality": Resource(7)}, params={"知覚": "65"})
PALETTE = "//敏捷=9\n//Vitality=99\n//twice=1\n//twice=2\n//spaced=1 + 3"
READINGS = {
    "1d20 + 5": "(1D20) + 5",
    "1d20 + 5 >= 15": "(1D20) + 5 >= 15",
    "1d100 <= 50 spot": "(1D100<=50) spot",
    "1d100<=60 + 20": "(1D100<=60) + 20",
    "2d6\n>=7": "(2D6>=7)",
    "4d6 kh3": "(4D6) kh3",
    "10 + 1d6": "speech",
    "1d20 adv": "(1D20) adv",
    "2d6\n1d6": "(2D6) 1d6",
    "Hi\n2d6": "speech",
    "2d6 :Vitality-1": "(2D6) :Vitality-1",
    "/r 1d20": "speech",
    "/gmroll 1d20": "speech",
    "I swing [[1d20]]": "speech",
    "d%": "speech",
    "4dF": "speech",
    "1d6/2DF": "(1D6/2D6F)",
    "3d6!": "bad_notation",
    "D20!": "speech",
    "4d6k3": "bad_notation",
    "6#4d6": "speech",
    "CCB<=70": "speech",
    "SCCB<=45": "speech",
    "5DX+4": "speech",
    "S 1d100": "speech",
    "S1d6 hush": "secret (1D6) hush",
    "S2d6+": "bad_notation",
    "\ufeff2d6": "speech",
    "1d20+{敏捷}": "(1D20+5)",
    "1d20+{知覚}": "(1D20+5)",
    "1d20+{vitality}": "(1D20+7)",
    "1d20+{生命力}": "unknown_name",
    "1d20+{twice}": "(1D20+2)",
    "1d20+{spaced}": "(1D20+1) + 3",
    "CCB<={missing}": "speech",
    "S{missing}": "speech",
    ":Vitality-3 + 2": "Vitality - 3 + 2",
    ":vitality-7/2+1": "Vitality + -7/2+1",
    ":Vitality-3 2d6": "Vitality - 3 2d6",
    ":Vitality*2": "speech",
    ":生命力-1": "unknown_resource",
    "S:Vitality-3": "speech",
    ": Vitality-3": "speech",
}


def reading(text):
    character = Character(id="c", name="Rei", sheet=SHEET)
    try:
        expanded, notation = read_line(
            text, variables_of(GAME.layout, character, 1), PALETTE, GAME.quick, 1, GAME.layout
        )
        change = None if notation else parse_resource(expanded, SHEET.resources, GAME.layout, 1)
    except Refusal as refusal:
        return refusal.code
    if notation:
        command = notation.roll(FairDice("00", "00")).text.split(" ＞ ")[0]
        return f"{'secret ' * notation.secret}{command} {notation.comment}".strip()
    return f"{change.label} {change.operator} {change.expression} {change.comment}".strip() if change else "speech"


@pytest.mark.parametrize(("text", "expected"), READINGS.items())
def test_a_line_is_read_as_it_was(text, expected):
    assert reading(text) == expected
