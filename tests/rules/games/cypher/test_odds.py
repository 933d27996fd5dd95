from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from takuroku.testing import refused
from takuroku_events.fairness.dice import GivenDice
from takuroku_rules.games import game_named
from takuroku_rules.games.cypher.odds import Contender, check_odds, contest_odds, luck_odds, mean
from takuroku_rules.games.cypher.rules import Reading, Standing
from takuroku_rules.games.cypher.tarot import Hand
from takuroku_rules.notation import parse

FUMBLE = -1000
DEPTH = 12


def die(mode, base=0):
    """icepool's own account of the total, cut off after DEPTH added throws."""
    pairs = icepool.map(lambda a, b: (min(a, b), max(a, b)), icepool.d10, icepool.d10)
    throw = pairs if mode == "2D10H" else icepool.d10.map(lambda face: (face, face))

    def worth(then, one):
        return throw.map(lambda low, high: 10 + then if low == 10 else one if high == 1 else high, star=True)

    added = icepool.Die([1])
    for _ in range(DEPTH):
        added = worth(added, 1)
    return worth(added, FUMBLE - base) + base


def quick(text):
    return parse(text, game_named("cypher").quick)


class TestTheRulebooksFigures:
    def test_the_higher_of_two_d10_has_a_mean_of_7_15(self):
        first_throws = (Reading((throw,)).value for throw in product(range(1, 11), repeat=2))
        assert Fraction(sum(first_throws), 100) == Fraction("7.15") == icepool.d10.highest(2).mean()

    def test_with_its_added_throws_the_mean_is_65_ninths(self):
        assert mean("2D10H") == Fraction(65, 9)

    def test_a_random_check_has_a_lower_mean_and_ten_times_the_chance_of_an_added_throw(self):
        assert mean("1D10") == Fraction(55, 9)
        assert check_odds("2D10H", 0, 11).outcomes["success"] == Fraction(1, 100)
        assert check_odds("1D10", 0, 11).outcomes["success"] == Fraction(1, 10)

    def test_the_random_check_is_the_better_choice_only_from_eleven_above_the_check_value(self):
        def chance(mode, target):
            return check_odds(mode, 0, target).outcomes["success"]

        assert [target for target in range(1, 31) if chance("1D10", target) > chance("2D10H", target)] == [
            *range(11, 31)
        ]


class TestChecks:
    @pytest.mark.parametrize("mode", ["2D10H", "1D10"])
    def test_icepool_agrees_exactly_on_every_target_within_its_depth(self, mode):
        totals = die(mode, 3)
        for target in range(-2, 60):
            odds = check_odds(mode, 3, target).outcomes
            assert odds["success"] == totals.probability(">=", target)
            assert odds["fumble"] == totals.probability(FUMBLE)

    def test_a_far_target_is_unlikely_and_never_impossible(self):
        assert check_odds("1D10", 0, 1001).outcomes["success"] == Fraction(1, 10**100)


class TestContests:
    def test_two_equal_sides_tie_with_the_chance_that_the_whole_series_gives(self):
        faces = [Fraction(2 * face - 1, 100) for face in range(1, 10)] + [Fraction(18, 100)]
        tie = sum(chance**2 for chance in faces) / (1 - Fraction(1, 100) ** 2) - faces[0] ** 2
        odds = contest_odds("2D10H", Contender(4, False), [], [Contender(4, False)]).outcomes
        assert odds["intermediate"] == tie
        assert odds["success"] == (1 - tie - Fraction(1, 100) ** 2) / 2

    def test_against_a_passive_side_someone_wins_unless_both_fumble(self):
        for first, second in product((-20, 3, 4, 17, 40), repeat=2):
            active, passive = Contender(first, False), Contender(second, True)
            wins = (
                contest_odds("2D10H", a, [], [b]).outcomes["success"] for a, b in [(active, passive), (passive, active)]
            )
            assert sum(wins) == 1 - Fraction(1, 100) ** 2

    @pytest.mark.parametrize("mode", ["2D10H", "1D10"])
    @pytest.mark.parametrize("passive", [False, True])
    def test_icepool_agrees_on_a_contest_of_four_up_to_the_throws_that_it_leaves_out(self, mode, passive):
        def keys(totals, is_passive):
            return totals * 2 + int(is_passive)

        best = icepool.highest(keys(die("2D10H", 14), True), keys(die("2D10H", -1), False), 2 * 9)
        own = keys(die(mode, 3), passive)
        rivals = [Contender(14, True), Contender(-1, False)]
        odds = contest_odds(mode, Contender(3, passive), [Standing.of(9, passive=False)], rivals).outcomes
        assert abs(odds["success"] - (own > best).probability(True)) < Fraction(1, 10**DEPTH)
        assert abs(odds["intermediate"] - (own == best).probability(True)) < Fraction(1, 10**DEPTH)

    def test_against_totals_already_rolled_it_is_a_plain_check(self):
        rolled = [Standing.of(14, passive=True), Standing.of(30, passive=False, fumble=True)]
        assert contest_odds("1D10", Contender(5, False), rolled, []) == check_odds("1D10", 5, 15)

    def test_the_largest_contest_has_odds_that_can_be_written_out(self):
        rivals = [Contender(base, False) for base in range(-50, -21)]
        odds = contest_odds("1D10", Contender(112, False), [], rivals)
        assert sum(Fraction(str(chance)) for chance in odds.outcomes.values()) == 1


