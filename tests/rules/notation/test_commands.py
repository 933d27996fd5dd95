import msgspec
import pytest

from takuroku_events.fairness.dice import GivenDice
from takuroku_rules.notation import Rolled, parse
from tests.support.notation import refusal_of, rolled


@pytest.mark.parametrize(
    ("text", "faces", "wording", "total"),
    [
        ("1d8", [7], "(1D8) ＞ 7", 7),
        ("d12+2", [9], "(1D12+2) ＞ 9[9]+2 ＞ 11", 11),
        ("3d", [6, 1, 2], "(3D6) ＞ 9[6,1,2] ＞ 9", 9),
        ("0d6+2", [], "(0D6+2) ＞ 0[]+2 ＞ 2", 2),
        ("(1+1)d(2*2)*(3-1d2)", [4, 3, 1], "(2D4*(3-1D2)) ＞ 7[4,3]*(3-1[1]) ＞ 14", 14),
        ("1d8+-2--3", [5], "(1D8-2+3) ＞ 5[5]-2+3 ＞ 6", 6),
        ("--1d8*-2", [5], "(1D8*-2) ＞ 5[5]*-2 ＞ -10", -10),
        ("2d66", [1, 2, 6, 5], "(2D66) ＞ 77[12,65] ＞ 77", 77),
        ("3d8>=?", [1, 2, 3], "(3D8>=?) ＞ 6[1,2,3] ＞ 6", 6),
        ("4d8kh3", [7, 1, 8, 3], "(4D8KH3) ＞ 18[1,3,7,8] ＞ 18", 18),
        ("4d8kl", [7, 1, 8, 3], "(4D8KL1) ＞ 1[1,3,7,8] ＞ 1", 1),
        ("4d8dh9", [7, 1, 8, 3], "(4D8DH9) ＞ 0[1,3,7,8] ＞ 0", 0),
        ("3ddl2", [4, 1, 5], "(3D6DL2) ＞ 5[1,4,5] ＞ 5", 5),
        ("2d8max-2d4min", [7, 1, 4, 3], "(2D8KH1-2D4KL1) ＞ 7[1,7]-3[3,4] ＞ 4", 4),
        ("d66", [4, 3], "(D66) ＞ 43", 43),
        ("d66a", [4, 3], "(D66A) ＞ 34", 34),
        ("d66d", [3, 4], "(D66D) ＞ 43", 43),
        ("2b8+1b4", [8, 1, 2], "(2B8+1B4) ＞ 8,1,2", None),
        ("3b8=>2*3", [8, 5, 6], "(3B8>=6) ＞ 8,5,6 ＞ 成功数2", 2),
        ("2r8>=7", [7, 8, 1, 7, 2], "(2R8[7]>=7) ＞ 7,8 + 1,7 + 2 ＞ 成功数3", 3),
        ("1r4+1r8[<2]>3", [1, 1, 4, 8], "(1R4+1R8[<2]>3) ＞ 1 + 1 + 4 + 8 ＞ 成功数2", 2),
        ("1r8<>5", [8, 5], "(1R8[5]<>5) ＞ 8 + 5 ＞ 成功数1", 1),
        ("1r8>=5@8", [8, 5], "(1R8[8]>=5) ＞ 8 + 5 ＞ 成功数2", 2),
        ("2u8[7]-3+1", [7, 8, 1, 2], "(2U8[7]-2) ＞ 16[7,8,1],2-2 ＞ 14/16(最大/合計)", 16),
        ("1u4+1u8+1u6+2>=7@4", [4, 1, 3, 2], "(1U4+1U8+1U6[4]+2>=7) ＞ 5[4,1],3,2+2 ＞ 成功数1", 1),
        ("3ty4", [4, 1, 4], "(3TY4) ＞ 4,1,4 ＞ [1]×1, [4]×2", None),
        ("2tz3", [3, 3], "(2TZ3) ＞ 3,3 ＞ [1]×0, [2]×0, [3]×2", None),
        ("c(+07/2u--1)", [], "c(7/2C--1) ＞ 5", 5),
        ("C(1+2)*3", [], "c((1+2)*3) ＞ 9", 9),
        ("C(9007199254740993/1R)", [], "c(9007199254740993/1R) ＞ 9007199254740993", 9007199254740993),
        ("choice[ left door ,, Right ]", [2], "(choice[left door,Right]) ＞ Right", None),
        ("choice[a[1],b[2]] why, [not]", [2], "(choice[a[1],b[2]]) ＞ b[2]", None),
        ("choice[赤、青]", [1], "(choice[赤,青]) ＞ 赤", None),
        ("choice[はい、行く,いいえ]", [1], "(choice[はい、行く,いいえ]) ＞ はい、行く", None),
        ("choice2(8-10)", [3, 1], "(choice2(8,9,10)) ＞ 10, 8", None),
        ("choice2 x-z", [2, 2], "(choice2 x y z) ＞ y z", None),
        ("x2 1d4+1", [4, 2], "#1\n(1D4+1) ＞ 4[4]+1 ＞ 5\n\n#2\n(1D4+1) ＞ 2[2]+1 ＞ 3", None),
    ],
)
def test_a_command_gives_bcdices_wording(text, faces, wording, total):
    result = rolled(text, *faces)
    assert (result.text, result.total, result.outcome) == (wording, total, None)


