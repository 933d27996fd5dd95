from fractions import Fraction

import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, Table, only, refused
from takuroku_rules.games.cthulhutech.calls import CallContest, CallTest
from takuroku_rules.games.cthulhutech.commands import AcceptTest, AdjustTest, RollTest
from takuroku_rules.games.cthulhutech.events import Accepted, ContestDecided, PoolRolled
from takuroku_rules.games.cthulhutech.extras.drama_points import Pass, RefreshDramaPoints, SpendDramaPoint
from takuroku_rules.table.characters.points import SetPoints
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.characters.sheet_edits import SetNumber, SetRow
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.checks import CloseCheck
from takuroku_rules.table.rulings.events import Corrected
from takuroku_rules.table.rulings.overrule import Correct, Void
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_rules.table.settings import SwitchHouseRule


class Evening(Table):
    def __init__(self):
        super().__init__("cthulhutech")
        skills = {"Research": {"level": 3, "specialisation_dice": 2}, "Stealth": {"level": 9}}
        self.rei = self.make(AKI, "Rei", {"perception": 7, "tenacity": 6, "tenacity_feat": 4}, skills=skills)
        self.dom = self.make(BEN, "Dom", {"agility": 8}, skills={"Stealth": {"level": 2}})
        self.guard = self.make(GM, "Guard", {"perception": 6}, hidden=True, skills={"Observation": {"level": 2}})

    def call(self, character=None, skill="Research", difficulty=16, **how):
        return self.do(GM, CallTest((character or self.rei,), skill, difficulty, **how))[0].thread

    def contest(self, **how):
        return self.do(GM, CallContest(self.dom, "Stealth", self.guard, "Observation", **how))[0].thread

    def on(self, check, character=None):
        character = character or self.rei
        return check, character, self.state.checks[check].side(character).revision

    def pool(self, check, character=None):
        return self.state.checks[check].side(character or self.rei).terms.pool.dice

    def offered(self, seat, check):
        return [action.label.en for action in self.view(seat).cards[check].actions]


@pytest.fixture
def table():
    return Evening()


class TestCallingATest:
    def test_the_storyguide_names_a_degree_or_a_number(self, table):
        by_degree, by_number = table.call(difficulty="hard"), table.call(difficulty=13)
        assert [table.state.checks[c].sides[0].terms.difficulty for c in (by_degree, by_number)] == [22, 13]

    def test_twelve_sample_tasks_are_offered_and_each_can_be_called(self, table):
        call = table.view(GM).actions["call_test"]
        presets = next(field for field in call.fields if field.name == "title").options
        assert len(presets) == 12
        for preset in presets:
            assert table.call(**preset.fills) in table.state.checks

    def test_the_base_is_the_skills_attribute_and_the_pool_its_level(self, table):
        rolled = only(table.do(AKI, RollTest(*table.on(table.call())), [7, 4, 3]), PoolRolled)
        assert (rolled.terms.base, rolled.total, rolled.outcome) == (7, 14, "failure")

    def test_a_specialisation_adds_its_dice_only_where_it_applies(self, table):
        assert (table.pool(table.call()), table.pool(table.call(specialised=True))) == (3, 5)

    def test_a_skill_is_found_by_its_japanese_name(self, table):
        assert table.pool(table.call(skill="〈調査〉")) == 3

    def test_a_feat_is_rolled_like_a_skill(self, table):
        check = table.call(skill="Tenacity Feat", difficulty=22)
        assert only(table.do(AKI, RollTest(*table.on(check)), [8, 8, 2, 3]), PoolRolled).total == 6 + 16

    def test_a_skill_that_nobody_knows_needs_an_attribute(self, table):
        with refused("attribute_needed"):
            table.call(skill="Knitting")
        check = table.call(skill="Knitting", attribute="tenacity")
        assert table.state.checks[check].sides[0].terms.base == 6

    def test_a_call_for_the_party_opens_a_test_for_each(self, table):
        table.do(GM, CallTest((table.rei, table.dom), "Stealth"))
        assert [check.characters() for check in table.state.checks.values()] == [(table.rei,), (table.dom,)]

    def test_only_the_storyguide_calls_and_only_the_owner_or_the_storyguide_rolls(self, table):
        with refused("forbidden"):
            table.do(AKI, CallTest((table.rei,), "Research"))
        check = table.call()
        for seat, code in (BEN, "not_yours"), (WATCHER, "forbidden"):
            with refused(code):
                table.do(seat, RollTest(*table.on(check)))
        assert table.do(GM, RollTest(*table.on(check)), [2, 5, 9])[0].by == GM

    def test_a_roll_on_terms_that_have_changed_is_refused(self, table):
        check = table.call()
        stale = RollTest(*table.on(check))
        table.do(GM, AdjustTest(*table.on(check), difficulty="hard"))
        with refused("terms_changed"):
            table.do(AKI, stale)

    def test_an_edit_to_the_sheet_before_the_roll_changes_the_terms_in_plain_view(self, table):
        check = table.call()
        table.do(AKI, SetRow(table.rei, "skills", "Research", {"level": 4}))
        assert table.pool(check) == 4
        assert "Level 3 → Level 4" in table.lines(BEN)[-2].text.en

    def test_a_command_out_of_turn_is_told_what_the_check_waits_for(self, table):
        with refused("out_of_turn") as caught:
            table.do(AKI, AcceptTest(*table.on(table.call())))
        assert "Waiting for Rei to roll" in str(caught.value)


