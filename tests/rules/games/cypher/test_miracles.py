import pytest

from takuroku.testing import AKI, BEN, GM, only, refused
from takuroku_rules.games.cypher.extras.falls import (
    AcceptFall,
    AvoidDeath,
    AvoidFaint,
    BrinkReached,
    DealDamage,
    DeclareFall,
    Wake,
)
from takuroku_rules.games.cypher.extras.heroism import UseHeroism
from takuroku_rules.table.characters.effects import AddEffect, EndEffect
from takuroku_rules.table.characters.points import SetPoints
from takuroku_rules.table.checks import CloseCheck
from takuroku_rules.table.rounds import EndCombat, MarkActed, NextRound, NextTurn, StartCombat
from takuroku_rules.table.rulings.overrule import Void


def rounds(table, count):
    for _ in range(count):
        table.do(GM, NextRound())


def fall(table, kind, hp=15, mp=9):
    table.do(GM, DealDamage((table.ada,), hp))
    table.do(GM, DealDamage((table.ada,), mp, resource="MP"))
    return only(table.do(GM, DeclareFall(table.ada, kind)), BrinkReached).thread


@pytest.fixture
def spared(table):
    table.do(GM, StartCombat())
    fall(table, "death")
    return table.do(AKI, AvoidDeath(table.ada))[0]


class TestTheClock:
    def test_effects_run_out_by_themselves_after_their_rounds_or_turns(self, table):
        table.do(AKI, AddEffect(table.ada, "Torch", 2, "turns"))
        table.do(AKI, AddEffect(table.ada, "Shield", 2))
        rounds(table, 2)
        table.do(GM, NextTurn())
        assert table.conditions(table.ada) == {"Torch"}
        table.do(GM, NextTurn())
        assert not table.conditions(table.ada)

    def test_a_combat_shows_who_has_acted_and_a_miracle_is_no_action(self, table):
        table.do(GM, StartCombat())
        table.do(BEN, MarkActed(table.bo))
        table.do(AKI, UseHeroism(table.ada))
        assert table.view(AKI).clock.acted == (table.bo,)


class TestHeroism:
    @pytest.mark.parametrize(("using", "value"), [("Strength", 4 + 2), ("Sword", 5 + 2), ("Bow", 3)])
    def test_it_raises_the_level_and_the_skills_that_the_character_has(self, table, using, value):
        check, sheet = table.call(table.ada, using), table.sheet(table.ada)
        table.do(AKI, UseHeroism(table.ada))
        assert table.roll(check, table.ada, [4, 2])[0].total == value + 4
        assert (table.points(table.ada), table.sheet(table.ada)) == (5, sheet)

    def test_it_has_no_cap(self, table):
        hero = table.make(AKI, "Hero", {"level": 50})
        table.do(AKI, UseHeroism(hero))
        assert table.roll(table.call(hero, "Will"), hero, [4, 2])[0].total == 56

    def test_it_lasts_ten_rounds_and_takes_what_depends_on_it_along(self, table):
        heroism = table.do(AKI, UseHeroism(table.ada))[1].effect.id
        table.do(BEN, AddEffect(table.bo, "Ward", 1, "turns", depends_on=heroism))
        rounds(table, 9)
        check = table.call(table.ada)
        assert table.conditions(table.bo) == {"Ward"}
        rounds(table, 1)
        assert not table.state.effects
        assert table.roll(check, table.ada, [4, 2])[0].total == 9

    def test_a_second_use_restarts_it_and_does_not_stack(self, table):
        heroism = table.do(AKI, UseHeroism(table.ada))[1].effect.id
        table.do(AKI, AddEffect(table.ada, "Ward", depends_on=heroism))
        rounds(table, 5)
        table.do(AKI, UseHeroism(table.ada))
        rounds(table, 9)
        assert table.conditions(table.ada) == {"heroism", "Ward"}
        assert table.roll(table.call(table.ada), table.ada, [4, 2])[0].total == 11

    def test_a_double_click_pays_once(self, table):
        table.do(AKI, UseHeroism(table.ada))
        with refused("no_change"):
            table.do(AKI, UseHeroism(table.ada))

    def test_it_cannot_be_had_without_a_point(self, table):
        with refused("not_enough_points"):
            table.do(GM, UseHeroism(table.ogre))

    @pytest.mark.parametrize(("later", "left"), [(1, [4]), (5, [])])
    def test_voiding_a_restart_leaves_what_remained_of_the_first_use(self, table, later, left):
        table.do(AKI, UseHeroism(table.ada))
        rounds(table, 5)
        paid = table.do(AKI, UseHeroism(table.ada))[0]
        rounds(table, later)
        table.do(GM, Void(paid.seq, "a slip"))
        assert [effect.rounds_left for effect in table.view(AKI).characters[table.ada].effects] == left
        assert table.points(table.ada) == 5


