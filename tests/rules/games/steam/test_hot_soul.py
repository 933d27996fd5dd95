"""Despair, its after-effect, and recovery."""

import msgspec
import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, moves, refused
from takuroku_rules.games.steam.commands import RollCheck
from takuroku_rules.games.steam.extras.hot_soul import DescribeAfterEffect, GiveHotSoul
from takuroku_rules.table.characters.effects import AddEffect, EndEffect
from takuroku_rules.table.characters.points import SetPoints
from takuroku_rules.table.characters.removal import RemoveCharacter
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.rulings.overrule import Void
from takuroku_rules.table.settings import SwitchHouseRule
from takuroku_rules.values.limits import MAX_EFFECTS


def give_one(table):
    return table.do(BEN, GiveHotSoul(table.bea, table.sydney, table.points(table.bea)))[0].seq


class TestDespair:
    def test_two_ones_on_three_dice_take_every_point_in_the_same_step_and_the_total_stands(self, table):
        roll = table.roll(table.call(), 1, 1, 6)[0]
        assert (roll.reading.despair, roll.reading.level, roll.outcome) == (True, 0, "success")
        assert (table.points(table.sydney), set(table.effects())) == (0, {"despair", "after_effect"})
        assert [die.mark for die in roll.line(table.viewpoint(BEN)).dice[0].dice] == ["bad", "bad", "plain"]

    @pytest.mark.parametrize("faces", [(1, 1), (1, 2, 2), (1, 6, 6, 6, 6)])
    def test_it_takes_both_hot_soul_and_two_ones(self, table, faces):
        assert not table.roll(table.call(), *faces)[0].reading.despair
        assert (table.points(table.sydney), table.effects()) == (3, {})

    @pytest.mark.parametrize(("faces", "level"), [((1, 1, 6, 6), -1), ((1, 1, 1), -5), ((1, 2, 6, 6), 7)])
    def test_under_the_house_rule_it_makes_the_level_minus_one_at_best(self, table, faces, level):
        table.do(GM, SwitchHouseRule("despair_fails", on=True))
        roll = table.roll(table.call(), *faces)[0]
        assert (roll.reading.level, roll.total, roll.terms.house_rules) == (level, sum(faces) + 5, ("despair_fails",))

    def test_the_odds_count_the_house_rule(self, table):
        table.do(GM, SwitchHouseRule("despair_fails", on=True))
        odds = table.forecast(AKI, RollCheck(table.call(difficulty=-20), table.sydney, 0, 3))[0].odds
        assert odds.outcomes["failure"] == odds.risks[0].chance

    def test_a_check_keeps_the_house_rules_that_it_was_called_under(self, table):
        check = table.call()
        table.do(GM, SwitchHouseRule("despair_fails", on=True))
        assert table.roll(check, 1, 1, 6)[0].outcome == "success"

    def test_filling_the_table_with_effects_is_no_shelter(self, table):
        for _ in range(MAX_EFFECTS - 1):
            table.do(AKI, AddEffect(table.sydney, "Lucky"))
        with refused("limit"):
            table.roll(table.call(), 1, 1, 6)

    def test_a_hidden_npcs_despair_shows_its_dice_and_not_its_sheet(self, table):
        table.despair(table.baron)
        assert (table.points(table.baron), table.knowledge.public.effects) == (0, {})
        assert table.last_words(AKI).endswith("Despair")
        seen = msgspec.json.encode([entry.body for entry in table.entries(AKI)])
        assert b"CANARY" not in seen
        assert b"points_changed" not in seen


class TestTheAfterEffect:
    def test_the_master_is_prompted_to_describe_it(self, table):
        table.despair()
        prompt = "Describe Sydney's after-effect"
        assert prompt in [action.label.en for action in table.view(GM).actions.values()]
        table.do(GM, DescribeAfterEffect(table.effects()["after_effect"].id, "時計が逆回り"))
        assert table.view(WATCHER).characters[table.sydney].effects[1].label.ja == "後遺症：時計が逆回り"
        assert prompt not in [action.label.en for action in table.view(GM).actions.values()]

    def test_it_outlasts_despair_and_only_the_master_clears_it(self, table):
        table.despair()
        give_one(table)
        clear = EndEffect(table.effects()["after_effect"].id)
        with refused("forbidden"):
            table.do(AKI, clear)
        table.do(GM, clear)
        assert not table.effects()

    def test_no_other_effect_can_be_described(self, table):
        table.despair()
        with refused("unknown_effect"):
            table.do(GM, DescribeAfterEffect(table.effects()["despair"].id, "Gloom"))