class TestLuck:
    @pytest.mark.parametrize(("deck", "count"), [(22, 1), (22, 3), (22, 19), (22, 22), (78, 10)])
    @pytest.mark.parametrize("plus_one", [None, 3])
    def test_icepool_agrees_on_a_deal(self, deck, count, plus_one):
        cards = icepool.Deck([1, 1, 1, -9 if plus_one else 0] + [0] * (deck - 4))
        dealt = (
            cards.deal(count).sum().map(lambda n: "fumble" if n < 0 else ["failure", "success", "critical"][min(n, 2)])
        )
        expected = {outcome: dealt.probability(outcome) for outcome in dealt}
        assert luck_odds(Hand((0, 1, 2), plus_one), deck, count).outcomes == expected

    def test_the_odds_are_those_of_every_way_that_the_judge_can_draw(self, table):
        check = table.luck(table.bo, 2)
        terms = table.state.checks[check].sides[0].terms
        ways = Counter(terms.roll(GivenDice(faces)).outcome for faces in product(range(1, 23), range(1, 22)))
        assert terms.odds().outcomes == {outcome: Fraction(n, 22 * 21) for outcome, n in ways.items()}


class TestQuickForm:
    @pytest.mark.parametrize(
        ("text", "dice", "said", "outcome"),
        [
            ("2D10H+5>=12", [3, 9], "(2D10H+5>=12) ＞ 9[3,9]+5 ＞ 14 ＞ 成功", "success"),
            ("2d10h+5>=12", [6, 2], "(2D10H+5>=12) ＞ 6[6,2]+5 ＞ 11 ＞ 失敗", "failure"),
            ("2D10H+20>=12", [1, 1], "(2D10H+20>=12) ＞ 1[1,1]+20 ＞ 21 ＞ 絶対失敗", "fumble"),
            ("1D10H-1>=20", [10, 10, 1], "(1D10H-1>=20) ＞ 10[10]+10[10]+1[1]-1 ＞ 20 ＞ 成功", "success"),
            ("2D10H+5", [10, 10, 1, 1], "(2D10H+5) ＞ 10[10,10]+1[1,1]+5 ＞ 16", None),
            ("2D10H+5", [1, 1], "(2D10H+5) ＞ 1[1,1]+5 ＞ 6 ＞ 絶対失敗", "fumble"),
        ],
    )
    def test_it_rolls_and_judges(self, text, dice, said, outcome):
        rolled = quick(text).roll(GivenDice(dice))
        assert (rolled.text, rolled.outcome) == (said, outcome)

    def test_it_has_odds(self):
        assert quick("2D10H+5>=12").odds().outcomes == {
            "success": Fraction(16, 25),
            "failure": Fraction(7, 20),
            "fumble": Fraction(1, 100),
        }

    @pytest.mark.parametrize("text", ["2D10H+5", "2D10H>=1000000"])
    def test_odds_need_a_target_within_reach(self, text):
        with refused("no_odds"):
            quick(text).odds()

    @pytest.mark.parametrize("text", ["3D10H+5>=12", "0D10H", "2D10H<12", "2D10H@12"])
    def test_other_shapes_are_told_the_right_one(self, text):
        with refused("bad_notation"):
            quick(text)
