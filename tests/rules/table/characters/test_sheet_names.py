"""What a name means on a sheet: in a variable, in a change to a resource, and in a file."""

import pytest

from takuroku.testing import AKI, BEN, GM, Table, refused
from takuroku_projections.character_files import read_characters, write_character
from takuroku_rules.games import game_named
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.resources import ChangeResource, SetResource
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.characters.sheet_edits import DescribeCharacter, SetNumber, SetParam
from takuroku_rules.table.chat.say import Say
from takuroku_rules.values.versions import Version
from tests.support.archives import verified
from tests.support.character_files import ccfolia


@pytest.fixture
def table():
    return Table("cthulhutech")


@pytest.fixture
def rei(table):
    return table.make(AKI, "Rei", {"agility": 6}, {"Vitality": Resource(11, 11)})


def value(table, name, seat=AKI):
    return table.do(seat, Say(f"1D6+{{{name}}}"))[0].terms.text.removeprefix("1D6+")


def resources(table, character):
    return {label: held.value for label, held in table.state.characters[character].sheet.resources.items()}


def bring(table, seat, data):
    return table.do(seat, read_characters(data, table.game)[0].command)[0].character.id


@pytest.mark.parametrize("name", ["敏捷", "Agility", "ＡＧＩＬＩＴＹ", "【敏捷】"])
def test_a_variable_beats_a_resource_which_beats_a_free_value_which_beats_the_games_number(table, rei, name):
    assert value(table, name) == "6"
    table.do(AKI, SetParam(rei, "敏捷", "7"))
    assert value(table, name) == "7"
    table.do(AKI, SetResource(rei, "agility", Resource(8)))
    assert value(table, name) == "8"
    table.do(AKI, DescribeCharacter(rei, palette="//敏捷={Agility}+1"))
    assert value(table, name) == "8+1"


@pytest.mark.parametrize("name", ["生命力", "vitality", "Ｖｉｔａｌｉｔｙ"])
def test_a_resource_is_one_gauge_under_any_of_its_names(table, rei, name):
    table.do(AKI, Say(f":{name}-1"))
    table.do(AKI, ChangeResource(rei, name, -2))
    assert (resources(table, rei), value(table, name)) == ({"Vitality": 8}, "8")
    with refused("no_change"):
        table.do(AKI, SetResource(rei, name, Resource()))
    table.do(AKI, SetResource(rei, name, Resource(20, 20)))
    assert resources(table, rei) == {"Vitality": 20}
    table.do(AKI, SetResource(rei, name, None))
    assert resources(table, rei) == {}


def test_a_ready_made_characters_lines_work_in_both_languages(table):
    ready = table.game.ready_made[0]
    table.do(AKI, TakeReadyMade(ready.key))
    for line in (*ready.palette.ja.splitlines(), *ready.palette.en.splitlines()):
        assert table.do(AKI, Say(line))[0].line(table.viewpoint(AKI)).kind != "talk"


def test_a_new_sheet_has_each_resource_once():
    table = Table("cypher")
    assert resources(table, table.make(AKI, "Aki", resources={"ｈｐ": Resource(9)})) == {"HP": 9, "MP": 0}
    with refused("bad_sheet"):
        table.make(BEN, "Ben", resources={"Luck": Resource(1), "luck": Resource(2)})


def test_a_file_that_names_a_resource_twice_keeps_both_apart(table):
    made = bring(table, AKI, ccfolia([("生命力", 8, 10), ("Vitality", 3, 5)]))
    table.do(AKI, Say(":vitality-1"))
    assert resources(table, made) == {"生命力": 7, "Vitality (2)": 3}


@pytest.mark.parametrize("format", ["takuroku", "ccfolia"])
def test_an_imported_value_beats_the_games_default_and_still_does_at_the_next_table(format):
    table = Table("cypher")
    made = bring(table, AKI, ccfolia(params=[("筋力", "65")]))
    bring(table, BEN, write_character(table.state.characters[made], table.game, format))
    assert value(table, "筋力") == value(table, "筋力", BEN) == "65"


def test_a_palette_follows_the_sheet_after_a_trip_through_ccfolia(table, rei):
    table.do(AKI, DescribeCharacter(rei, palette="1D10+{Agility}\n:生命力-1"))
    written = write_character(table.state.characters[rei], table.game, "ccfolia", "ja")
    assert '"label":"生命力"' in written.decode()
    table.do(BEN, SetNumber(bring(table, BEN, written), "agility", 9))
    assert value(table, "Agility", BEN) == "9"


def test_only_a_hidden_npcs_resource_changes_in_secret(table, rei):
    ghoul = table.make(GM, "Ghoul", resources={"HP": Resource(9)}, hidden=True)
    assert all(event.to for event in table.do(GM, Say("S:HP-3", character=ghoul)))
    assert table.knowledge.of(table.state.seats[GM].reader).characters[ghoul].sheet.resources["HP"].value == 6
    with refused("not_private") as caught:
        table.do(AKI, Say("S:Vitality-3"))
    assert not caught.value.speech


def test_lines_of_the_first_rules_verify_beside_the_same_lines_today(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(game_named("cthulhutech"), "latest_version", Version(1, 1))
        table = Table("cthulhutech")
        rei = table.make(AKI, "Rei", resources={"Vitality": Resource(11), "vitality": Resource(1)})
        table.do(AKI, SetResource(rei, "生命力", Resource(5)))
        table.do(AKI, DescribeCharacter(rei, palette="//敏捷=9"))
        for line in "1d1 + 5", "1d1+{敏捷}", ":Vitality-3 + 2", "CCB<=70", "/gmroll 1d1", "S:Vitality-1":
            table.do(AKI, Say(line))
    for line in "1d1 + 5", "1d1+{敏捷}", ":Vitality-3 + 2", "4dF+3d2!":
        table.do(AKI, Say(line))
    assert [line.total for line in table.lines() if line.kind == "roll"][:4] == [1, 6, 6, 10]
    assert resources(table, rei) == {"Vitality": 7, "vitality": 1, "生命力": 5}
    counts = verified(table).counts
    assert (counts.passed, counts.older_rules) == (table.head, 0)
