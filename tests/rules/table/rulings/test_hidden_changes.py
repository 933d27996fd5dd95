"""Rulings on what happened to a hidden NPC's sheet."""

from takuroku.testing import AKI, GM, refused
from takuroku_projections.verification import verify_entries
from tests.rules.table.rulings.steps import gm, hp, told, void


def marked_void(table, seat):
    return {change.seq for line in table.lines(seat) for change in line.changes if change.how == "voided"}


def assert_verifies(table):
    for seat in GM, AKI:
        report = verify_entries(table.id, table.entries(seat))
        assert report.ok, report.findings


def test_its_line_of_dealt_damage_is_voided_in_private_and_alone(cypher):
    damage = gm(cypher, "deal_damage", characters=[cypher.ogre, cypher.ada], amount=4)
    before = cypher.head
    void(cypher, damage)
    assert (hp(cypher, cypher.ogre), hp(cypher, cypher.ada)) == (77, 6)
    assert (told(cypher, before), marked_void(cypher, GM)) == ([], {damage})
    with refused("already_voided"):
        void(cypher, damage)
    void(cypher, damage + 1)
    assert (hp(cypher, cypher.ogre), hp(cypher, cypher.ada)) == (77, 10)
    assert_verifies(cypher)


def test_its_half_of_a_gift_takes_the_other_half_with_it_and_does_not_name_it(steam):
    gm(steam, "give_hot_soul", giver=steam.baron, receiver=steam.bea, seen=17, points=3)
    paid = next(line.seq for line in steam.lines() if line.kind == "points" and line.character == steam.baron)
    before = steam.head
    void(steam, paid)
    assert (steam.points(steam.baron), steam.points(steam.bea)) == (17, 2)
    assert "Baron" not in "".join(told(steam, before))
    assert_verifies(steam)


def test_what_it_paid_in_a_check_goes_with_the_roll_and_is_marked_for_the_gm_alone(cypher):
    gm(cypher, "set_points", character=cypher.ogre, points=3, reason="A boss")
    check = cypher.call(cypher.ogre, "Dodge")
    first = cypher.roll(check, cypher.ogre, [2, 3], fair=True)[0].seq
    again = cypher.again(check, cypher.ogre, [4, 5], fair=True)[0].seq
    with refused("still_secret") as caught:
        void(cypher, again + 1)
    assert "Rule on the roll" in caught.value.text.en
    void(cypher, again)
    assert (marked_void(cypher, AKI), marked_void(cypher, GM)) == ({first, again}, {first, again, again + 1})
    assert cypher.points(cypher.ogre) == 3
    assert_verifies(cypher)


def test_its_despair_is_voided_while_the_rest_of_the_party_has_yet_to_roll(steam):
    check = gm(steam, "call_check", (3, 4), characters=[steam.baron, steam.bea], skill="Agility")
    void(steam, steam.roll(check, 1, 1, 6, character=steam.baron)[0].seq)
    assert (steam.points(steam.baron), steam.effects(steam.baron)) == (17, {})
    assert steam.state.checks[check].characters() == (steam.bea,)
