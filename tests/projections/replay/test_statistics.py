from fractions import Fraction
from math import comb

import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, Table, refused
from takuroku_projections.replay.binomial import chance_of_straying
from takuroku_projections.replay.statistics import statistics_of
from takuroku_rules.table.chat.reveals import OpenSecretRolls
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.sessions import EndSession, StartSession
from tests.support.archives import WitnessedTable, log_of
from tests.support.cypher import CypherTable


def of(table, seat=WATCHER, session=None):
    with log_of(table, seat) as log:
        return statistics_of(log, session)


def test_three_fumbles_are_too_few_to_tell_and_pasted_results_do_not_count():
    table = Table()
    for _ in range(3):
        table.do(AKI, Say("2D6"), [1, 1], fair=True)
    table.do(AKI, Say("(2D6) ＞ 12[6,6] ＞ 12"))
    everyone, akis = of(table).dice
    assert (everyone.seat, akis.name, akis.sides, akis.count, akis.verdict) == (None, "Aki", 6, 6, "too_few")
    assert [(bar.count, bar.expected) for bar in akis.bars] == [(6, 1), *[(0, 1)] * 5]
    assert akis.text.en == "6 is too few to tell: it takes 30 dice."


def test_a_host_who_picks_their_own_dice_stands_out():
    table = Table()
    for _ in range(30):
        table.do(GM, Say("1D6"), [6], fair=True)
        table.do(AKI, Say("1D6"))
    assert {die.name: die.verdict for die in of(table).dice if die.seat} == {"Mio": "unusual", "Aki": "ordinary"}


def test_fair_dice_at_a_hundred_tables_raise_hardly_an_alarm():
    alarms = 0
    for seed in range(100):
        table = Table(seed=seed)
        for seat in GM, AKI, BEN:
            table.do(seat, Say("40D6+60D10+60D100"))
        alarms += any(die.verdict != "ordinary" for die in of(table).dice)
    assert alarms <= 2


@pytest.mark.parametrize(("count", "tail"), [(0, range(1)), (3, range(4)), (19, range(19, 61)), (60, range(60, 61))])
def test_the_test_is_exact(count, tail):
    exact = sum(comb(60, k) * Fraction(1, 6) ** k * Fraction(5, 6) ** (60 - k) for k in tail)
    assert chance_of_straying(count, 60, 1 / 6) == pytest.approx(float(2 * exact), rel=1e-9, abs=0)


def test_a_secret_roll_counts_once_it_can_be_read_once_and_in_its_own_session():
    table = Table()
    for command in StartSession(), Say("S2D6"), EndSession(), StartSession():
        table.do(GM, command)
    assert (of(table).rolls, of(table, GM).rolls) == (0, 1)
    table.do(GM, OpenSecretRolls(1))
    for seat in GM, WATCHER:
        assert [of(table, seat, session).rolls for session in (None, 1, 2)] == [1, 1, 0]
    with refused("unknown_session"):
        of(table, session=3)


def test_cards_are_no_dice():
    table = CypherTable()
    table.draw(table.luck(table.ada, 3), table.ada, None)
    assert of(table).dice == ()


def test_it_shows_how_often_each_witness_was_left_out():
    table = WitnessedTable()
    table.pledge(AKI, BEN)
    table.roll(GM, Say("2D6"))
    table.roll(GM, Say("S2D6"), missed=(BEN,))
    for seat in GM, WATCHER:
        assert [(w.name, w.asked, w.left_out) for w in of(table, seat).witnesses] == [("Aki", 2, 0), ("Ben", 2, 1)]
