import pytest

from takuroku.testing import AKI, BEN, GM, Table
from takuroku_rules.sheets.sheet import Resource
from tests.support.cypher import CypherTable
from tests.support.steam import SteamTable
from tests.support.yuragi import YuragiTable


class CthulhuTechTable(Table):
    """Rei and Dom roll two dice and the guard three, all on a base of 5."""

    def __init__(self):
        super().__init__("cthulhutech")
        self.rei = self.make(AKI, "Rei", skills={"Research": {"level": 2}, "Fireball": {"level": 2}})
        self.dom = self.make(BEN, "Dom", skills={"Research": {"level": 2}})
        self.guard = self.make(GM, "Guard", skills={"Research": {"level": 3}})

    def call(self, character, difficulty=12, skill="Research"):
        call = {"type": "call_test", "characters": [character], "skill": skill, "difficulty": difficulty}
        return self.do(GM, call)[0].thread

    def contest(self):
        sides = {"initiator": self.rei, "skill": "Research", "opponent": self.guard, "opponent_skill": "Research"}
        return self.do(GM, {"type": "call_contest", "title": "The chase", **sides})[0].thread

    def on(self, kind, check, character, dice=None, **more):
        seen = self.state.checks[check].side(character).revision
        seat = self.state.characters[more.get("payer", character)].owner or GM
        return self.do(seat, {"type": kind, "check": check, "character": character, "seen": seen, **more}, dice)


@pytest.fixture
def tech():
    return CthulhuTechTable()


@pytest.fixture
def steam():
    return SteamTable()


@pytest.fixture
def cypher():
    return CypherTable()


@pytest.fixture
def yuragi():
    return YuragiTable()


@pytest.fixture
def table():
    table = Table()
    table.garo = table.make(AKI, "Garo", resources={"HP": Resource(60, 60)})
    return table