class TestUnskilled:
    @pytest.mark.parametrize(("face", "total", "outcome"), [(7, 9, "success"), (2, 6, "failure"), (1, 6, "fumble")])
    def test_one_die_is_halved_rounding_up_and_only_a_natural_one_fumbles(self, table, face, total, outcome):
        rolled = table.do(AKI, RollTest(*table.on(table.call(skill="Medicine", difficulty=8))), [face])[0]
        assert (rolled.total, rolled.outcome) == (total, outcome)

    def test_a_professional_skill_opens_only_to_a_point_spent_first(self, table):
        check = table.call(skill="Medicine", professional=True)
        with refused("professional_skill"):
            table.do(AKI, RollTest(*table.on(check)))
        table.do(AKI, SpendDramaPoint(*table.on(check)), [])
        assert table.do(AKI, RollTest(*table.on(check)), [9])[0].total == 5 + 9

    def test_after_the_roll_the_first_point_counts_the_same_face_in_full_and_the_next_adds_a_die(self, table):
        check = table.call(skill="Medicine")
        table.do(AKI, RollTest(*table.on(check)), [7])
        assert table.do(AKI, SpendDramaPoint(*table.on(check)), [])[0].total == 5 + 7
        assert table.do(AKI, SpendDramaPoint(*table.on(check)), [7])[0].total == 5 + 14


