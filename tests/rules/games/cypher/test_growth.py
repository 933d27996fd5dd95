import pytest

from takuroku.testing import AKI, BEN, GM, refused
from takuroku_projections.character_files import read_characters
from takuroku_rules.games.cypher.extras.growth import Award, DrawOwnCards
from takuroku_rules.games.cypher.extras.heroism import UseHeroism
from takuroku_rules.games.cypher.extras.purchases import AgreePurchase, DropPurchase, NamePrice, RequestSkill
from takuroku_rules.games.cypher.sheet import hand_of
from takuroku_rules.games.cypher.tarot import Hand
from takuroku_rules.sheets.sheet import Sheet
from takuroku_rules.table.characters.roster import CreateCharacter
from takuroku_rules.table.characters.sheet_edits import SetNumber, SetRow
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.rulings.overrule import Void
from takuroku_rules.table.sessions import EndSession, StartSession
from tests.support.character_files import ccfolia


def request(table, skill="Sword", price=4, **how):
    return table.do(AKI, RequestSkill(table.ada, skill, price, **how))[0].thread


def sword(table):
    return table.sheet(table.ada).rows("skills")["Sword"]["level"], table.points(table.ada)


class TestANewCharacter:
    def test_level_one_has_100_experience_and_two_points(self, table):
        cy = table.make(AKI, "Cy")
        assert (table.sheet(cy).numbers["experience"], table.points(cy)) == (100, 2)

    def test_starting_points_are_twice_the_level_or_once_with_a_plus_one(self, table):
        assert (table.points(table.ada), table.points(table.bo), table.points(table.ogre)) == (6, 2, 0)

    def test_starting_points_follow_a_level_and_a_plus_one_that_are_typed_in_later(self, table):
        cy = table.make(AKI, "Cy")
        table.do(GM, SetNumber(cy, "level", 4))
        table.do(AKI, SetRow(cy, "cards", "塔", {"plus_one": True}))
        assert table.points(cy) == 4

    def test_a_player_brings_a_character_in_at_its_level_for_all_to_see(self, table):
        (draft,) = read_characters(ccfolia(params=[("レベル", "5")]), table.game)
        assert table.do(AKI, draft.command)[0].character.points == 10
        assert table.told(BEN)[-1].endswith("(Level 5, Skill points 10).")

    def test_the_level_is_its_players_to_set_only_until_a_point_is_spent(self, table):
        cy = table.do(AKI, CreateCharacter("Cy", Sheet({"level": 5})))[0].character.id
        table.do(AKI, SetNumber(cy, "level", 3))
        table.do(AKI, SetNumber(cy, "experience", 400))
        table.do(AKI, UseHeroism(cy))
        with refused("forbidden"):
            table.do(AKI, SetNumber(cy, "level", 4))
        assert table.points(cy) == 5

    def test_four_distinct_cards_come_from_the_fair_dice_and_the_plus_one_halves_the_points(self, table):
        cy = table.make(AKI, "Cy", {"level": 3})
        table.do(AKI, DrawOwnCards(cy), [1, 1, 20])
        dealt = table.do(AKI, DrawOwnCards(cy, plus_one=True), [1], fair=True)[0]
        assert (hand_of(table.sheet(cy)), table.points(cy)) == (Hand((0, 1, 21), 2), 3)
        assert dealt.draw.dice == ((19, 1),)
        table.do(GM, Void(dealt.seq, "not meant"))
        assert (hand_of(table.sheet(cy)), table.points(cy)) == (Hand((0, 1, 21)), 6)

    def test_cards_are_drawn_once_and_no_plus_one_comes_after_the_first_roll(self, table):
        table.roll(table.call(table.ada), table.ada, [7, 2])
        for seat, character, plus_one in [(AKI, table.ada, False), (AKI, table.ada, True), (BEN, table.bo, True)]:
            with refused("no_cards_to_draw"):
                table.do(seat, DrawOwnCards(character, plus_one))

    def test_a_hidden_npcs_cards_are_drawn_in_secret(self, table):
        table.do(GM, DrawOwnCards(table.ogre), [22, 21, 20])
        assert any("The World" in line for line in table.told(GM))
        assert not any("The World" in line for line in table.told(AKI))

    @pytest.mark.parametrize(("card", "plus_one"), [("The Joker", True), ("The Sun", False), ("The Sun", True)])
    def test_a_sheet_holds_only_real_cards_three_and_a_plus_one(self, table, card, plus_one):
        with refused("bad_sheet"):
            table.do(BEN, SetRow(table.bo, "cards", card, {"plus_one": plus_one}))


