"""Play goes on from the Master's correction, and a void in a party is one character's alone."""

from takuroku.testing import AKI, BEN, GM, only, refused
from takuroku_rules.games.steam.calls import CallCheck, CallEquals, CallOpposed
from takuroku_rules.games.steam.checks import CheckCalled
from takuroku_rules.games.steam.events import EqualsRanked, JudgedAnew, OpposedDecided
from takuroku_rules.table.rulings.disputes import Challenge
from takuroku_rules.table.rulings.events import Corrected
from takuroku_rules.table.rulings.overrule import Correct, Void


def party(table):
    """Bases of 5 and 8 against a target of 13."""
    return table.open(CallCheck((table.sydney, table.bea), "Agility"))


def sneak(table):
    """Bea's 11 against a target of 16, and then the Baron's 10."""
    return table.open(CallOpposed(table.bea, "Stealth", table.baron, "Observation", difficulty=9))


def correct(table, seq, **result):
    return table.do(GM, Correct(seq, "A tool was forgotten", **result))


class TestCorrections:
    def test_a_new_total_is_judged_and_the_rest_of_the_party_still_rolls(self, table):
        check = party(table)
        events = correct(table, table.roll(check, 2, 3)[0].seq, total=17)
        assert only(events, Corrected).after.outcome == "success"
        assert table.last_words(BEN) == "Judged anew: Sydney ＞ level +4 ＞ Success (complete, time × 3/4)"
        assert table.roll(check, 3, 3, character=table.bea)[0].outcome == "success"

    def test_an_outcome_against_the_total_moves_the_level_just_far_enough(self, table):
        roll = table.roll(table.call(), 1, 2)[0]
        assert only(correct(table, roll.seq, outcome="success"), JudgedAnew).reading.level == 0
        assert only(correct(table, roll.seq, outcome="failure"), JudgedAnew).reading.level == -1

    def test_a_corrected_target_holds_for_those_who_have_rolled_and_those_who_have_not(self, table):
        check = party(table)
        table.roll(check, 2, 3)
        assert only(correct(table, check, total=10), JudgedAnew).reading.level == 0
        assert table.roll(check, 1, 2, character=table.bea)[0].terms.target == 10

    def test_an_active_side_that_succeeds_after_all_is_answered(self, table):
        check = sneak(table)
        correct(table, table.roll(check, 2, 2, character=table.bea)[0].seq, total=17)
        events = table.roll(check, 3, 3, character=table.baron)
        assert (events[0].terms.target, only(events, OpposedDecided).active_wins, table.state.checks) == (17, True, {})

    def test_a_finished_opposed_roll_is_decided_anew_by_each_correction(self, table):
        check = sneak(table)
        active = table.roll(check, 3, 3, character=table.bea)[0]
        passive = table.roll(check, 4, 4, character=table.baron)[0]
        assert only(correct(table, active.seq, total=20), OpposedDecided).active_wins
        assert only(correct(table, passive.seq, total=21), OpposedDecided).level == 1
        assert only(correct(table, active.seq, total=15), OpposedDecided).level is None
        assert not table.state.checks

    def test_equals_are_ranked_anew(self, table):
        check = table.open(CallEquals((table.sydney, table.bea), "Agility"))
        roll = table.roll(check, 2, 2)[0]
        table.roll(check, 2, 2, character=table.bea)
        assert [p.name for p in only(correct(table, roll.seq, total=13), EqualsRanked).places] == ["Sydney", "Bea"]


class TestAVoidInAParty:
    def test_it_leaves_the_others_rolls_their_despair_and_their_disputes(self, table):
        check = party(table)
        sydneys = table.roll(check, 1, 1, 6)[0].seq
        beas = table.roll(check, 1, 1, 5, character=table.bea)[0].seq
        table.do(AKI, Challenge(beas, "And hers?"))
        assert beas not in table.do(GM, Void(sydneys, "A cocked die"))[0].voids
        assert (table.points(table.sydney), table.effects()) == (3, {})
        assert (table.points(table.bea), len(table.effects(table.bea)), len(table.state.disputes)) == (0, 2, 1)
        with refused("already_voided"):
            table.do(GM, Void(sydneys, "Twice"))
        table.do(GM, Void(beas, "Hers too"))
        assert (table.points(table.sydney), table.points(table.bea)) == (3, 2)

    def test_the_new_roll_is_against_the_partys_target_while_the_others_go_on(self, table):
        check = party(table)
        correct(table, check, total=11)
        again = table.do(GM, Void(table.roll(check, 2, 3)[0].seq, "A cocked die", roll_again=True))
        assert [side.name for side in table.view(BEN).cards[check].sides] == ["Bea"]
        second = table.roll(only(again, CheckCalled).thread, 4, 4)[0]
        assert second.terms.target == table.roll(check, 3, 3, character=table.bea)[0].terms.target == 11
        assert only(table.do(GM, Void(second.seq, "Again", roll_again=True)), CheckCalled).start().target == 11

    def test_voiding_the_target_voids_everyone_and_returns_nothing_twice(self, table):
        check = party(table)
        table.do(GM, Void(table.roll(check, 1, 1, 6)[0].seq, "A cocked die"))
        table.roll(check, 1, 1, 5, character=table.bea)
        table.do(GM, Void(check, "No check was needed"))
        assert (table.points(table.sydney), table.points(table.bea), table.state.effects) == (3, 2, {})
