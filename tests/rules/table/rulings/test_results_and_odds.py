"""Every button gives its presser's chance, every result says whose it is, and rounds end with their combat."""

from fractions import Fraction
from itertools import product

import pytest

from takuroku.testing import AKI, BEN, GM, Table
from tests.rules.table.rulings.steps import gm, told


def chance(table, seat, check, label):
    (action,) = [action for action in table.view(seat).cards[check].actions if action.label.en.startswith(label)]
    (forecast,) = table.forecast(seat, action.command)
    return forecast.odds and forecast.odds.outcomes.get("success", 0)


def two_dice():
    """The worth of each throw of two d10 in Framewerk, or None for a fumble."""
    return [None if 1 in (a, b) else a + b if a == b else max(a, b) for a, b in product(range(1, 11), repeat=2)]


class TestOdds:
    def test_removing_a_die_in_a_contest_gives_the_chance_of_winning_it(self, tech):
        wins = sum(own is not None and (other is None or own > other) for own, other in product(two_dice(), repeat=2))
        check = tech.contest()
        assert (
            chance(tech, AKI, check, "Remove a die")
            == chance(tech, BEN, check, "Remove a die")
            == Fraction(wins, 10_000)
        )

    def test_and_in_an_enemys_test_the_chance_that_it_fails(self, tech):
        fails = sum(worth is None or 5 + worth < 12 for worth in two_dice())
        assert chance(tech, AKI, tech.call(tech.guard), "Remove a die") == Fraction(fails, 100)

    def test_a_casters_again_gives_the_chance_of_overcoming_the_resistance(self, cypher):
        cast, resistance = cypher.spell([5, 2], cypher.ogre)
        cypher.roll(resistance, cypher.ogre, [10, 10, 2, 1])
        # The ogre has 16, so Bo needs 11 on the dice: only a 10-10 does that.
        assert chance(cypher, BEN, cast, "Again") == Fraction(1, 100)

    def test_and_no_chance_at_all_while_nothing_is_at_stake(self, cypher):
        cast = cypher.call(cypher.bo, "Sorcery", None)
        cypher.roll(cast, cypher.bo, [5, 2])
        assert chance(cypher, BEN, cast, "Again") is None


class TestWhoseResultItIs:
    def test_a_test_that_the_next_one_accepts_is_named(self, tech):
        first, second = tech.call(tech.rei), tech.call(tech.rei, skill="Fireball")
        tech.on("roll_test", first, tech.rei, [2, 3])
        tech.on("roll_test", second, tech.rei, [9, 8])
        assert told(tech)[-1] == "Research test: Rei stands on 8. Failure."

    def test_a_folded_card_is_named(self, cypher):
        check = cypher.call(cypher.ada)
        cypher.roll(check, cypher.ada, [9, 2])
        card = cypher.view(BEN).cards[check]
        assert (card.resting, card.title.en) == (True, "Sword check (Ada)")

    def test_a_check_that_is_called_off_is_named(self, tech):
        gm(tech, "close_check", check=tech.contest())
        assert told(tech)[-1] == "The chase (Rei, Guard) is called off."

    @pytest.mark.parametrize(
        ("dice", "verdict"),
        [
            ([1, 10], "Rei 15 (Fumble), Guard 13: Guard wins."),
            ([2, 8], "Rei 13, Guard 13: Guard wins the tie, as the defender."),
        ],
    )
    def test_a_contest_says_why_where_the_totals_do_not(self, tech, dice, verdict):
        check = tech.contest()
        tech.on("roll_test", check, tech.rei, dice)
        tech.on("roll_test", check, tech.guard, [2, 4, 8])
        tech.on("accept_test", check, tech.rei)
        assert told(tech)[-1] == f"The chase: {verdict}"


class TestTheEndOfRounds:
    @pytest.mark.parametrize("ending", ["end_combat", "end_session"])
    def test_the_gm_is_asked_and_the_log_says_what_ended(self, cypher, ending):
        gm(cypher, "start_session")
        gm(cypher, "start_combat")
        gm(cypher, "use_heroism", character=cypher.ada)
        gm(cypher, "add_effect", character=cypher.bo, label="Burning", duration=3)
        gm(cypher, "add_effect", character=cypher.bo, label="Light", duration=6, unit="turns")
        view = cypher.view(GM)
        (action,) = [
            a for a in (*view.clock_actions, *view.session_actions) if a.command.__struct_config__.tag == ending
        ]
        assert (action.confirm, action.shows.en) == (True, "This ends Heroism (Ada), Burning (Bo).")
        lines = told(cypher, gm(cypher, ending) - 1)
        assert {"[ Ada ] Effect over: Heroism", "[ Bo ] Effect over: Burning", "Combat ends."} <= set(lines)
        assert [effect.label.en for effect in cypher.state.effects.values()] == ["Light"]

    def test_the_next_round_asks_before_it_ends_a_chance_to_avoid_death(self, cypher):
        gm(cypher, "start_combat")
        assert not cypher.view(GM).clock_actions[0].confirm
        gm(cypher, "declare_fall", character=cypher.ada, fall="death")
        next_round = cypher.view(GM).clock_actions[0]
        assert (next_round.confirm, next_round.shows.en) == (True, "This ends Death avoidance (Ada).")
        cypher.do(GM, next_round.command)
        assert told(cypher)[-1] == "It is now too late for Death avoidance to save Ada."


def test_those_who_cooperate_have_one_card(yuragi):
    check = yuragi.declare(who=(yuragi.rin, yuragi.taro))
    other_task = yuragi.declare(5, who=(yuragi.taro,))
    gm(
        yuragi,
        "cooperate",
        check=check,
        seen=0,
        partners=[{"character": c, "cap": 2} for c in (yuragi.rin, yuragi.taro)],
    )
    assert list(yuragi.view(BEN).cards) == [check, other_task]


@pytest.mark.parametrize(
    ("spelling", "skill"),
    [("【意志力】妙技", "Tenacity Feat"), ("fireball", "Fireball"), ("〈ＦＩＲＥＢＡＬＬ〉", "Fireball")],
)
def test_a_skill_is_found_however_it_is_typed(tech, spelling, skill):
    check = tech.call(tech.rei, skill=spelling)
    rating = tech.state.checks[check].sides[0].terms.rating
    assert (rating.skill, rating.level) == (skill, 2)


def test_also_in_cypher(cypher):
    gm(cypher, "set_row", character=cypher.bo, listing="skills", row="Fireball", cells={"level": 3})
    check = cypher.call(cypher.bo, "fireball")
    assert cypher.state.checks[check].sides[0].terms.rating.level == 3


@pytest.mark.usefixtures("percentile")
def test_the_card_and_the_accepted_line_give_a_games_own_grade():
    table = Table("percentile")
    robin = table.make(AKI, "Robin", skills={"Climb": {"level": 60}})
    side = {"check": gm(table, "call_check", characters=[robin], skill="Climb"), "character": robin}
    gm(table, "roll_check", [25], **side, seen=0)
    assert table.view(AKI).cards[side["check"]].sides[0].grade.en == "Hard success"
    gm(table, "accept_check", **side, seen=1)
    assert told(table)[-1] == "Climb check: Robin stands on 25. Hard success."
