from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takuroku_events.fairness.dice import FairDice, GivenDice
from takuroku_events.refusal import Refusal
from takuroku_rules.notation import Quick, QuickForm, Rolled, parse
from takuroku_rules.notation.palette import read_line
from takuroku_rules.notation.resource import parse_resource
from tests.support.notation import refusal_of, rolled

SPEECH = """
| |2 more|c'mon|so|x2 damage|x3|3rd|2nd|10am|1月|:)|50/50|134|1+2|-_-|(sighs)|2B pencil|C3PO|D4C|3DS|3D-printed|500D-SLR
|d20-based|d20s rule|2d6?|2d6, right?|2d6を振って|1d100<=50で判定|3Dプリンター|1R1回まで|C(´・ω・)|repeat after me
|choice|choice is hard|Choice matters|choice(s) matter|choices, choices|1日目|２人で|(2D6) ＞ 12[6,6] ＞ 12|(1D6) ＞ 5
|(2D6) > 12[6,6] > 12|2d6 【調査】 (2D6) ＞ 9[5,4] ＞ 9|(3B6>=4) ＞ 5,2,4 ＞ 成功数2|c(1+2) ＞ 3|(choice[a,b]) ＞ a
|B-52|R2-D2|Sure|S3 bucket|K9|K-9|SDさん|SD card|SDF|df -h|2DK|HP<=0で気絶|SAN<=50|I<3|cc me|age >= 18
|10am-2pm|10gp+5sp|AP+1|SL+1|SPD+2|UTC+9
|bob1@163.com|CCB<=70で振って|1 + 2|- 2d6 damage|1#2|/rolls eyes|/r/rpg|/grin|/me 1d6
|[[a link]]|[[1]]|use /r 1d20 to roll
"""