class TestDramaPoints:
    def test_player_characters_have_ten_unless_the_storyguide_says_otherwise(self, table):
        assert (table.points(table.rei), table.points(table.guard)) == (10, 0)
        with refused("forbidden"):
            table.do(AKI, SetNumber(table.rei, "drama", 99))
        table.do(AKI, RollTest(*table.on(table.call())), [2, 4, 6])
        table.do(GM, SetNumber(table.rei, "drama", 12))
        assert table.points(table.rei) == 10
        table.do(GM, SetPoints(table.dom, 1, "spent offstage"))
        table.do(GM, RefreshDramaPoints())
        assert (table.points(table.rei), table.points(table.dom)) == (12, 10)

    def test_until_its_first_roll_a_characters_points_follow_its_sheet(self, table):
        table.do(GM, SetNumber(table.rei, "drama", 6))
        assert table.points(table.rei) == 6
        table.call()
        table.do(GM, SetNumber(table.rei, "drama", 8))
        assert table.points(table.rei) == 8

    def test_a_new_roll_after_a_void_keeps_the_adjusted_difficulty(self, table):
        check = table.call()
        table.do(GM, AdjustTest(*table.on(check), difficulty=30))
        table.do(AKI, RollTest(*table.on(check)), [2, 4, 6])
        table.do(GM, Void(table.head, "out of order", roll_again=True))
        assert [anew.sides[0].terms.difficulty for anew in table.state.checks.values()] == [30]

    def test_a_miss_becomes_a_straight_for_one_point_and_is_accepted(self, table):
        check = table.call(difficulty=22)
        assert table.do(AKI, RollTest(*table.on(check)), [9, 4, 5])[0].outcome == "failure"
        again = table.do(AKI, SpendDramaPoint(*table.on(check)), [6])[0]
        assert (again.reading.how, again.total, again.outcome) == ("straight", 22, "success")
        assert only(table.do(AKI, AcceptTest(*table.on(check))), Accepted).judged == "success"
        assert (table.points(table.rei), table.state.checks) == (9, {})

    @pytest.mark.parametrize(
        ("first", "more", "fumbles"), [([1, 1, 9], [9, 9], [True, False]), ([1, 9, 9], [1], [True])]
    )
    def test_reading_the_pool_again_can_cure_or_cause_a_fumble(self, table, first, more, fumbles):
        check = table.call()
        table.do(AKI, RollTest(*table.on(check)), first)
        assert [
            table.do(AKI, SpendDramaPoint(*table.on(check)), [face])[0].outcome == "fumble" for face in more
        ] == fumbles

    def test_each_spend_after_the_roll_marks_the_roll_before_it_as_redone(self, table):
        check = table.call()
        table.do(AKI, SpendDramaPoint(*table.on(check)))
        first = table.do(AKI, RollTest(*table.on(check)), [2, 4, 6, 8])[0]
        second, _ = (table.do(AKI, SpendDramaPoint(*table.on(check)), [9])[0] for _ in range(2))
        marks = [(change.seq, change.how) for line in table.lines() for change in line.changes]
        assert marks == [(first.seq, "redone"), (second.seq, "redone")]

    def test_a_double_click_spends_one_point_for_one_die(self, table):
        check = table.call()
        table.do(AKI, RollTest(*table.on(check)), [2, 4, 6])
        click = SpendDramaPoint(*table.on(check))
        table.do(AKI, click, [8])
        with refused("terms_changed"):
            table.do(AKI, click)
        assert (table.points(table.rei), table.pool(check)) == (9, 4)

    def test_a_pool_never_passes_ten_and_the_refused_point_is_kept(self, table):
        check = table.call(skill="Stealth")
        table.do(BEN, SpendDramaPoint(*table.on(check), payer=table.dom))
        with refused("pool_limit"):
            table.do(AKI, SpendDramaPoint(*table.on(check)))
        assert (table.pool(check), table.points(table.rei), table.points(table.dom)) == (10, 10, 9)

    def test_an_enemy_can_be_left_with_no_dice_and_scores_the_base(self, table):
        check = table.call(table.guard, "Observation", 6)
        for _ in range(2):
            table.do(AKI, SpendDramaPoint(*table.on(check, table.guard), payer=table.rei, remove=True))
        with refused("pool_limit"):
            table.do(AKI, SpendDramaPoint(*table.on(check, table.guard), payer=table.rei, remove=True))
        rolled = table.do(GM, RollTest(*table.on(check, table.guard)), [])[0]
        assert (rolled.total, rolled.outcome, rolled.draw) == (6, "success", None)

    def test_nobody_removes_an_allys_dice_or_spends_anothers_points(self, table):
        check = table.call()
        with refused("wrong_side"):
            table.do(BEN, SpendDramaPoint(*table.on(check), payer=table.dom, remove=True))
        with refused("not_yours"):
            table.do(AKI, SpendDramaPoint(*table.on(check), payer=table.dom))

    def test_without_points_a_spend_is_refused_before_any_die_is_drawn(self, table):
        table.do(GM, SetPoints(table.rei, 0, "spent"))
        with refused("not_enough_points"):
            table.do(AKI, SpendDramaPoint(*table.on(table.call())), [])

    def test_dice_are_removed_only_before_the_enemy_rolls_and_the_storyguide_sees_who_has_yet_to_pass(self, table):
        check = table.contest()
        assert "or pass: Rei, Dom" in table.view(GM).cards[check].waiting.en
        table.do(AKI, Pass(check))
        assert "or pass: Dom" in table.view(GM).cards[check].waiting.en
        table.do(GM, RollTest(*table.on(check, table.guard)), [3, 8])
        with refused("out_of_turn"):
            table.do(BEN, SpendDramaPoint(*table.on(check, table.guard), payer=table.dom, remove=True))

    def test_allies_add_after_the_roll_only_under_the_house_rule_that_the_check_began_with(self, table):
        before = table.call()
        table.do(GM, SwitchHouseRule("allies_after_roll", on=True))
        table.do(AKI, RollTest(*table.on(before)), [2, 4, 6])
        with refused("out_of_turn"):
            table.do(BEN, SpendDramaPoint(*table.on(before), payer=table.dom))
        after = table.call()
        table.do(AKI, RollTest(*table.on(after)), [2, 4, 6])
        helped = table.do(BEN, SpendDramaPoint(*table.on(after), payer=table.dom), [5])[0]
        assert (helped.total, helped.terms.house_rules) == (22, ("allies_after_roll",))

    def test_points_never_work_on_a_free_roll(self, table):
        free = table.do(AKI, Say("3D10+7>=16"), [2, 4, 6])
        with refused("check_closed"):
            table.do(AKI, SpendDramaPoint(table.head, table.rei, 0))
        assert (len(free), table.state.checks) == (1, {})

    def test_the_odds_of_one_more_die_are_given_the_dice_on_the_table(self, table):
        check = table.call(difficulty=22)
        table.do(AKI, RollTest(*table.on(check)), [9, 4, 5])
        (forecast,) = table.forecast(AKI, SpendDramaPoint(*table.on(check)))
        assert forecast.odds.outcomes == {"success": Fraction(2, 10), "failure": Fraction(8, 10)}


