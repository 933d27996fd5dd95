"""What a void does to the numbers."""

import pytest

from takuroku.testing import AKI, BEN, GM, refused
from takuroku_projections.verification import verify_entries
from takuroku_rules.table.rulings import history
from tests.rules.table.rulings.steps import correct, gm, hp, told, typed, void


def spend_on_a_test(tech):
    check = tech.call(tech.rei)
    roll = tech.on("roll_test", check, tech.rei, [2, 3])[0].seq
    tech.on("spend_drama_point", check, tech.rei, [9])
    return roll


class TestANumberThatWasSetSince:
    def test_a_refresh_is_not_topped_up(self, tech):
        roll = spend_on_a_test(tech)
        refresh = gm(tech, "refresh_drama_points")
        void(tech, roll)
        assert tech.points(tech.rei) == 10
        assert told(tech)[-1] == f"[ Rei ] Drama Points stays as it was set at #{refresh}"

    def test_only_what_was_spent_after_the_refresh_comes_back(self, tech):
        check = tech.call(tech.rei)
        roll = tech.on("roll_test", check, tech.rei, [2, 3])[0].seq
        tech.on("spend_drama_point", check, tech.rei, [9])
        gm(tech, "refresh_drama_points")
        tech.on("spend_drama_point", check, tech.rei, [7])
        void(tech, roll)
        assert tech.points(tech.rei) == 10

    @pytest.mark.parametrize("order", [(0, 1), (1, 0)])
    def test_voiding_the_spend_and_the_refresh_in_either_order_leaves_neither(self, tech, order):
        entries = spend_on_a_test(tech), gm(tech, "refresh_drama_points")
        for place in order:
            void(tech, entries[place])
        assert tech.points(tech.rei) == 10

    def test_hot_soul_that_the_master_set_back_after_despair_is_not_doubled(self, steam):
        roll = steam.despair()
        gm(steam, "set_points", character=steam.sydney, points=3, reason="Mercy")
        void(steam, roll)
        assert (steam.points(steam.sydney), steam.effects()) == (3, {})

    def test_a_gift_that_despair_has_since_taken_goes_back_to_its_giver_alone(self, steam):
        gift = gm(steam, "give_hot_soul", giver=steam.sydney, receiver=steam.bea, seen=3)
        steam.despair(steam.bea)
        void(steam, gift)
        assert (steam.points(steam.sydney), steam.points(steam.bea)) == (3, 0)

    @pytest.mark.parametrize(
        "setting",
        [
            {"type": "say", "text": ":HP=40"},
            {"type": "set_resource", "label": "HP", "resource": {"value": 40, "max": 60}},
            {"type": "edit_resource", "label": "HP", "value": 40},
        ],
    )
    def test_a_resource_that_was_typed_in_stays(self, table, setting):
        damage = typed(table, ":HP-5")
        table.do(AKI, setting | {"character": table.garo})
        void(table, damage)
        assert hp(table, table.garo) == 40

    def test_a_refresh_counts_for_a_character_who_was_already_full(self, tech):
        roll = spend_on_a_test(tech)
        award = gm(tech, "set_points", character=tech.rei, points=10, reason="Well played")
        with refused("no_change"):
            gm(tech, "refresh_drama_points")
        gm(tech, "set_points", character=tech.dom, points=4, reason="Shaken")
        gm(tech, "refresh_drama_points")
        for subject in award, roll:
            void(tech, subject)
            assert tech.points(tech.rei) == 10

    @pytest.mark.parametrize(
        ("setting", "dice"),
        [
            ({"type": "say", "text": ":HP=1D100"}, [55]),
            ({"type": "set_resource", "label": "HP", "resource": {"value": 55, "max": 70}}, None),
            ({"type": "edit_resource", "label": "HP", "value": 55, "max": 70}, None),
        ],
    )
    def test_a_resource_that_was_set_to_what_it_was_stays_until_that_is_voided(self, table, setting, dice):
        damage = typed(table, ":HP-5")
        set_at = table.do(AKI, setting | {"character": table.garo}, dice)[0].seq
        void(table, damage)
        assert hp(table, table.garo) == 55
        void(table, set_at)
        assert hp(table, table.garo) == 60

    def test_a_bought_level_that_was_set_to_what_it_was_stays(self, cypher):
        request = gm(cypher, "request_skill", character=cypher.ada, skill="Dodge", price=1)
        payment = gm(cypher, "agree_purchase", check=request, seen=0)
        attribute = cypher.sheet(cypher.ada).rows("skills")["Dodge"]["attribute"]
        options = next(c.options for c in cypher.game.layout.listing("skills").columns if c.key == "attribute")
        other = next(option.value for option in options if option.value != attribute)
        gm(
            cypher,
            "set_row",
            character=cypher.ada,
            listing="skills",
            row="Dodge",
            cells={"level": 1, "attribute": other},
        )
        void(cypher, payment)
        assert cypher.state.characters[cypher.ada].sheet.rows("skills")["Dodge"]["level"] == 1

    def test_a_new_maximum_does_not_set_the_value(self, table):
        damage = typed(table, ":HP-5")
        table.do(AKI, {"type": "edit_resource", "character": table.garo, "label": "HP", "max": 70})
        void(table, damage)
        assert hp(table, table.garo) == 60

    def test_damage_that_death_avoidance_had_partly_mended_leaves_what_there_was(self, cypher):
        damage = gm(cypher, "deal_damage", characters=[cypher.ada], amount=16)
        gm(cypher, "declare_fall", character=cypher.ada, fall="death")
        gm(cypher, "avoid_death", character=cypher.ada)
        void(cypher, damage)
        assert hp(cypher, cypher.ada) == 10


