"""The GM's correction reaches whatever used the old result."""

from takuroku.testing import GM, only, refused
from takuroku_rules.games.cypher.events import ContestRanked, ResistanceJudgedAnew
from takuroku_rules.table.rounds import NextRound
from takuroku_rules.table.rulings.events import Corrected
from takuroku_rules.table.rulings.overrule import Correct


def correct(table, seq, **result):
    return table.do(GM, Correct(seq, "A staff was forgotten", **result))


def test_a_new_total_is_judged_against_the_target_and_a_fumble_stays_unless_it_is_named(table):
    miss = table.roll(table.call(table.ada), table.ada, [3, 2])[0]
    assert only(correct(table, miss.seq, total=12), Corrected).after.outcome == "success"
    fumble = table.roll(table.call(table.ada), table.ada, [1, 1])[0]
    assert only(correct(table, fumble.seq, total=12), Corrected).after.outcome == "fumble"
    assert only(correct(table, fumble.seq, outcome="success"), Corrected).after.outcome == "success"


def test_a_contest_goes_on_and_is_ranked_anew_even_after_it_has_closed(table):
    check = table.contest()
    blow = table.roll(check, table.ada, [6, 2])[0]
    correct(table, blow.seq, total=15)
    assert only(table.roll(check, table.ogre, [9, 4]), ContestRanked).winners == (table.ada,)
    table.do(GM, NextRound())
    assert only(correct(table, blow.seq, total=14), ContestRanked).winners == (table.ogre,)
    assert not table.state.checks


def test_an_outcome_alone_cannot_settle_a_contest(table):
    blow = table.roll(table.contest(), table.ada, [6, 2])[0]
    with refused("decided_by_totals"):
        correct(table, blow.seq, outcome="success")


def test_resistances_meet_the_corrected_total_rolled_or_not(table):
    cast, adas, ogres = table.spell([7, 2], table.ada, table.ogre)
    assert table.roll(ogres, table.ogre, [9, 1])[0].outcome == "success"
    assert only(correct(table, cast + 1, total=15), ResistanceJudgedAnew).after.outcome == "failure"
    table.do(GM, NextRound())
    correct(table, cast + 1, total=11)
    assert table.roll(adas, table.ada, [9, 1])[0].terms.target == 11


def test_a_corrected_resistance_keeps_its_total_through_the_casters_again(table):
    cast, check = table.spell([7, 2], table.ada)
    correct(table, table.roll(check, table.ada, [3, 1])[0].seq, total=14)
    after = only(table.again(cast, table.bo, [8, 2]), ResistanceJudgedAnew).after
    assert (after.total, after.outcome) == (14, "success")


def test_an_attempt_that_again_replaced_cannot_be_corrected(table):
    check = table.call(table.ada)
    first = table.roll(check, table.ada, [3, 2])[0]
    table.again(check, table.ada, [4, 2])
    with refused("replaced"):
        correct(table, first.seq, total=20)
