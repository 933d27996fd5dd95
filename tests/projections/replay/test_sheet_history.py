import pytest

from takuroku.testing import AKI, GM, WATCHER, Table, refused
from takuroku_projections.replay import sheet_history
from takuroku_projections.replay.sheet_history import history_of
from takuroku_rules.games import PACKAGES
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.points import SetPoints
from takuroku_rules.table.characters.resources import ChangeResource
from takuroku_rules.table.characters.roster import ShowCharacter
from takuroku_rules.table.characters.sheet_edits import SetRow
from tests.support.archives import campaign, log_of


def of(table, character, seat=WATCHER):
    with log_of(table, seat) as log:
        return history_of(log, character)


def steps(found, key):
    (number,) = [number for number in found.numbers if number.key == key]
    return [(step.who, step.before, step.after, step.reason and step.reason.en) for step in number.steps]


def test_every_number_says_who_changed_it_and_why():
    table = Table("cthulhutech")
    rei = table.make(AKI, "Rei", resources={"HP": Resource(9)}, skills={"Occult": {"level": 2}})
    table.do(AKI, ChangeResource(rei, "HP", -4, "a bite"))
    table.do(AKI, SetRow(rei, "skills", "Occult", None))
    found = of(table, rei)
    assert steps(found, "resources.HP") == [("Mio", None, 9, "created"), ("Aki", 9, 5, "a bite")]
    assert steps(found, "lists.skills.Occult.level")[1] == ("Aki", 2, None, None)


def test_a_long_ledger_leaves_out_old_steps_and_still_adds_up(monkeypatch):
    monkeypatch.setattr(sheet_history, "MAX_STEPS", 2)
    table = Table("cthulhutech")
    rei = table.make(AKI, "Rei", points=3)
    for points in 5, 1, 2:
        table.do(GM, SetPoints(rei, points, "because"))
    ledger = of(table, rei).ledger
    assert (ledger.opening, ledger.gained, ledger.spent, ledger.balance, ledger.earlier) == (3, 3, 4, 2, 2)


@pytest.mark.parametrize("game", [game for game in PACKAGES if game != "plain"])
def test_every_ledger_adds_up_to_the_sheet(game):
    table = campaign(game)
    with log_of(table) as log:
        for character in table.state.characters.values():
            ledger = history_of(log, character.id).ledger
            assert ledger.adds_up
            assert sum(step.after - (step.before or 0) for step in ledger.steps) == character.points


def test_a_hidden_npc_has_no_past_for_a_player():
    table = Table()
    ghoul = table.make(GM, "Ghoul", resources={"HP": Resource(9)}, hidden=True)
    table.do(GM, ChangeResource(ghoul, "HP", -4))
    with refused("unknown_character"):
        of(table, ghoul, AKI)
    table.do(GM, ShowCharacter(ghoul))
    assert steps(of(table, ghoul, AKI), "resources.HP") == [("Mio", None, 5, "sheet shown")]
    assert len(steps(of(table, ghoul, GM), "resources.HP")) == 2