class TestWhatCannotBeTakenBack:
    def test_an_award_that_was_spent_waits_for_the_spend(self, cypher):
        gm(cypher, "set_points", character=cypher.ada, points=0, reason="Poor")
        award, spend = (
            gm(cypher, "award", characters=[cypher.ada], skill_points=1),
            gm(cypher, "use_heroism", character=cypher.ada),
        )
        with refused("void_first") as caught:
            void(cypher, award)
        assert f"Void #{spend} first" in caught.value.text.en
        void(cypher, spend)
        void(cypher, award)
        assert (cypher.points(cypher.ada), cypher.conditions(cypher.ada)) == (0, set())

    def test_a_rulings_own_change_cannot_be_voided(self, table):
        void(table, typed(table, ":HP-5"))
        with refused("not_a_roll"):
            void(table, table.head)

    def test_a_change_too_far_back_is_refused_and_a_roll_that_touched_no_sheet_is_not(self, table, monkeypatch):
        monkeypatch.setattr(history, "MAX_RULING_REACH", 3)
        damage, roll = typed(table, ":HP-5"), typed(table, "2D6", [1, 2])
        for _ in range(4):
            typed(table, "And so on")
        with refused("limit"):
            void(table, damage)
        void(table, roll)


class TestOneCharactersLine:
    def test_of_an_award(self, cypher):
        gm(cypher, "award", characters=[cypher.ogre, cypher.ada, cypher.bo], experience=40, skill_points=2)
        void(cypher, cypher.head)
        held = [(cypher.points(c), cypher.sheet(c).numbers["experience"]) for c in (cypher.ada, cypher.bo, cypher.ogre)]
        assert held == [(8, 140), (2, 100), (2, 140)]
        assert verify_entries(cypher.id, cypher.entries(AKI)).ok

    def test_of_a_refresh(self, tech):
        for character in tech.rei, tech.dom:
            gm(tech, "set_points", character=character, points=4, reason="A long night")
        void(tech, gm(tech, "refresh_drama_points"))
        assert (tech.points(tech.rei), tech.points(tech.dom)) == (4, 10)

    def test_of_damage(self, cypher):
        void(cypher, gm(cypher, "deal_damage", characters=[cypher.ada, cypher.bo], amount=4, area=True))
        assert (hp(cypher, cypher.ada), hp(cypher, cypher.bo)) == (10, 6)

    def test_but_both_halves_of_a_gift_go_and_a_hidden_giver_stays_hidden(self, steam):
        gm(steam, "give_hot_soul", giver=steam.baron, receiver=steam.bea, seen=17, points=5)
        gift = steam.head
        void(steam, gift)
        assert (steam.points(steam.baron), steam.points(steam.bea)) == (17, 2)
        assert not any("Baron" in line or "17" in line for line in told(steam, gift, BEN))
        assert verify_entries(steam.id, steam.entries(BEN)).ok


class TestTypedChanges:
    def test_a_flat_change_can_be_challenged_and_voided(self, table):
        damage = typed(table, ":HP-50")
        assert table.lines()[-1].disputable
        table.do(BEN, {"type": "challenge", "seq": damage, "reason": "It was 5"})
        void(table, damage)
        assert (hp(table, table.garo), table.state.disputes) == (60, {})

    @pytest.mark.parametrize(
        ("line", "total", "left"),
        [(":HP-1D6", 20, 40), (":HP+1D6", 20, 80), (":HP=1D6", 20, 20), (":HP-1D6+3", -7, 53)],
    )
    def test_a_resource_follows_its_corrected_roll_and_a_void_takes_both_back(self, table, line, total, left):
        roll = typed(table, line, [3])
        correct(table, roll, total=total)
        assert hp(table, table.garo) == left
        void(table, roll)
        assert hp(table, table.garo) == 60

    def test_a_correction_leaves_a_number_that_was_set_since(self, table):
        roll = typed(table, ":HP-1D6", [3])
        setting = typed(table, ":HP=10")
        correct(table, roll, total=20)
        assert hp(table, table.garo) == 10
        void(table, setting)
        assert hp(table, table.garo) == 40