@pytest.mark.parametrize("text", SPEECH.replace("\n", "").split("|"))
def test_talk_and_pasted_results_are_speech(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    ("text", "command", "comment"),
    [
        ("２ｄ６＋３　攻撃！", "2D6+3", "攻撃！"),
        ("２Ｄ６ー１≧７　ＡーＢ", "2D6-1>=7", "ＡーＢ"),
        ("（２ｄ６−１）×２÷３　≦　７", "(2D6-1)*2/3<=7", ""),
        ("  D20 is my favourite ", "1D20", "is my favourite"),
        ("1d100 <= 50 spot", "1D100<=50", "spot"),
        ("1d20 + 5", "1D20+5", ""),
        ("1d20 +1d4 bless", "1D20+1D4", "bless"),
        ("1d20+ 5 >= 10 + 5 hit", "1D20+5>=15", "hit"),
        ("１ｄ１００＜＝６０\u3000＋\u3000２０", "1D100<=80", ""),
        ("10 - ( 1d6 + 2 ) * 3", "10-(1D6+2)*3", ""),
        ("2d6 - -1 / 2U", "2D6--1/2U", ""),
        ("C(1 + 2)", "C(1+2)", ""),
        ("2u6 + 1 >= 7 @ 6", "2U6[6]+1>=7", ""),
        ("2d6 - the trap", "2D6", "- the trap"),
        ("2d6 -- 3 goblins", "2D6", "-- 3 goblins"),
        ("2d6 *swings*", "2D6", "*swings*"),
        ("1d20+5 Longsword +1 (1d8)", "1D20+5", "Longsword +1 (1d8)"),
        ("1d100<=50 SAN 1/1d6", "1D100<=50", "SAN 1/1d6"),
        ("1d100<= 50", "1D100<=50", ""),
        ("2R6[>4] >=4", "2R6[>4]>=4", ""),
        ("2d6+3 2 度目", "2D6+3", "2 度目"),
        ("2d6>=7 >8", "2D6>=7", ">8"),
        ("2d6 >_<", "2D6", ">_<"),
        ("2d6 攻撃(剣) ＞ 敵", "2D6", "攻撃(剣) ＞ 敵"),
        ("2d6\ntwo\nlines", "2D6", "two\nlines"),
        ("ｘ２　ｃｈｏｉｃｅ［Ａ，ｂ］　どちら", "x2 choice[Ａ,ｂ]", "どちら"),
        ("2d6 " + "長" * 5_000, "2D6", "長" * 5_000),
    ],
    ids=lambda text: text[:20],
)
def test_the_command_is_normalised_and_the_comment_stays_as_typed(text, command, comment):
    notation = parse(text)
    assert (notation.command, notation.comment) == (parse(command).command, comment)


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        ("2d6+", 5, "unfinished"),
        ("2d6>= hit", 6, "unfinished"),
        ("(2d6+1", 7, "not closed"),
        ("２ｄ６＋３攻撃", 6, "“攻” cannot stand here"),
        ("1d100 <=50spot", 11, "“s” cannot stand here"),
        ("2d6+1.5", 6, "“.” cannot stand here"),
        ("/r 1d100で目星", 4, "must follow"),
        ("/r 20", 4, "must follow"),
        ("/rol 1d20", 4, "no such command"),
        ("I swing [[ 1d20+ ]]", 17, "unfinished"),
        ("[[1d20", 7, "not closed"),
        ("[[1d20]]+5", 8, "inside the brackets"),
        ("[[ [[1d4]]d6 ]]", 10, "inside the brackets"),
        ("1d20d6", 5, "drop every die"),
        ("2d1!", 4, "for ever"),
        ("2d66!", 5, "cannot explode"),
        ("3d6!>5", 6, "3U6[5]"),
        ("2d6\n+3", 3, "on one line"),
        ("1d20 + dex", 6, "A number or dice must follow"),
        ("1d100 <= SAN", 8, "A number or dice must follow"),
        ("1d8 slashing + 2d6 fire", 14, "would not count"),
        ("1d20 [STR] + 5", 14, "would not count"),
        ("1d20+5 adv", 10, "2D20KH1"),
        ("4d6 drop lowest", 12, "4D6KH3"),
        ("4d6 r1", 6, "not supported"),
        ("2d6 x2", 6, "roll twice"),
        ("2d 10", 4, "no space"),
        ("2d0", 3, "at least 1 side"),
        ("(1-2)d6", 1, "at least 0"),
        ("1d6/(2-2)", 5, "Division by zero"),
        ("C(1/0)", 5, "Division by zero"),
        ("2d6>=1d6", 6, "without dice"),
        ("3b6>=?", 6, "Only a sum"),
        ("2r6", 4, "when to roll again"),
        ("2r6>=1", 4, "for ever"),
        ("2r6<>7", 4, "for ever"),
        ("2r1=1", 4, "for ever"),
        ("2u6+1", 4, "which faces add"),
        ("2u6[1]", 5, "for ever"),
        ("0ty6", 1, "at least 1"),
        ("x0 1d6", 2, "at least 1"),
        ("x2 x3 1d6", 4, "another repeat"),
        ("rep2 hello", 6, "no dice command"),
        ("choice[a,b", 7, "not closed"),
        ("choice[a]", 9, "two or more"),
        ("choice3 a b", 7, "fewer items"),
    ],
)
def test_a_malformed_roll_is_refused_with_the_place_and_the_reason(text, place, reason):
    refusal = refusal_of(parse, text)
    assert refusal.code == "bad_notation"
    assert f"At character {place} " in refusal.text.en
    assert reason in refusal.text.en
    assert f"{place}文字目" in refusal.text.ja


