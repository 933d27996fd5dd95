from fractions import Fraction

import msgspec
import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, only, refused
from takuroku_rules.games.cypher.calls import CallCheck, CallResistance, CallSpellResistance
from takuroku_rules.games.cypher.checks import CheckCalled
from takuroku_rules.games.cypher.commands import AdjustCheck, DrawLuck, RollCheck, RuleOnTie
from takuroku_rules.games.cypher.events import ContestRanked, TieRuled
from takuroku_rules.table.characters.sheet_edits import SetNumber, SetRow
from takuroku_rules.table.checks import CloseCheck
from takuroku_rules.table.rounds import NextRound
from takuroku_rules.table.settings import SwitchHouseRule


def ranking(events):
    return [(place.rank, place.name) for place in only(events, ContestRanked).places]


class TestCheckValue:
    @pytest.mark.parametrize(
        ("using", "how", "value"),
        [
            ("Sword", {}, 2 + 3),
            ("剣", {}, 2 + 3),
            ("筋力", {}, 3 + 1),
            ("Lockpicking", {}, 0 + 3),
            ("Sword", {"attribute": "strength"}, 2 + 1),
            ("Sword", {"modifier": -2}, 2 + 3 - 2),
        ],
    )
    def test_it_is_a_skills_level_or_the_characters_and_the_attributes_modifier(self, table, using, how, value):
        assert table.roll(table.call(table.ada, using, **how), table.ada, [4, 2])[0].total == value + 4

    def test_a_skill_that_nobody_knows_needs_its_attribute_named(self, table):
        with refused("attribute_needed"):
            table.call(table.ada, "Juggling")

    def test_a_missing_skill_takes_its_attribute_from_a_companions_sheet(self, table):
        table.do(GM, SetRow(table.bo, "skills", "Juggling", {"level": 4, "attribute": "dexterity"}))
        assert table.roll(table.call(table.ada, "Juggling"), table.ada, [4, 2])[0].total == 3 + 4

    def test_the_gms_form_suggests_the_guide_targets_and_can_be_sent_with_none(self, table):
        call = table.view(GM).actions["call_check"]
        target = next(field for field in call.fields if field.name == "target")
        assert [option.value for option in target.options] == [5, 10, 15, 20, 25, 30]
        assert (target.default, call.command.target) == (10, None)

    def test_a_roll_is_refused_if_its_terms_changed_after_they_were_seen(self, table):
        check = table.call(table.ada)
        stale = RollCheck(*table.on(check, table.ada))
        table.do(AKI, SetNumber(table.ada, "dexterity", 4))
        with refused("terms_changed"):
            table.do(AKI, stale)
        assert table.roll(check, table.ada, [4, 2])[0].total == 10

    def test_the_gm_adjusts_a_check_only_before_the_roll(self, table):
        check = table.call(table.ada)
        table.do(GM, AdjustCheck(check, table.ada, 2, "high ground", 15))
        assert table.roll(check, table.ada, [8, 2])[0].outcome == "success"
        with refused("out_of_turn"):
            table.do(GM, AdjustCheck(check, table.ada, target=16))


class TestRollModes:
    @pytest.mark.parametrize(
        ("mode", "dice", "total", "outcome"),
        [
            ("2D10H", [7, 3], 12, "success"),
            ("2D10H", [1, 6], 11, "failure"),
            ("2D10H", [10, 9], 15, "success"),
            ("2D10H", [10, 10, 10, 10, 4, 6], 31, "success"),
            ("2D10H", [10, 10, 1, 1], 16, "success"),
            ("1D10", [6], 11, "failure"),
            ("1D10", [10, 10, 3], 28, "success"),
            ("1D10", [10, 1], 16, "success"),
        ],
    )
    def test_tens_add_throws_a_later_one_is_just_one_and_equal_succeeds(self, table, mode, dice, total, outcome):
        roll = table.roll(table.call(table.ada), table.ada, dice, mode)[0]
        assert (roll.total, roll.outcome) == (total, outcome)

    @pytest.mark.parametrize(("mode", "dice"), [("2D10H", [1, 1]), ("1D10", [1])])
    def test_a_first_throw_of_ones_fumbles_whatever_the_total(self, table, mode, dice):
        assert table.roll(table.call(table.ada, target=5), table.ada, dice, mode)[0].outcome == "fumble"

    def test_the_roller_sees_both_modes_with_their_odds(self, table):
        check = table.call(table.ada, target=17)
        actions = table.view(AKI).cards[check].actions
        assert [table.odds(action.command)["success"] for action in actions] == [Fraction(99, 10_000), Fraction(9, 100)]

    def test_the_mode_cannot_be_changed_after_the_roll(self, table):
        check = table.call(table.ada)
        table.roll(check, table.ada, [2, 3])
        with refused("out_of_turn"):
            table.roll(check, table.ada, [], "1D10")

    def test_the_die_that_counts_is_marked(self, table):
        table.roll(table.call(table.ada), table.ada, [3, 9])
        assert [(die.face, die.mark) for die in table.lines()[-1].dice[0].dice] == [(3, "dropped"), (9, "counted")]


