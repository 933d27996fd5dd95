"""A ruling reaches all that rested on its subject, and nothing else."""

import pytest

from takuroku.testing import AKI, GM, only, refused
from takuroku_rules.games.yuragi.checks import TaskStated
from tests.rules.table.rulings.steps import correct, gm, marks, told, void


def buy(cypher, skill, price):
    """Returns the `seq` of the payment."""
    request = gm(cypher, "request_skill", character=cypher.ada, skill=skill, price=price)
    return gm(cypher, "agree_purchase", check=request, seen=0)


def test_a_level_bought_on_top_of_a_void_one_goes_with_it(cypher):
    first, _, _ = buy(cypher, "Dodge", 1), buy(cypher, "Dodge", 2), buy(cypher, "Bow", 1)
    void(cypher, first)
    assert (list(cypher.sheet(cypher.ada).rows("skills")), cypher.points(cypher.ada)) == (["Sword", "Bow"], 5)


def test_a_level_that_the_gm_has_set_since_stays_with_what_was_bought_on_it(cypher):
    first = buy(cypher, "Dodge", 1)
    gm(cypher, "set_row", character=cypher.ada, listing="skills", row="Dodge", cells={"level": 4})
    buy(cypher, "Dodge", 2)
    void(cypher, first)
    assert (cypher.sheet(cypher.ada).rows("skills")["Dodge"]["level"], cypher.points(cypher.ada)) == (5, 4)


class TestAPartysTarget:
    @pytest.fixture
    def rolled_again(self, steam):
        """The target of 13, and Sydney's third roll against it: a 14 with Despair."""
        target = check = gm(steam, "call_check", (3, 4), characters=[steam.sydney, steam.bea], skill="Agility")
        steam.roll(check, 4, 4, character=steam.bea)
        for _ in range(2):
            void(steam, steam.roll(check, 2, 2)[0].seq, roll_again=True)
            check = max(steam.state.checks)
        return target, steam.roll(check, 1, 1, 3, 4)[0].seq

    def test_a_roll_that_was_made_again_is_judged_against_its_correction(self, steam, rolled_again):
        target, roll = rolled_again
        correct(steam, target, total=15)
        assert [(mark.how, mark.total, mark.outcome) for mark in marks(steam, roll)] == [("rejudged", 14, "failure")]

    def test_and_is_void_with_it(self, steam, rolled_again):
        target, roll = rolled_again
        void(steam, target)
        assert ([mark.how for mark in marks(steam, roll)], steam.points(steam.sydney), steam.effects()) == (
            ["voided"],
            3,
            {},
        )

    def test_but_not_with_another_characters_roll(self, steam, rolled_again):
        target, roll = rolled_again
        void(steam, target + 2)
        assert (marks(steam, roll), steam.points(steam.sydney)) == ([], 0)


def test_a_passive_side_that_should_never_have_rolled_loses_its_despair(steam):
    sides = {"active": steam.bea, "skill": "Stealth", "passive": steam.sydney, "passive_skill": "Agility"}
    check = gm(steam, "call_opposed", (3, 4), **sides)
    active = steam.roll(check, 3, 3, character=steam.bea)[0].seq
    steam.roll(check, 1, 1, 2)
    correct(steam, active, total=5)
    assert (steam.points(steam.sydney), steam.effects(), steam.last_words()) == (
        3,
        {},
        "Bea fails, so Sydney need not roll.",
    )