class TestARolledTestStaysOpenUntil:
    @pytest.fixture
    def rolled(self, table):
        table.do(GM, StartSession())
        check = table.call()
        table.do(AKI, RollTest(*table.on(check)), [2, 4, 6])
        assert table.offered(AKI, check) == ["Accept", "Add a die"]
        return check

    def test_nobody_can_spend_on_it(self, table, rolled):
        assert only(table.do(GM, SetPoints(table.rei, 0, "lost")), Accepted).automatic
        assert not table.state.checks

    def test_the_storyguide_closes_it(self, table, rolled):
        assert only(table.do(GM, CloseCheck(rolled)), Accepted).result == 13

    def test_its_roller_goes_on_to_the_next(self, table, rolled):
        following = table.call()
        table.do(AKI, RollTest(*table.on(following)), [2, 4, 6])
        assert list(table.state.checks) == [following]

    def test_the_session_ends(self, table, rolled):
        assert only(table.do(GM, EndSession()), Accepted).thread == rolled

    def test_it_is_voided_which_returns_every_point_and_may_call_it_anew(self, table, rolled):
        for face in 8, 10:
            table.do(AKI, SpendDramaPoint(*table.on(rolled)), [face])
        table.do(GM, Void(rolled + 1, "wrong skill", roll_again=True))
        (anew,) = table.state.checks
        assert (table.points(table.rei), table.pool(anew)) == (10, 3)