class TestWhoActs:
    def test_the_gm_calls_one_for_each_of_the_party_and_can_roll_for_the_absent(self, table):
        ada, bo = (event.thread for event in table.do(GM, CallCheck((table.ada, table.bo), "Agility", 10)))
        assert table.roll(ada, table.ada, [6, 1])[0].total == 10
        assert table.do(GM, RollCheck(bo, table.bo, 0), [5, 1])[0].total == 9

    def test_nobody_else_rolls_or_is_offered_the_roll(self, table):
        check = table.call(table.ada)
        assert table.offered(BEN, check) == table.offered(WATCHER, check) == []
        with refused("not_yours"):
            table.do(BEN, RollCheck(check, table.ada, 0))

    def test_a_command_out_of_turn_is_told_what_the_check_waits_for(self, table):
        with refused("out_of_turn") as caught:
            table.do(AKI, DrawLuck(table.call(table.ada), table.ada, 0))
        assert "Waiting for Ada to roll." in caught.value.text.en

    def test_a_hidden_npcs_roll_shows_no_more_of_its_sheet(self, table):
        table.roll(table.call(table.ogre, "Dodge"), table.ogre, [5, 4])
        seen = msgspec.json.encode([table.view(AKI), [entry.body for entry in table.entries(AKI)[7:]]]).decode()
        assert "Ogre" in seen
        assert "77" not in seen


class TestContests:
    def three(self, table, ada, bo, ogre):
        check = table.contest((table.ada, "Sword"), (table.bo, "Dodge", False, 3), (table.ogre, "Dodge"))
        table.roll(check, table.ada, ada)
        table.roll(check, table.bo, bo)
        return check, table.roll(check, table.ogre, ogre)

    def test_any_number_are_ranked_by_total(self, table):
        assert ranking(self.three(table, [5, 1], [9, 1], [7, 1])[1]) == [(1, "Bo"), (2, "Ogre"), (3, "Ada")]

    def test_the_passive_side_wins_a_tie(self, table):
        check = table.contest()
        table.roll(check, table.ogre, [7, 1])
        assert ranking(table.roll(check, table.ada, [7, 2])) == [(1, "Ogre"), (2, "Ada")]
        assert table.view(GM).cards[check].resting

    def test_a_fumble_ranks_last_whatever_its_total(self, table):
        check = table.contest((table.ada, "Sword", True, 20), (table.bo, "Dodge"))
        table.roll(check, table.ada, [1, 1])
        assert ranking(table.roll(check, table.bo, [2], "1D10")) == [(1, "Bo"), (2, "Ada")]

    def test_with_no_passive_side_a_tie_waits_for_the_gm_even_past_the_rounds_end(self, table):
        check, _ = self.three(table, [7, 1], [7, 1], [2, 1])
        table.do(GM, NextRound())
        assert table.view(GM).cards[check].my_turn
        assert not only(table.do(GM, RuleOnTie(check)), TieRuled).roll_again
        assert not table.state.checks

    def test_a_new_roll_is_a_contest_among_the_tied_on_the_same_terms(self, table):
        check, _ = self.three(table, [7, 1], [7, 1], [2, 1])
        again = only(table.do(GM, RuleOnTie(check, roll_again=True)), CheckCalled).thread
        with refused("too_late"):
            table.again(check, table.ada, [])
        table.roll(again, table.ada, [3, 1])
        assert ranking(table.roll(again, table.bo, [4, 1])) == [(1, "Bo"), (2, "Ada")]
        with refused("out_of_turn"):
            table.do(GM, RuleOnTie(check, roll_again=True))

    def test_closing_a_tied_contest_calls_it_a_draw(self, table):
        check, _ = self.three(table, [7, 1], [7, 1], [2, 1])
        assert only(table.do(GM, CloseCheck(check)), TieRuled).names == ("Ada", "Bo")

    def test_one_sides_roll_leaves_the_others_button_good_and_sharpens_its_odds(self, table):
        check = table.contest()
        roll = RollCheck(*table.on(check, table.ada))
        table.roll(check, table.ogre, [9, 1])
        assert table.odds(roll)["success"] == Fraction(19, 100)
        assert table.do(AKI, roll, [10, 1])

    @pytest.mark.parametrize("count", [1, 2])
    def test_it_takes_two_different_characters(self, table, count):
        with refused("same_character"):
            table.contest(*[(table.ada, "Sword")] * count)