@pytest.mark.parametrize(
    ("most", "too_much", "limit"),
    [
        ("200d6", "100000d6", "200 dice"),
        ("200b6", "201b6", "200 dice"),
        ("1d10000", "1d10001", "10,000 sides"),
        ("1ty20", "1ty21", "20 sides"),
        ("x100 100d6", "x100 100d6+1d6", "10,000 dice"),
        ("x50 100d66", "x51 100d66", "10,000 dice"),
        ("x100 1d6", "x101 1d6", "100 times"),
        ("choice[1-100]", "choice[1-99999999999]", "100 items"),
        ("(" * 32 + "1d6" + ")" * 32, "(" * 33 + "1d6" + ")" * 33, "32 deep"),
        ("1d10" + "+1" * 498, "1d100" + "+1" * 498, "1,000 characters"),
        ("-" * 997 + "1d6", "9" * 5_000 + "d6", "1,000 characters"),
        ("1d6*" + "9" * 996, "1d" + "9" * 5_000, "1,000 characters"),
        ("c" + "9" * 999, "9" * 5_000, "1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_limit_can_be_reached_and_is_named_when_passed(most, too_much, limit):
    assert parse(most).roll(FairDice("00", "00")).text
    refusal = refusal_of(parse, too_much)
    assert refusal.code == "limit"
    assert limit in refusal.text.en


class Echo:
    def __init__(self, quick):
        self.quick = quick

    def roll(self, dice):
        return Rolled.of(self.quick.text("D8X"))


class EchoForm(QuickForm):
    def __init__(self, die):
        self.die = die

    def read(self, quick):
        return Echo(quick) if quick.comparison or quick.at is not None else None


OWN_DIE, COMMON_DIE = EchoForm("D8X"), EchoForm("D8")


def test_a_game_gets_its_quick_form_with_the_arithmetic_done():
    assert parse("(1+2)d8x+2*3-8=>10+1", OWN_DIE).command.quick == Quick(3, -2, ">=", 11)
    assert parse("3SB @12", EchoForm("SB")).command.quick == Quick(3, at=12)
    assert rolled("3D8X+1@-2", quick=OWN_DIE).text == "3D8X+1@-2"


def test_a_quick_form_can_be_secret_repeated_commented_and_full_width():
    notation = parse("ｓｘ２　３ｄ８ｘ＋０　≧　９　いけ", OWN_DIE)
    assert (notation.secret, notation.comment) == (True, "いけ")
    assert notation.roll(GivenDice([])).text == "#1\n3D8X>=9\n\n#2\n3D8X>=9"


@pytest.mark.parametrize("text", ["3D8+5", "3D8+1D6>=9", "3D8*2>=9", "3D8KH1>=5", "3D80>=9", "3D8>=?", "choice 3D8 a"])
def test_what_a_game_does_not_take_is_a_common_command(text):
    assert parse(text, COMMON_DIE) == parse(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [("3D8X+", "bad_notation"), ("3D8X", "bad_notation"), ("201D8X>1", "limit"), ("1D8X>1000001", "limit")],
)
def test_a_bad_quick_form_is_refused(text, code):
    assert refusal_of(parse, text, OWN_DIE).code == code


def test_a_game_may_ask_for_sorted_sums():
    form = EchoForm("D8")
    form.sorts_sums = True
    assert rolled("3D8+1", 7, 1, 3, quick=form).text == "(3D8+1) ＞ 11[1,3,7]+1 ＞ 12"


PIECES = [
    *"0126+-*/()[]<>=!?@,{}: \n\0dDbrucsxf≧ー２あß",
    "66",
    "200",
    "2d6",
    "d8x",
    "kh",
    "ty",
    "max",
    "x2 ",
    "choice",
]
PIECES += ["rep3 ", "2u6[6]", "3r6", " ＞ ", "{a}", "{b}", ":HP", "9" * 400, "(" * 40, "\ud800"]
PIECES += ["/r ", "/gr ", "[[", "]]", "%", "#", "k", "df", " + ", "CCB<=", "S:"]
near_notation = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=1_500, deadline=None, derandomize=True, database=None)
@given(near_notation | near_notation.map("2d6".__add__) | st.text(), st.sampled_from([None, OWN_DIE]))
def test_any_text_is_speech_a_roll_or_a_refusal(text, quick):
    with suppress(Refusal):
        expanded, notation = read_line(text, {"HP": "3"}, "//a=1d6+{HP}\n//b={b}{a}", quick)
        if notation is None and (command := parse_resource(expanded, ["HP"])):
            notation = command.amount
        if notation is not None:
            dice = FairDice("00", "00")
            assert notation.roll(dice).text
            assert notation.draws or not dice.drawn


@pytest.mark.timeout(60)
@pytest.mark.parametrize("start", ["", "1", "2d6", "2d6 ", "x2 ", "choice", "choice[", "c", ":", ":HP-", "/r ", "S"])
def test_no_long_run_makes_the_parser_hang(start):
    for piece in [
        *"1(-[ {}]=>,d",
        "1d",
        "(1D",
        "x1 ",
        "1/1u",
        "{a}",
        ") ＞",
        "[1]",
        " (1,",
        "1b1+",
        "[[",
        "[[1a]]",
        " +",
        " :a",
        "1a\n",
    ]:
        for text in (start + piece * 300, start + piece * 10_000):
            with suppress(Refusal):
                expanded, _ = read_line(text, {}, "//a=")
                parse_resource(expanded, ["HP"])
                assert len(expanded) <= len(text)