class TestASpell:
    @pytest.fixture
    def resisted(self, cypher):
        """Bo's 12, and Ada's resistance of 11 after Again. Both checks have closed."""
        cast, resistance = cypher.spell([6, 2], cypher.ada)
        cypher.roll(resistance, cypher.ada, [2, 3])
        again = cypher.again(resistance, cypher.ada, [9, 3])[0].seq
        gm(cypher, "next_round")
        assert not cypher.state.checks
        return cast + 1, again

    def test_its_void_takes_the_resistance_and_returns_the_point_paid_for_again(self, cypher, resisted):
        spell, resistance = resisted
        void(cypher, spell)
        assert (cypher.points(cypher.ada), marks(cypher, resistance)[-1].how) == (6, "voided")
        with refused("already_voided"):
            correct(cypher, resistance, total=20)

    def test_its_correction_judges_a_closed_resistance_anew(self, cypher, resisted):
        spell, resistance = resisted
        correct(cypher, spell, total=11)
        assert [(mark.how, mark.outcome) for mark in marks(cypher, resistance)] == [("rejudged", "success")]

    def test_a_void_of_the_resistance_leaves_the_spell(self, cypher, resisted):
        spell, resistance = resisted
        void(cypher, resistance)
        assert marks(cypher, spell) == []


def test_a_tie_break_goes_when_a_correction_ends_the_tie(cypher):
    contest = cypher.contest((cypher.ada, "Sword"), (cypher.bo, "Sorcery"))
    first = cypher.roll(contest, cypher.ada, [5, 2])[0].seq
    cypher.roll(contest, cypher.bo, [4, 2])
    gm(cypher, "rule_on_tie", check=contest, roll_again=True)
    tie_break = max(cypher.state.checks)
    cypher.roll(tie_break, cypher.ada, [2, 3])
    cypher.again(tie_break, cypher.ada, [4, 3])
    correct(cypher, first, total=11)
    assert (cypher.state.checks, cypher.points(cypher.ada)) == ({}, 6)


def test_redoing_the_first_part_of_a_finished_split_plays_the_second_once(yuragi):
    check = yuragi.declare()
    gm(yuragi, "split", check=check, seen=0, parts=[{"difficulty": 4, "cap": 2}] * 2)
    first = yuragi.roll(yuragi.ready(check, "Sword"), 4)
    second = only(yuragi.do(GM, {"type": "narrate", "check": check}), TaskStated).thread
    yuragi.submit(second, bought=["Wings"])
    yuragi.rule(second)
    later = yuragi.roll(second, 5, art="Flash")
    gm(yuragi, "narrate", check=second)
    void(yuragi, first.seq, roll_again=True)
    (anew,) = yuragi.state.checks.values()
    assert (anew.setup.earlier, len(anew.setup.later), marks(yuragi, later.seq)[-1].how) == (0, 1, "voided")
    assert (yuragi.points(yuragi.rin), yuragi.mp()) == (2, 4)
    assert "Wings" not in yuragi.state.characters[yuragi.rin].sheet.rows("powers")
    assert f"With #{first.seq}, Golem 2 of 2 (Rin) is void too." in told(yuragi, seat=AKI)


def test_a_power_at_stake_follows_each_correction_until_its_session_is_over(yuragi):
    gm(yuragi, "start_session")
    request = gm(yuragi, "request_power", character=yuragi.rin, power="Torch", reason="It is dark")
    gm(yuragi, "set_check_for_power", check=request, difficulty=4, cap=2)
    roll = yuragi.roll(yuragi.ready(yuragi.head, "Sword"), 5).seq
    for total, held in (1, []), (5, ["Torch"]), (1, []):
        correct(yuragi, roll, total=total)
        assert yuragi.temporary() == held
    gm(yuragi, "end_session")
    correct(yuragi, roll, total=5)
    assert yuragi.temporary() == []


def test_a_resistance_that_was_ordered_anew_is_judged_anew_once(cypher):
    cast, resistance = cypher.spell([6, 2], cypher.ada)
    void(cypher, cypher.roll(resistance, cypher.ada, [2, 3])[0].seq, roll_again=True)
    anew = cypher.roll(cypher.head, cypher.ada, [9, 3])[0].seq
    correct(cypher, cast + 1, total=11)
    assert [(mark.how, mark.outcome) for mark in marks(cypher, anew)] == [("rejudged", "success")]