class TestEffects:
    def test_a_power_of_last_session_does_not_return(self, yuragi):
        gm(yuragi, "start_session")
        gm(yuragi, "grant_power", character=yuragi.rin, power="Torch")
        roll = yuragi.roll(yuragi.ready(yuragi.declare(), "Torch"), 4)
        gm(yuragi, "end_session")
        void(yuragi, roll.seq)
        assert yuragi.temporary() == []
        assert "Torch does not come back" in told(yuragi)[-1]

    def test_a_power_for_one_check_passes_to_the_next_check_and_returns_with_that(self, yuragi):
        gm(yuragi, "grant_power", character=yuragi.rin, power="Torch")
        first, second = (yuragi.roll(yuragi.ready(yuragi.declare(), power), 4) for power in ("Torch", "Sword"))
        void(yuragi, first.seq)
        assert yuragi.temporary() == []
        void(yuragi, second.seq)
        assert yuragi.temporary() == ["Torch"]

    def test_despair_returns_when_the_last_gift_that_could_have_lifted_it_goes(self, steam):
        steam.despair()
        gifts = [gm(steam, "give_hot_soul", giver=steam.baron, receiver=steam.sydney, seen=n) + 1 for n in (17, 16)]
        void(steam, gifts[0])
        assert "despair" not in steam.effects()
        void(steam, gifts[1])
        assert "despair" in steam.effects()

    def test_heroism_that_was_used_again_runs_on_from_the_second_use(self, cypher):
        first = gm(cypher, "use_heroism", character=cypher.ada)
        gm(cypher, "next_round")
        second = gm(cypher, "use_heroism", character=cypher.ada)
        void(cypher, first)
        assert [effect.expires for effect in cypher.state.effects.values()] == [11]
        void(cypher, second)
        assert (cypher.state.effects, cypher.points(cypher.ada)) == ({}, 6)


class TestClosingWhatWasNeverRolled:
    @pytest.mark.parametrize("closing", ["close_check", "end_session", "remove_character"])
    def test_a_point_paid_for_an_absent_ally_comes_back(self, tech, closing):
        gm(tech, "start_session")
        check = tech.call(tech.dom)
        tech.on("spend_drama_point", check, tech.dom, payer=tech.rei)
        gm(
            tech,
            closing,
            **{"close_check": {"check": check}, "remove_character": {"character": tech.dom}}.get(closing, {}),
        )
        assert tech.points(tech.rei) == 10

    def test_not_on_top_of_a_refresh_and_not_twice(self, tech):
        check = tech.call(tech.dom)
        tech.on("spend_drama_point", check, tech.dom, payer=tech.rei)
        gm(tech, "refresh_drama_points")
        tech.on("spend_drama_point", check, tech.dom, payer=tech.rei)
        second = tech.head
        gm(tech, "close_check", check=check)
        assert tech.points(tech.rei) == 10
        void(tech, second)
        assert tech.points(tech.rei) == 10

    def test_a_point_on_a_side_that_did_roll_stays_spent(self, tech):
        check = tech.contest()
        tech.on("spend_drama_point", check, tech.rei)
        tech.on("spend_drama_point", check, tech.guard, payer=tech.dom, remove=True)
        tech.on("roll_test", check, tech.rei, [2, 5, 9])
        tech.do(GM, {"type": "close_check", "check": check})
        assert (tech.points(tech.rei), tech.points(tech.dom)) == (9, 10)

    @pytest.mark.parametrize(("set_to", "left"), [(None, 4), (2, 2)])
    def test_the_cost_of_a_locked_art_comes_back_unless_the_number_was_set_since(self, yuragi, set_to, left):
        check = yuragi.ready(yuragi.together(), "Sword")
        yuragi.ready(check, "Fire", who=yuragi.taro)
        yuragi.lock(check, art="Flash")
        if set_to:
            typed(yuragi, f":MP={set_to}")
        gm(yuragi, "close_check", check=check)
        assert yuragi.mp() == left


def test_a_number_that_goes_back_in_part_is_not_said_to_stay(cypher):
    damage = gm(cypher, "deal_damage", characters=[cypher.ada], amount=16)
    gm(cypher, "declare_fall", character=cypher.ada, fall="death")
    raised = gm(cypher, "avoid_death", character=cypher.ada) + 1
    void(cypher, damage)
    assert told(cypher)[-2:] == [
        f"[ Ada ] HP: 6 of the change is not taken back, as #{raised} has set it since",
        "[ Ada ] HP : 0 → 10 (voided)",
    ]
