import pytest

from takuroku.testing import AKI, BEN, GM, Table, refused
from takuroku_rules.table.characters.effects import AddEffect, EndEffect
from takuroku_rules.table.rounds import EndCombat, MarkActed, NextRound, NextTurn, SetInitiative, StartCombat


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def garo(table):
    return table.make(AKI, "Garo")


def running(table):
    return [effect.label.en for effect in table.state.effects.values()]


def test_characters_are_ordered_by_initiative(table, garo):
    lira = table.make(BEN, "Lira")
    table.do(BEN, SetInitiative(lira, 7.5))
    table.do(AKI, SetInitiative(garo, 7))
    assert table.view(AKI).order == (lira, garo)


def test_who_has_acted_is_known_for_a_round_of_a_combat(table, garo):
    with refused("no_combat"):
        table.do(AKI, MarkActed(garo))
    table.do(GM, StartCombat())
    table.do(AKI, MarkActed(garo))
    assert table.view(BEN).clock.acted == (garo,)
    table.do(GM, NextRound())
    assert (table.state.clock.round, table.state.clock.acted) == (2, ())
    table.do(GM, EndCombat())
    assert not table.state.clock.combat


def test_effects_run_out_by_themselves_in_rounds_and_in_turns(table, garo):
    table.do(AKI, AddEffect(garo, "Haste", 2))
    table.do(AKI, AddEffect(garo, "Torch", 2, "turns"))
    left = []
    for step in NextRound(), NextRound(), NextTurn(), NextTurn():
        table.do(GM, step)
        left.append(running(table))
    assert left == [["Haste", "Torch"], ["Torch"], ["Torch"], []]


def test_an_effect_ends_with_the_one_that_it_depends_on(table, garo):
    table.do(AKI, AddEffect(garo, "Song"))
    song = table.head
    table.do(AKI, AddEffect(garo, "Courage", depends_on=song))
    with refused("not_yours"):
        table.do(BEN, EndEffect(song))
    table.do(AKI, EndEffect(song))
    assert running(table) == []


def test_a_double_click_moves_the_clock_once(table):
    click = NextRound(seen=0)
    table.do(GM, click)
    with refused("terms_changed"):
        table.do(GM, click)