class TestAwards:
    def test_the_gm_awards_experience_and_points_which_keep_between_sessions(self, table):
        table.do(GM, StartSession())
        table.do(GM, Award((table.ada, table.bo), 50, 3))
        table.do(GM, EndSession())
        table.do(GM, StartSession())
        assert (table.sheet(table.bo).numbers["experience"], table.points(table.bo)) == (150, 5)

    def test_a_void_takes_back_the_whole_award(self, table):
        table.do(GM, Award((table.ada,), 50, 3))
        table.do(GM, Void(table.head, "twice"))
        assert (table.sheet(table.ada).numbers["experience"], table.points(table.ada)) == (100, 6)

    def test_players_cannot_award_themselves(self, table):
        table.roll(table.call(table.ada), table.ada, [7, 2])
        for command, code in [
            (Award((table.ada,), 1), "forbidden"),
            (SetNumber(table.ada, "experience", 999), "forbidden"),
            (SetNumber(table.ada, "level", 9), "forbidden"),
            (SetRow(table.ada, "skills", "Sword", {"level": 9}), "forbidden"),
            (Say(":SP+5"), "game_points"),
        ]:
            with refused(code):
                table.do(AKI, command)


class TestPurchases:
    def test_nothing_is_bought_until_the_gm_approves(self, table):
        check = request(table)
        with refused("out_of_turn"):
            table.do(AKI, AgreePurchase(check, 0))
        assert sword(table) == (2, 6)
        table.do(GM, AgreePurchase(check, 0))
        assert (sword(table), table.state.checks) == ((3, 2), {})

    def test_a_new_skill_comes_with_its_attribute(self, table):
        table.do(GM, AgreePurchase(request(table, "Riding", levels=2, attribute="agility"), 0))
        assert table.sheet(table.ada).rows("skills")["Riding"] == {"level": 2, "attribute": "agility"}

    def test_the_gms_own_price_goes_back_to_the_player_who_pays_only_what_they_saw(self, table):
        check = request(table)
        table.do(GM, NamePrice(check, 0, 5))
        table.do(GM, NamePrice(check, 1, 6))
        with refused("terms_changed"):
            table.do(AKI, AgreePurchase(check, 1))
        table.do(AKI, AgreePurchase(check, 2))
        assert sword(table) == (3, 0)

    @pytest.mark.parametrize("seat", [GM, AKI])
    def test_a_request_that_is_declined_or_withdrawn_costs_nothing(self, table, seat):
        table.do(seat, DropPurchase(request(table), 0))
        assert (sword(table), table.state.checks) == ((2, 6), {})

    def test_points_spent_in_the_meantime_cannot_pay(self, table):
        check = request(table, price=6)
        table.do(AKI, UseHeroism(table.ada))
        with refused("not_enough_points"):
            table.do(GM, AgreePurchase(check, 0))

    def test_a_request_lapses_if_the_skill_changes(self, table):
        request(table)
        table.do(GM, SetRow(table.ada, "skills", "Sword", {"level": 5}))
        assert not table.state.checks

    @pytest.mark.parametrize(
        ("how", "code"),
        [
            ({"skill": "Bow", "price": 7}, "not_enough_points"),
            ({"skill": "筋力"}, "not_a_skill"),
            ({"skill": "Riding"}, "attribute_needed"),
            ({"levels": 49}, "bad_sheet"),
            ({"skill": "剣"}, "out_of_turn"),
        ],
    )
    def test_a_request_that_could_not_be_granted_is_refused_at_once(self, table, how, code):
        request(table)
        with refused(code):
            request(table, **how)

    def test_a_void_takes_back_the_level_and_returns_the_points(self, table):
        paid = table.do(GM, AgreePurchase(request(table), 0))[0]
        table.do(GM, Void(paid.seq, "wrong skill"))
        assert sword(table) == (2, 6)