class TestTheGift:
    def test_it_moves_points_and_ends_despair(self, table):
        table.despair()
        (gift,) = (action for action in table.view(BEN).actions.values() if action.label.en == "Give Hot Soul")
        table.do(BEN, gift.command)
        assert (table.points(table.bea), table.points(table.sydney)) == (1, 1)
        assert "despair" not in table.effects()
        assert table.last_words() == "Sydney rises from Despair."

    def test_it_goes_only_to_one_who_has_fewer(self, table):
        with refused("not_fewer"):
            give_one(table)
        with refused("not_fewer"):
            table.do(AKI, GiveHotSoul(table.sydney, table.sydney, 3))
        table.do(GM, SetPoints(table.bea, 3, "Even"))
        with refused("not_fewer"):
            give_one(table)

    def test_giving_everything_is_allowed_and_is_not_despair(self, table):
        with refused("not_enough_points"):
            table.do(AKI, GiveHotSoul(table.sydney, table.bea, 3, points=4))
        table.do(AKI, GiveHotSoul(table.sydney, table.bea, 3, points=3))
        assert (table.points(table.sydney), table.points(table.bea), table.effects()) == (0, 5, {})

    def test_nobody_gives_anothers_points(self, table):
        with refused("not_yours"):
            table.do(BEN, GiveHotSoul(table.sydney, table.bea, 3))

    def test_a_double_click_gives_once(self, table):
        gift = GiveHotSoul(table.baron, table.bea, 17)
        table.do(GM, gift)
        with refused("terms_changed"):
            table.do(GM, gift)

    def test_a_hidden_npcs_points_stay_hidden_whether_it_gives_or_receives(self, table):
        given = table.do(GM, GiveHotSoul(table.baron, table.bea, 17))
        table.do(GM, SetPoints(table.baron, 1, "Spent"))
        received = table.do(GM, GiveHotSoul(table.bea, table.baron, 3))
        for secret, public in given, received:
            assert (secret.character, bool(secret.to), public.character, public.to) == (
                table.baron,
                True,
                table.bea,
                None,
            )

    def test_the_master_ends_despair_by_setting_points(self, table):
        table.despair()
        table.do(GM, SetPoints(table.sydney, 2, "A letter from home"))
        assert set(table.effects()) == {"after_effect"}


class TestVoiding:
    def test_voiding_a_roll_that_caused_despair_gives_the_points_back_and_a_second_void_is_refused(self, table):
        void = Void(table.despair(), "The wrong character rolled")
        table.do(GM, void)
        assert (table.points(table.sydney), table.effects()) == (3, {})
        with refused("already_voided"):
            table.do(GM, void)
        assert table.points(table.sydney) == 3

    def test_an_after_effect_that_was_described_goes_too(self, table):
        roll = table.despair()
        table.do(GM, DescribeAfterEffect(table.effects()["after_effect"].id, "Sparks"))
        table.do(GM, Void(roll, "Mistake", roll_again=True))
        assert (table.points(table.sydney), table.effects(), len(table.state.checks)) == (3, {}, 1)

    def test_a_hidden_npc_gets_its_points_back_in_secret(self, table):
        table.do(GM, Void(table.despair(table.baron), "Mistake"))
        assert (table.points(table.baron), table.effects(table.baron)) == (17, {})
        assert "points" not in {line.kind for line in table.lines(AKI)}

    def test_voiding_the_gift_brings_despair_back(self, table):
        table.despair()
        table.do(GM, Void(give_one(table), "Too far apart"))
        assert (table.points(table.bea), table.points(table.sydney)) == (2, 0)
        assert "despair" in table.effects()

    def test_voiding_the_roll_and_then_the_gift_leaves_all_as_it_began(self, table):
        roll = table.despair()
        gift = give_one(table)
        table.do(GM, Void(roll, "Mistake"))
        assert table.points(table.sydney) == 4
        table.do(GM, Void(gift, "Not needed after all"))
        assert (table.points(table.bea), table.points(table.sydney), table.effects()) == (2, 3, {})


def test_whatever_bots_do_a_character_in_despair_has_no_hot_soul_and_despairs_once(table):
    table.despair()
    for _ in moves(table, 400):
        despairing = [effect.character for effect in table.state.effects.values() if effect.kind == "despair"]
        assert len(despairing) == len(set(despairing))
        assert not any(map(table.points, despairing))


class TestMakingCharactersForTheirPoints:
    def test_a_further_character_cannot_give_until_it_is_in_play(self, table):
        table.despair()
        spare = table.do(AKI, TakeReadyMade("surgeon"))[0].character.id
        with refused("not_in_play"):
            table.do(AKI, GiveHotSoul(spare, table.sydney, 2))
        table.call(spare)
        table.do(AKI, GiveHotSoul(spare, table.sydney, 2))
        assert table.points(table.sydney) == 1

    def test_one_that_has_given_cannot_be_removed_and_made_again(self, table):
        table.despair()
        table.do(BEN, GiveHotSoul(table.bea, table.sydney, 2, 2))
        with refused("forbidden"):
            table.do(BEN, RemoveCharacter(table.bea))