class TestContests:
    def play(self, table, check, dom, guard):
        table.do(GM, RollTest(*table.on(check, table.guard)), guard)
        table.do(BEN, RollTest(*table.on(check, table.dom)), dom)
        return only(table.do(BEN, AcceptTest(*table.on(check, table.dom))), ContestDecided)

    def test_a_tie_goes_to_the_defender_or_is_a_draw_without_one(self, table):
        assert self.play(table, table.contest(), [6, 2], [8, 2]).winner == 1
        assert self.play(table, table.contest(defended=False), [6, 2], [8, 2]).winner is None

    def test_the_favoured_side_gets_its_bonus(self, table):
        decided = self.play(table, table.contest(favoured="initiator", advantage=4), [6, 2], [8, 2])
        assert (decided.totals, decided.winner) == ((18, 14), 0)

    @pytest.mark.parametrize("advantage", [1, 4])
    def test_an_advantage_with_no_side_asks_for_the_side(self, table, advantage):
        with refused("side_needed") as caught:
            table.contest(advantage=advantage)
        assert caught.value.field == "favoured"

    def test_adjust_gives_one_side_an_advantage(self, table):
        check = table.contest()
        table.do(GM, AdjustTest(*table.on(check, table.dom), advantage=4))
        with refused("one_side_only"):
            table.do(GM, AdjustTest(*table.on(check, table.guard), advantage=1))
        assert self.play(table, check, [6, 2], [8, 2]).totals == (18, 14)

    @pytest.mark.parametrize("advantage", [-1, 3])
    def test_an_advantage_is_one_two_four_or_eight(self, table, advantage):
        with refused("malformed"):
            table.contest(favoured="opponent", advantage=advantage)

    def test_a_hidden_npc_shows_the_numbers_of_its_roll_and_no_more(self, table):
        check = table.contest()
        assert table.guard not in table.view(AKI).characters
        assert [fact.value.en for fact in table.view(AKI).cards[check].sides[1].facts] == [
            "Perception 6",
            "2D10: Observation 2",
        ]

    def test_the_odds_know_what_the_other_side_has_rolled(self, table):
        check = table.contest()
        table.do(GM, RollTest(*table.on(check, table.guard)), [10, 10])
        (forecast,) = table.forecast(BEN, RollTest(*table.on(check, table.dom)))
        assert forecast.odds.outcomes == {
            "success": Fraction(1, 100),
            "failure": Fraction(80, 100),
            "fumble": Fraction(19, 100),
        }


class TestCorrections:
    def test_a_new_total_is_judged_and_takes_no_more_points(self, table):
        roll = table.do(AKI, RollTest(*table.on(table.call())), [2, 4, 7])[0]
        events = table.do(GM, Correct(roll.seq, "Good notes", total=26))
        assert (only(events, Corrected).after.outcome, table.state.checks) == ("critical", {})

    def test_a_contest_goes_on_from_it_and_a_finished_one_is_decided_anew(self, table):
        check = table.contest()
        roll = table.do(BEN, RollTest(*table.on(check, table.dom)), [2, 3])[0]
        with refused("decided_by_totals"):
            table.do(GM, Correct(roll.seq, "He wins", "success"))
        table.do(GM, Correct(roll.seq, "Darkness", total=17))
        guards = RollTest(*table.on(check, table.guard))
        assert table.forecast(GM, guards)[0].odds.outcomes["success"] == Fraction(5, 100)
        assert only(table.do(GM, guards, [9, 2]), ContestDecided).winner == 0
        assert only(table.do(GM, Correct(roll.seq, "Only dusk", total=15)), ContestDecided).winner == 1


def test_a_skill_on_one_sheet_is_the_same_kind_of_skill_for_the_whole_party(table):
    table.do(AKI, SetRow(table.rei, "skills", "Piloting", {"attribute": "agility", "professional": True}))
    check = table.do(GM, CallTest((table.rei, table.dom), "Piloting"))[1].thread
    terms = table.state.checks[check].side(table.dom).terms
    assert (terms.base, terms.barred) == (8, True)
    assert "only for a Drama Point" in table.view(BEN).cards[check].waiting.en


def test_a_character_made_for_its_points_cannot_spend_them_on_another(table):
    check = table.call()
    spare = table.do(AKI, TakeReadyMade("envoy"))[0].character.id
    with refused("not_in_play"):
        table.do(AKI, SpendDramaPoint(*table.on(check), spare))


def test_a_specialisation_is_pointed_out_and_takes_one_press_to_apply(table):
    check = table.call()
    assert table.view(AKI).cards[check].sides[0].facts[-1].value.en == "+2D10, if the Storyguide applies it"
    (button,) = [action for action in table.view(GM).cards[check].actions if not action.rare]
    table.do(GM, button.command)
    assert table.pool(check) == 5


def test_rolling_your_side_of_a_contest_saves_you_passing(table):
    check = table.contest()
    table.do(BEN, RollTest(*table.on(check, table.dom)), [2, 3])
    assert table.view(GM).cards[check].waiting.en.endswith("pass: Rei.")
