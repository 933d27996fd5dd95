"""A corrected check is still narrated, and what was at stake goes with the new result."""

from takuroku.testing import AKI, GM, only
from takuroku_rules.games.yuragi.calls import Narrate
from takuroku_rules.games.yuragi.extras.restating import Split, SplitPart
from takuroku_rules.games.yuragi.extras.temporary import GrantPower, RequestPower, SetCheckForPower
from takuroku_rules.table.rulings.events import Corrected
from takuroku_rules.table.rulings.overrule import Correct, Void
from takuroku_rules.table.sessions import EndSession, StartSession


def correct(table, roll, **result):
    return only(table.do(GM, Correct(roll.seq, "A power was left out", **result)), Corrected).after


def test_a_split_goes_on_to_its_narration_and_its_next_part(table):
    check = table.declare()
    table.do(GM, Split(check, 0, parts=(SplitPart(4, 2), SplitPart(5, 2))))
    assert correct(table, table.roll(table.ready(check, "Sword")), total=4).outcome == "success"
    (side,) = table.view(AKI).cards[check].sides
    assert (side.total, side.outcome) == (4, "success")
    table.do(GM, Narrate(check, "It gives way"))
    assert [open_check.setup.task.difficulty for open_check in table.state.checks.values()] == [5]


def test_a_one_fails_whatever_the_corrected_total(table):
    assert correct(table, table.roll(table.ready(table.declare(), "Sword"), 1), total=20).outcome == "failure"


def test_a_power_at_stake_is_won_and_lost_with_the_result_even_after_the_narration(table):
    request = table.do(AKI, RequestPower(table.rin, "Ladder", "The inn has one"))[0].thread
    check = table.do(GM, SetCheckForPower(request, 4, 1))[-1].thread
    roll = table.roll(table.ready(check, "Sword"))
    correct(table, roll, outcome="success")
    assert table.temporary() == ["Ladder"]
    table.do(GM, Narrate(check))
    correct(table, roll, outcome="failure")
    assert table.temporary() == []


def test_a_void_does_not_bring_back_what_ended_with_the_session(table):
    table.do(GM, StartSession())
    table.do(GM, GrantPower(table.rin, "Ladder", lasts="session"))
    roll = table.roll(table.ready(table.declare(), "Sword"))
    table.do(GM, EndSession())
    table.do(GM, Void(roll.seq, "On second thoughts"))
    assert table.temporary() == []
