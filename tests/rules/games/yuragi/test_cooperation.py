from fractions import Fraction

import pytest

from takuroku.testing import AKI, BEN, GM, refused
from takuroku_rules.games.yuragi.commands import LockChoice, RollCheck, Use
from takuroku_rules.games.yuragi.extras.discussion import ProposeCooperation
from takuroku_rules.games.yuragi.extras.restating import Cooperate, DropParticipant, Partner
from takuroku_rules.table.checks import CloseCheck
from takuroku_rules.table.rulings.overrule import Void


@pytest.fixture
def check(table):
    check = table.together(12)
    table.ready(check, "Sword", "Speed")
    return table.ready(check, "Fire", "Oil", who=table.taro)


def test_a_player_proposes_and_the_sd_approves_at_no_cost_to_their_reframing(table):
    check = table.declare()
    table.do(BEN, ProposeCooperation(check, (table.taro,)))
    assert table.check(check).characters() == (table.rin,)
    table.do(GM, table.buttons(GM, check)["Accept Ben's proposal"].command)
    assert table.check(check).characters() == (table.rin, table.taro)
    assert table.propose(check, BEN)


def test_it_takes_two_different_characters(table):
    check = table.declare()
    with refused("too_few_partners"):
        table.do(AKI, ProposeCooperation(check, (table.rin,)))
    with refused("too_few_partners"):
        table.do(GM, Cooperate(check, 0, partners=(Partner(table.rin, 2),) * 2))


def test_each_has_a_cap_of_their_own_which_a_new_difficulty_leaves_alone(table):
    check = table.together(rin=3, taro=1)
    table.reframe(check, difficulty=6)
    table.submit(check, "Sword", "Speed", "Wit")
    with refused("over_cap"):
        table.submit(check, "Fire", "Oil", who=table.taro)


def test_a_power_can_be_combined_with_a_partners(table):
    check = table.together()
    with refused("unknown_power"):
        table.submit(check, Use("Sword", "A burning blade", "Speed"))
    table.submit(check, Use("Sword", "A burning blade", "Fire"))
    assert "“Sword” (with “Fire”)" in table.lines(BEN)[-1].text.en


def test_the_totals_add_up(table, check):
    table.lock(check, 1)
    rolled = table.roll(check, 3, 5, dice=1, who=table.taro)
    assert (rolled.reading, rolled.total, rolled.outcome) == (((3,), (5,)), 12, "success")


def test_anyones_one_fails_it_for_all(table, check):
    table.lock(check, 1)
    assert table.roll(check, 1, 6, 6, dice=2, who=table.taro).outcome == "failure"


def test_nobody_chooses_until_all_are_ruled_on(table):
    with refused("out_of_turn"):
        table.lock(table.ready(table.together(), "Sword"))


def test_nobody_rolls_until_the_others_have_locked(table, check):
    with refused("out_of_turn") as caught:
        table.roll(check, 6)
    assert "Taro to choose" in caught.value.text.en


def test_a_locked_choice_cannot_change(table, check):
    table.lock(check, 1)
    table.lock(check, who=table.taro)
    with refused("out_of_turn"):
        table.lock(check, 2)
    with refused("choice_locked"):
        table.roll(check, 6, 6)


def test_two_who_lock_at_once_both_count_and_either_can_roll_paying_once(table, check):
    akis, bens = LockChoice(*table.on(check, table.rin), 1, "Flash"), LockChoice(*table.on(check, table.taro))
    table.do(AKI, akis)
    table.do(BEN, bens)
    assert "Roll" in table.buttons(BEN, check)
    assert table.do(AKI, table.buttons(AKI, check)["Roll"].command, [3])[0].total == 12
    assert table.mp() == 1


def test_the_odds_count_everyones_dice(table, check):
    table.lock(check, 1)
    (forecast,) = table.forecast(BEN, RollCheck(check, table.taro, 0, 1))
    assert forecast.odds.outcomes == {
        "success": Fraction(15, 36),
        "intermediate": Fraction(10, 36),
        "failure": Fraction(11, 36),
    }


def test_the_sd_can_drop_an_absent_participant_but_not_the_last(table):
    check = table.ready(table.together(4), "Sword", "Speed")
    table.do(GM, DropParticipant(check, table.taro))
    with refused("last_participant"):
        table.do(GM, DropParticipant(check, table.rin))
    rolled = table.roll(check)
    again = table.do(GM, Void(table.seq_of(rolled), "Once more", roll_again=True))[-1].thread
    assert (rolled.outcome, table.check(again).characters()) == ("success", (table.rin,))


@pytest.mark.parametrize("how", ["dropped", "reframed", "closed"])
def test_an_art_that_was_locked_in_and_never_rolled_is_refunded(table, check, how):
    table.lock(check, art="Flash")
    assert table.mp() == 1
    if how == "reframed":
        table.reframe(check, difficulty=4)
    else:
        table.do(GM, CloseCheck(check) if how == "closed" else DropParticipant(check, table.rin))
    assert table.mp() == 4


def test_an_art_paid_in_tokens_is_refunded_in_tokens(table, check):
    table.lock(check, art="Blaze", who=table.taro)
    table.do(GM, CloseCheck(check))
    assert table.points(table.taro) == 2