@pytest.mark.parametrize(
    ("rounding", "of_seven", "of_minus_seven"), [("", 3, -4), ("F", 3, -4), ("U", 4, -3), ("C", 4, -3), ("R", 4, -4)]
)
def test_division_rounds_as_asked(rounding, of_seven, of_minus_seven):
    assert rolled(f"1D8/2{rounding}", 7).total == of_seven
    assert rolled(f"1D8/-2{rounding}", 7).total == of_minus_seven


@pytest.mark.parametrize(
    ("signs", "faces"),
    [(">= => ≧", "23"), (">", "3"), ("<= =< ≦", "12"), ("<", "1"), ("= ==", "2"), ("<> != ≠", "13")],
)
def test_each_spelling_of_a_comparison_judges_alike(signs, faces):
    for sign in signs.split():
        assert "".join(face for face in "123" if rolled(f"1D3{sign}2", int(face)).outcome == "success") == faces


def test_english_is_stored_only_where_it_differs():
    assert rolled("1D6", 3).english == ""
    assert rolled("x1 1D6>3", 3).words.en == "#1\n(1D6>3) ＞ 3 ＞ Failure"
    assert rolled("2B6>3", 3, 4).words.en == "(2B6>3) ＞ 3,4 ＞ 1 success"


def test_the_rows_show_which_dice_were_dropped_or_counted():
    def marks(result):
        return [[(die.face, die.mark) for die in row.dice] for row in result.rows]

    assert marks(rolled("2D6KH1+1D4", 6, 2, 3)) == [[(2, "dropped"), (6, "plain")], [(3, "plain")]]
    assert marks(rolled("2R6>=5", 5, 2, 1)) == [[(5, "counted"), (2, "plain")], [(1, "plain")]]
    assert [row.label.en for row in rolled("x2 1D6", 1, 2).rows] == ["#1", "#2"]


def test_a_result_is_stored_compactly_and_reads_back_equal():
    result = rolled("1D6", 3)
    stored = msgspec.json.encode(result)
    assert stored.decode() == '{"text":"(1D6) ＞ 3","total":3,"rows":[{"dice":[{"sides":6,"face":3}]}]}'
    assert msgspec.json.decode(stored, type=Rolled) == result


@pytest.mark.parametrize("text", ["s2d6", "Sx2 2d6", "x2 S2d6", "sD66", "sC(1)", "schoice a b", "ｓ２ｂ６"])
def test_an_s_in_front_makes_any_command_secret(text):
    assert parse(text).secret
    assert not parse(text.lower().replace("s", "").replace("ｓ", "")).secret


def test_only_a_command_with_dice_draws():
    assert [parse(text).draws for text in ("1D6", "choice a b", "D66", "x2 C(1)", "0D6")] == [True] * 3 + [False] * 2


def test_a_rolled_zero_divisor_is_refused_after_the_draw():
    assert refusal_of(parse("6/(1D2-1)").roll, GivenDice([1])).code == "division_by_zero"


@pytest.mark.parametrize("text", ["1U6[6]", "1R6>=6", "x100 1U6[6]"])
def test_dice_that_keep_adding_stop_at_the_limit(text):
    dice = GivenDice([6] * 20_000)
    assert refusal_of(parse(text).roll, dice).code == "limit"
    assert len(dice.drawn) == 10_000
