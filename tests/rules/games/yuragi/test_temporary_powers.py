import pytest
from msgspec.structs import replace

from takuroku.testing import AKI, BEN, GM, refused
from takuroku_rules.games.yuragi.calls import Narrate
from takuroku_rules.games.yuragi.extras.restating import Split, SplitPart
from takuroku_rules.games.yuragi.extras.temporary import GrantPower, RefuseRequest, RequestPower, SetCheckForPower
from takuroku_rules.table.characters.effects import EndEffect
from takuroku_rules.table.rulings.overrule import Void
from takuroku_rules.table.sessions import EndSession, StartSession


def grant(table, power="Ladder", who=None, **how):
    return table.do(GM, GrantPower(who or table.rin, power, **how))[0].effect.id


def ask(table):
    return table.do(AKI, RequestPower(table.rin, "Ladder", "The inn has one"))[0].thread


def check_for_it(table):
    return table.do(GM, SetCheckForPower(ask(table), 4, 1))[-1].thread


class TestHolding:
    def test_one_costs_no_token_and_is_outside_the_cap(self, table):
        grant(table)
        assert table.roll(table.ready(table.declare(4, 1), "Sword", "Ladder")).total == 4
        assert table.points(table.rin) == 2

    def test_a_character_holds_at_most_two(self, table):
        grant(table, "Ladder")
        grant(table, "Lamp", lasts="session")
        with refused("too_many_temporary"):
            grant(table, "Map")
        with refused("too_many_temporary"):
            table.do(AKI, RequestPower(table.rin, "Map", "Please"))
        assert grant(table, "Map", table.taro)

    def test_it_cannot_repeat_a_power_that_is_held(self, table):
        with refused("already_held"):
            grant(table, "sword")

    def test_a_player_neither_grants_nor_ends_one(self, table):
        with refused("forbidden"):
            table.do(AKI, GrantPower(table.rin, "Ladder"))
        with refused("forbidden"):
            table.do(AKI, EndEffect(grant(table)))


class TestExpiry:
    @pytest.mark.parametrize("powers", [("Ladder",), ("Sword",)])
    def test_one_for_a_check_goes_with_its_holders_next_roll_used_or_not(self, table, powers):
        grant(table)
        table.roll(table.ready(table.declare(who=(table.taro,)), "Fire", who=table.taro), who=table.taro)
        assert table.temporary() == ["Ladder"]
        table.roll(table.ready(table.declare(), *powers))
        assert table.temporary() == []

    def test_one_that_came_too_late_for_a_check_outlasts_it(self, table):
        check = table.ready(table.declare(), "Sword")
        grant(table)
        table.roll(check)
        table.do(GM, Narrate(check))
        assert table.temporary() == ["Ladder"]

    def test_one_for_a_check_cannot_serve_two_that_are_open_at_once(self, table):
        grant(table)
        first, second = (table.ready(table.declare(), "Sword", "Ladder") for _ in range(2))
        assert [table.roll(check).total for check in (first, second)] == [4, 2]

    def test_one_with_a_condition_lasts_until_the_sd_ends_it(self, table):
        with refused("condition_needed"):
            grant(table, lasts="condition")
        effect = grant(table, until="The owner wants it back")
        table.roll(table.ready(table.declare(), "Ladder"))
        assert table.temporary() == ["Ladder"]
        table.do(GM, EndEffect(effect))
        with refused("unknown_power"):
            table.submit(table.declare(), "Ladder")

    def test_one_lost_after_a_choice_is_locked_takes_its_die_with_it(self, table):
        effect = grant(table, lasts="session")
        check = table.ready(table.ready(table.together(), "Ladder"), "Fire", who=table.taro)
        table.lock(check, 1)
        table.do(GM, EndEffect(effect))
        assert table.roll(check, who=table.taro).total == 2

    @pytest.mark.parametrize("how", [{"lasts": "check"}, {"lasts": "session"}, {"until": "Dawn"}])
    def test_none_outlasts_the_session(self, table, how):
        table.do(GM, StartSession())
        grant(table, **how)
        table.do(GM, EndSession())
        assert table.temporary() == []

    def test_a_hidden_npcs_is_used_up_even_if_a_player_rolls(self, table):
        grant(table, who=table.spy)
        check = table.ready(table.ready(table.together(rin=1, spy=1), "Sword"), "Ladder", who=table.spy)
        table.lock(check, who=table.spy)
        table.roll(check)
        table.do(GM, Narrate(check))
        assert table.temporary(table.spy) == []

    @pytest.mark.parametrize(("since", "after"), [(["Lamp"], {"Ladder", "Lamp"}), (["Lamp", "Map"], {"Lamp", "Map"})])
    def test_a_void_brings_one_back_if_there_is_room(self, table, since, after):
        grant(table)
        rolled = table.roll(table.ready(table.declare(), "Ladder"))
        for power in since:
            grant(table, power)
        table.do(GM, Void(table.seq_of(rolled), "Wrong task"))
        assert set(table.temporary()) == after


class TestAsking:
    def test_the_sd_grants_a_request_in_one_click(self, table):
        request = ask(table)
        assert table.temporary() == []
        table.do(GM, table.buttons(GM, request)["Grant it"].command)
        assert (table.temporary(), table.state.checks) == (["Ladder"], {})

    def test_the_sd_may_refuse(self, table):
        table.do(GM, RefuseRequest(ask(table), "It burned down"))
        assert (table.temporary(), table.state.checks) == ([], {})

    def test_a_player_asks_for_their_own_character_and_one_thing_at_a_time(self, table):
        with refused("not_yours"):
            table.do(BEN, RequestPower(table.rin, "Ladder", "For her"))
        ask(table)
        with refused("proposal_pending"):
            ask(table)

    @pytest.mark.parametrize(("face", "won"), [(4, ["Ladder"]), (3, []), (1, [])])
    def test_a_check_that_is_set_for_it_wins_it_on_a_success(self, table, face, won):
        check = check_for_it(table)
        table.roll(table.ready(check, "Wit"), face)
        table.do(GM, Narrate(check))
        assert table.temporary() == won

    def test_its_place_is_kept_while_that_check_is_open(self, table):
        check_for_it(table)
        grant(table, "Lamp")
        with refused("too_many_temporary"):
            grant(table, "Map")

    def test_if_that_check_is_split_the_last_part_decides(self, table):
        check = check_for_it(table)
        table.do(GM, Split(check, 0, parts=(SplitPart(2, 1),) * 2))
        table.roll(table.ready(check, "Wit"))
        assert table.temporary() == []
        table.roll(table.ready(table.do(GM, Narrate(check))[-1].next, "Wit"))
        assert table.temporary() == ["Ladder"]

    def test_voiding_that_check_takes_it_back(self, table):
        rolled = table.roll(table.ready(check_for_it(table), "Wit"), 6)
        table.do(GM, Void(table.seq_of(rolled), "Wrong cap"))
        assert table.temporary() == []

    def test_the_sd_decides_how_long_it_lasts(self, table):
        request = table.do(AKI, RequestPower(table.rin, "Ladder", "The inn has one", until="Dawn"))[0].thread
        table.do(GM, replace(table.buttons(GM, request)["Grant it"].command, lasts="check"))
        table.roll(table.ready(table.declare(), "Ladder"))
        assert table.temporary() == []
