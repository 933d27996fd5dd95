"""Active against passive, equals, and the advantage."""

import pytest
from icepool import d6
from icepool import map as combined

from takuroku.testing import AKI, BEN, GM, only, refused
from takuroku_rules.games.steam.calls import CallEquals, CallOpposed
from takuroku_rules.games.steam.commands import AdjustCheck, RollCheck
from takuroku_rules.games.steam.events import EqualsRanked, OpposedDecided
from takuroku_rules.table.checks import CloseCheck
from takuroku_rules.table.settings import SwitchHouseRule


def sneak(table, **terms):
    """Bea's 11 against a target of 13, and then the Baron's 10."""
    return table.open(CallOpposed(table.bea, "Stealth", table.baron, "Observation", **terms), (3, 4))


def race(table, **terms):
    """Bases of 5, 8 and 6 against a target of 13."""
    return table.open(CallEquals((table.sydney, table.bea, table.baron), "Agility", **terms))


def places(events):
    return [(place.rank, place.name, place.level) for place in only(events, EqualsRanked).places]


class TestActiveAgainstPassive:
    def test_the_active_side_goes_first(self, table):
        check = sneak(table)
        with refused("out_of_turn") as caught:
            table.roll(check, 6, 6, character=table.baron)
        assert "Waiting for Bea" in caught.value.text.en

    def test_its_failure_is_the_end(self, table):
        decided = only(table.roll(sneak(table, difficulty=9), 2, 2, character=table.bea), OpposedDecided)
        assert (decided.active_wins, decided.level, table.state.checks) == (False, None, {})

    @pytest.mark.parametrize(
        ("faces", "level", "words"),
        [
            ((3, 3), -1, "Bea wins (Baron is at level -1)."),
            ((3, 4), 0, "Baron wins, at level 0."),
            ((6, 6, 6), 11, "Baron wins, at level +11."),
        ],
    )
    def test_otherwise_its_total_is_the_target_so_the_passive_side_wins_a_tie(self, table, faces, level, words):
        check = sneak(table)
        table.roll(check, 3, 3, character=table.bea)
        roll = table.roll(check, *faces, character=table.baron)[0]
        assert (roll.terms.target, roll.reading.level, table.last_words(AKI)) == (17, level, words)
        assert not table.state.checks

    def test_a_passive_player_sees_odds_against_that_total(self, table):
        check = table.open(CallOpposed(table.baron, "Observation", table.bea, "Stealth"))
        assert table.offered(BEN, check) == []
        table.roll(check, 4, 4, character=table.baron)
        odds = table.forecast(BEN, RollCheck(check, table.bea, 0))[0].odds
        assert str(odds.outcomes["success"]) == "7/12"

    def test_no_player_can_ask_how_many_dice_a_hidden_npc_has(self, table):
        check = table.open(CallOpposed(table.baron, "Observation", table.bea, "Stealth"))
        for dice in 3, 50:
            with refused("not_yours"):
                table.forecast(BEN, RollCheck(check, table.baron, 0, dice))

    def test_under_the_house_rule_a_despairing_passive_side_loses(self, table):
        table.do(GM, SwitchHouseRule("despair_fails", on=True))
        check = sneak(table)
        table.roll(check, 3, 3, character=table.bea)
        assert only(table.roll(check, 1, 1, 6, 6, character=table.baron), OpposedDecided).active_wins

    def test_it_takes_two(self, table):
        with refused("same_character"):
            table.open(CallOpposed(table.bea, "Stealth", table.bea, "Observation"))


class TestAmongEquals:
    def test_they_share_one_target_and_ties_share_a_rank(self, table):
        check = race(table)
        table.roll(check, 1, 2, character=table.baron)
        table.roll(check, 3, 4, character=table.bea)
        assert places(table.roll(check, 5, 5)) == [(1, "Sydney", 2), (1, "Bea", 2), (3, "Baron", -4)]
        assert not table.state.checks

    def test_closing_ranks_those_who_have_rolled(self, table):
        check = race(table)
        table.roll(check, 2, 2)
        table.roll(check, 2, 2, character=table.bea)
        assert places(table.do(GM, CloseCheck(check))) == [(1, "Bea", -1), (2, "Sydney", -4)]

    def test_it_takes_two_or_more(self, table):
        with refused("same_character"):
            table.open(CallEquals((table.bea, table.bea), "Agility"))


class TestTheAdvantage:
    def test_with_no_side_it_asks_for_the_side(self, table):
        for call in sneak, race:
            with refused("side_needed"):
                call(table, advantage=2)

    @pytest.mark.parametrize(("favoured", "bases"), [("active", [16, 10]), ("passive", [11, 15])])
    def test_it_is_added_to_the_favoured_side_alone(self, table, favoured, bases):
        check = sneak(table, favoured=favoured, advantage=5)
        assert [side.base.value for side in table.state.checks[check].sides] == bases

    def test_neither_side_has_one_unless_the_master_names_it(self, table):
        check = sneak(table)
        assert [side.base.value for side in table.state.checks[check].sides] == [11, 10]

    def test_it_counts_among_equals(self, table):
        check = race(table, favoured=table.sydney, advantage=12)
        assert table.roll(check, 1, 2)[0].total == 20

    def test_it_is_never_a_penalty(self, table):
        with refused("limit"):
            sneak(table, favoured="active", advantage=-2)

    def test_it_is_for_one_who_takes_part(self, table):
        with refused("not_in_check"):
            table.open(CallEquals((table.sydney, table.bea), "Agility", favoured=table.baron))

    def test_both_sides_cannot_have_one_and_nor_can_a_plain_check(self, table):
        for check in sneak(table, favoured="passive"), table.call(table.bea):
            with refused("one_side_only"):
                table.do(GM, AdjustCheck(check, table.bea, 0, "Stealth", advantage=1))

    def test_it_is_given_before_anyone_rolls(self, table):
        check = sneak(table)
        table.do(GM, AdjustCheck(check, table.bea, 0, "Stealth", advantage=3))
        assert table.roll(check, 3, 3, character=table.bea)[0].total == 20
        with refused("out_of_turn"):
            table.do(GM, AdjustCheck(check, table.baron, 0, "Observation", bonus=9))


class TestTheOddsOnTheButtons:
    def test_the_active_sides_are_of_meeting_the_target_and_beating_two_dice(self, table):
        (forecast,) = table.forecast(BEN, RollCheck(sneak(table, difficulty=9), table.bea, 0, 3))
        wins = combined(lambda total, answer: total >= 16 and total > answer, 3 @ d6 + 11, 2 @ d6 + 10)
        assert forecast.odds.outcomes["success"] == wins.probability(True)
        assert forecast.odds.risks[0].key == "despair"

    def test_among_equals_they_are_of_first_place_given_the_rolls_so_far(self, table):
        check = race(table)
        table.roll(check, 3, 4, character=table.bea)
        (forecast,) = table.forecast(AKI, RollCheck(check, table.sydney, 0, 3))
        lead = combined(lambda own, barons: own - max(15, barons), 3 @ d6 + 5, 2 @ d6 + 6)
        assert forecast.odds.outcomes["success"] == lead.probability(">", 0)
        assert forecast.odds.outcomes["intermediate"] == lead.probability(0)

    def test_the_master_sees_who_is_likely_to_come_first(self, table):
        sydney, bea = table.forecast(GM, CallEquals((table.sydney, table.bea), "Agility"))
        assert bea.odds.outcomes["success"] == (2 @ d6 + 8 > 2 @ d6 + 5).probability(True)
        assert sydney.odds.outcomes["failure"] == bea.odds.outcomes["success"]