class TestResistance:
    def test_physical_resistance_meets_the_poisons_strength_in_either_mode(self, table):
        check = table.do(GM, CallResistance((table.ada,), 11))[0].thread
        roll = table.roll(check, table.ada, [7], "1D10")[0]
        assert (roll.total, roll.outcome) == (11, "success")

    def test_mental_resistance_meets_the_casters_total(self, table):
        _, ada, ogre = table.spell([7, 2], table.ada, table.ogre)
        assert table.roll(ada, table.ada, [9, 1])[0].outcome == "failure"
        assert table.roll(ogre, table.ogre, [9, 1])[0].outcome == "success"
        assert "target 13 (Bo's total)" in table.told()[-1]

    def test_a_fumbled_spell_is_nothing_to_resist(self, table):
        with refused("unknown_total"):
            table.spell([1, 1], table.ada)

    def test_the_gms_form_starts_on_the_latest_total_and_the_casters_known_foes(self, table):
        roll = table.roll(table.call(table.bo, "Sorcery", None), table.bo, [7, 2])[0]
        orc = table.make(GM, "Orc")
        assert CallSpellResistance((orc,), roll.seq) in [action.command for action in table.view(GM).actions.values()]

    def test_the_gms_form_starts_on_no_hidden_foe(self, table):
        roll = table.roll(table.call(table.bo, "Sorcery", None), table.bo, [7, 2])[0]
        commands = [action.command for action in table.view(GM).actions.values()]
        (form,) = (command for command in commands if isinstance(command, CallSpellResistance))
        assert form.roll == roll.seq
        assert table.ogre not in form.characters

    def test_the_gm_cannot_put_another_target_in_place_of_the_casters_total(self, table):
        _, check = table.spell([7, 2], table.ada)
        with refused("no_target"):
            table.do(GM, AdjustCheck(check, table.ada, target=5))


class TestLuck:
    @pytest.mark.parametrize(
        ("faces", "cards", "outcome"),
        [
            ([22, 21, 20], (21, 20, 19), "failure"),
            ([22, 1, 20], (21, 0, 20), "success"),
            ([1, 1, 20], (0, 1, 21), "critical"),
            ([1, 1, 2], (0, 1, 3), "fumble"),
        ],
    )
    def test_own_cards_succeed_and_the_plus_one_spoils_everything(self, table, faces, cards, outcome):
        drawn = table.draw(table.luck(table.bo, 3), table.bo, faces)[0]
        assert (drawn.reading, drawn.outcome) == (cards, outcome)

    def test_each_card_is_a_fair_die_with_a_side_for_each_card_left(self, table):
        drawn = table.draw(table.luck(table.ada, 22), table.ada, None)[0]
        assert [sides for sides, _ in drawn.draw.dice] == [*range(22, 0, -1)]
        assert sorted(drawn.reading) == [*range(22)]

    def test_cards_are_shown_as_cards(self, table):
        table.draw(table.luck(table.bo, 3), table.bo, [1, 3, 20])
        assert [(die.card.ja, die.mark) for die in table.lines()[-1].dice[0].dice] == [
            ("愚者", "counted"),
            ("女帝", "bad"),
            ("世界", "dropped"),
        ]

    def test_a_check_keeps_the_deck_that_it_was_called_with(self, table):
        before = table.luck(table.ada, 1)
        table.do(GM, SwitchHouseRule("full_deck", on=True))
        after = table.luck(table.ada, 1)
        assert table.odds(DrawLuck(before, table.ada, 0))["success"] == Fraction(3, 22)
        assert table.odds(DrawLuck(after, table.ada, 0))["success"] == Fraction(3, 78)
        table.draw(after, table.ada, [78])
        assert "King of Pentacles" in table.told()[-1]

    def test_no_more_cards_can_be_drawn_than_the_deck_has(self, table):
        with refused("limit"):
            table.luck(table.ada, 23)

    @pytest.mark.parametrize("cards", [[], ["The Sun", "The Moon", "Ace of Cups"]])
    def test_it_takes_three_cards_that_are_in_the_deck(self, table, cards):
        with refused("cards_needed"):
            table.luck(table.make(AKI, "Cy", cards={card: {} for card in cards}), 3)