class TestDeathAvoidance:
    def test_it_is_paid_while_down_and_lifts_hp_and_mp_to_zero(self, table, spared):
        assert (table.vitals(table.ada), table.points(table.ada)) == ((0, 0), 5)
        assert table.conditions(table.ada) == {"spared", "unwakeable"}
        assert not table.state.checks

    def test_it_lowers_nothing(self, table):
        fall(table, "death", mp=1)
        table.do(AKI, AvoidDeath(table.ada))
        assert table.vitals(table.ada) == (0, 5)

    def test_it_needs_a_declared_death(self, table):
        fall(table, "faint")
        with refused("out_of_turn"):
            table.do(AKI, AvoidDeath(table.ada))

    @pytest.mark.parametrize("ending", [AcceptFall, CloseCheck, lambda _: NextRound()])
    def test_once_the_moment_has_passed_the_death_stands(self, table, ending):
        table.do(GM, ending(fall(table, "death")))
        with refused("out_of_turn"):
            table.do(AKI, AvoidDeath(table.ada))
        assert table.conditions(table.ada) == {"dead"}

    def test_only_the_fallen_characters_player_is_asked(self, table):
        brink = fall(table, "death")
        assert (table.offered(AKI, brink), table.offered(BEN, brink)) == (["Death avoidance", "Accept it"], [])
        with refused("not_yours"):
            table.do(BEN, AcceptFall(brink))

    def test_nobody_is_kept_waiting_for_a_character_with_no_points(self, table):
        table.do(GM, SetPoints(table.ada, 0, "spent"))
        table.do(GM, DeclareFall(table.ada, "death"))
        assert (table.conditions(table.ada), table.state.checks) == ({"dead"}, {})

    def test_area_attacks_miss_the_character_and_aimed_ones_do_not(self, table, spared):
        table.do(GM, DeclareFall(table.bo))
        table.do(GM, DealDamage((table.ada, table.bo), 4, area=True))
        assert (table.vitals(table.ada), table.vitals(table.bo)) == ((0, 0), (6, 6))
        table.do(GM, DealDamage((table.ada,), 4))
        assert table.vitals(table.ada) == (-4, 0)

    def test_nothing_wakes_them_in_that_combat(self, table, spared):
        for seat, command, code in [
            (GM, Wake(table.ada), "cannot_wake"),
            (AKI, AvoidFaint(table.ada), "cannot_wake"),
            (GM, DeclareFall(table.ada), "already_down"),
            (AKI, EndEffect(min(table.state.effects)), "forbidden"),
        ]:
            with refused(code):
                table.do(seat, command)
        table.do(GM, EndCombat())
        assert table.conditions(table.ada) == {"spared"}
        table.do(GM, Wake(table.ada))
        assert not table.conditions(table.ada)

    def test_the_gm_can_override_that_for_hot_blooded_combat(self, table, spared):
        table.do(GM, Wake(table.ada, hot_blooded=True))
        assert not table.conditions(table.ada)
        assert "[ Ada ] Wakes up (the GM's ruling: hot-blooded combat)" in table.told()

    def test_outside_a_combat_they_can_be_woken_at_once(self, table):
        fall(table, "death")
        table.do(AKI, AvoidDeath(table.ada))
        table.do(GM, Wake(table.ada))
        assert not table.conditions(table.ada)

    def test_a_void_brings_back_the_death_and_the_point_and_can_offer_the_choice_anew(self, table, spared):
        table.do(GM, Void(spared.seq, "a slip", roll_again=True))
        assert (table.vitals(table.ada), table.points(table.ada)) == ((-5, -3), 6)
        assert table.conditions(table.ada) == {"dead"}
        assert table.do(AKI, AvoidDeath(table.ada))

    def test_a_hidden_npc_is_hurt_falls_and_is_saved_out_of_sight(self, table):
        table.do(GM, SetPoints(table.ogre, 1, "a boss"))
        table.do(GM, DealDamage((table.ada, table.ogre), 80, area=True))
        table.do(GM, DeclareFall(table.ogre, "death"))
        assert table.view(GM).characters[table.ogre].actions["avoid_death"].command == AvoidDeath(table.ogre)
        table.do(GM, AvoidDeath(table.ogre))
        assert table.conditions(table.ogre) == {"spared"}
        assert not any(f'"{table.ogre}"' in (entry.body or "") for entry in table.entries(AKI))


class TestFaintAvoidance:
    @pytest.mark.parametrize(("mp", "vitals"), [(9, (1, 1)), (1, (1, 5))])
    def test_the_character_stays_up_with_at_least_one_hp_and_mp(self, table, mp, vitals):
        fall(table, "faint", mp=mp)
        table.do(AKI, AvoidFaint(table.ada))
        assert (table.vitals(table.ada), table.points(table.ada), table.conditions(table.ada)) == (vitals, 5, set())
        with refused("out_of_turn"):
            table.do(AKI, AvoidFaint(table.ada))

    def test_a_number_that_needs_no_raising_is_said_to_stay(self, table):
        fall(table, "faint", mp=1)
        table.do(AKI, AvoidFaint(table.ada))
        said = [line.text.en.split(" (")[0] for line in table.lines() if line.kind == "sheet"]
        assert "[ Ada ] MP : stays at 5" in said
        assert "[ Ada ] MP : 5 → 5" not in said

    def test_it_does_not_wake_one_who_has_accepted_the_faint(self, table):
        table.do(AKI, AcceptFall(fall(table, "faint")))
        with refused("out_of_turn"):
            table.do(AKI, AvoidFaint(table.ada))

    def test_it_is_no_answer_to_a_death_declared_in_the_meantime(self, table):
        fall(table, "faint")
        table.do(GM, DeclareFall(table.ada, "death"))
        with refused("out_of_turn"):
            table.do(AKI, AvoidFaint(table.ada))
