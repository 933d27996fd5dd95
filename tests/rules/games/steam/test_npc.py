"""The advice for NPCs."""

from fractions import Fraction

import pytest

from takuroku.testing import AKI, GM, refused
from takuroku_rules.games.steam.extras.npc import DesignNpc


def made(table, design):
    return table.do(GM, design, [])[0].character


@pytest.mark.parametrize(("age", "cap"), [(3, 0), (19, 4), (20, 5), (80, 20)])
def test_the_cap_is_a_quarter_of_the_age_rounded_down(table, age, cap):
    advice = table.forecast(GM, DesignNpc("Porter", "Brawling", age))[0].label.en
    assert f"above level {cap}. A professional has 5 to 8, a novice at most 4." in advice


def test_the_rulebooks_professional_needs_level_six_and_not_eight(table):
    _, needed, chosen = table.forecast(GM, DesignNpc("Clerk", "Research", 40, 6, "normal", 3, 80))
    assert needed.label.en.endswith("it needs skill level 6.")
    assert chosen.odds.outcomes["success"] == Fraction(545, 648)


@pytest.mark.parametrize(("percent", "level"), [(55, 3), (56, 4), (99, 11), (100, 13)])
def test_the_level_is_the_lowest_that_reaches_the_chance(table, percent, level):
    npc = made(table, DesignNpc("Clerk", "Research", age=80, wanted_percent=percent))
    assert npc.sheet.rows("skills")["Research"]["level"] == level


@pytest.mark.parametrize(("skill", "level"), [("Research", 0), ("Medicine", 1)])
def test_a_specialist_needs_one_level_to_escape_the_penalty(table, skill, level):
    npc = made(table, DesignNpc("Clerk", skill, difficulty="easy"))
    assert npc.sheet.rows("skills")[skill]["level"] == level


def test_a_wish_beyond_any_level_is_called_so(table):
    needed = table.forecast(GM, DesignNpc("Clerk", "Research", wanted_level=100))[1]
    assert needed.label.en.endswith("even skill level 50 is not enough.")


def test_the_advised_level_keeps_to_the_cap_but_the_master_need_not(table):
    assert made(table, DesignNpc("Urchin", "隠密", age=12)).sheet.rows("skills")["Stealth"]["level"] == 3
    prodigy = DesignNpc("Prodigy", "Stealth", age=12, level=9)
    assert "more than its age suggests" in table.forecast(GM, prodigy)[2].label.en
    assert made(table, prodigy).sheet.rows("skills")["Stealth"]["level"] == 9


def test_the_npc_is_hidden_and_rolls_as_designed(table):
    npc = made(table, DesignNpc("Juggler", "Juggling", score=8, attribute="dexterity", points=1))
    assert npc.id not in table.view(AKI).characters
    assert table.roll(table.call(npc.id, "Juggling"), 2, 2, 2, character=npc.id)[0].total == 6 + 8 + 4


def test_an_unknown_skill_needs_its_attribute(table):
    with refused("attribute_needed"):
        made(table, DesignNpc("Juggler", "Juggling"))
