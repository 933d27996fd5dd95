"""Edits that cross on their way to the table."""

import pytest

from takuroku.testing import AKI, GM, Table, refused
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.resources import ChangeResource, EditResource
from takuroku_rules.table.characters.sheet_edits import DescribeCharacter, SetParam

HASH_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_editing_a_resources_value_or_maximum_leaves_the_other_as_it_is_by_then():
    table = Table()
    rei = table.make(AKI, "Rei", resources={"HP": Resource(9, 15)})
    for seat, command, expected in [
        (AKI, EditResource(rei, "HP", value=20), Resource(20, 15)),
        (GM, ChangeResource(rei, "HP", -3), Resource(17, 15)),
        (AKI, EditResource(rei, "HP", max=20), Resource(17, 20)),
        (AKI, EditResource(rei, "HP", max=None), Resource(17)),
    ]:
        table.do(seat, command)
        assert table.state.characters[rei].sheet.resources["HP"] == expected


def test_adding_a_resource_never_resets_one_of_that_name():
    table = Table("cthulhutech")
    rei = table.make(AKI, "Rei", resources={"Vitality": Resource(9, 15)})
    table.do(AKI, EditResource(rei, "Ammo"))
    with refused("no_change"):
        table.do(AKI, EditResource(rei, "生命力"))
    assert table.state.characters[rei].sheet.resources == {"Vitality": Resource(9, 15), "Ammo": Resource()}


def test_a_new_value_goes_ahead_of_the_one_named_and_an_old_one_keeps_its_place():
    table = Table()
    rei = table.make(AKI, "Rei")
    for label, ahead_of in ("c", None), ("a", "c"), ("b", "c"), ("d", "gone"), ("c", "a"):
        table.do(AKI, SetParam(rei, label, str(table.head), ahead_of))
    assert list(table.state.characters[rei].sheet.params) == ["a", "b", "c", "d"]


@pytest.mark.parametrize("field", ["memo", "palette"])
def test_the_second_of_two_editors_is_told_of_the_conflict(field):
    table = Table()
    rei = table.make(AKI, "Rei")

    def edit(seat, text, seen=None):
        table.do(seat, DescribeCharacter(rei, **{field: text, f"seen_{field}": seen}))

    edit(AKI, "abc")
    edit(GM, "abc, and the GM's line", HASH_OF_ABC)
    with refused("edit_conflict") as caught:
        edit(AKI, "abc, and Aki's line", HASH_OF_ABC)
    assert caught.value.field == field
    assert getattr(table.state.characters[rei], field) == "abc, and the GM's line"
    with refused("no_change"):
        edit(AKI, "abc, and the GM's line", HASH_OF_ABC)
    edit(AKI, "A program that does not say what it saw")
