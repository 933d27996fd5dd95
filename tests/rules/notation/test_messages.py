import pytest

from takuroku_rules.games import game_named
from takuroku_rules.notation import is_meant_secret, parse
from tests.support.notation import refusal_of

OTHER_GAMES = [
    "CCB<=70",
    "CCB<=70【目星】",
    "ｃｃ　＜＝　７０　聞き耳",
    "CC(1)<=70",
    "RESB(12-10)",
    "K20+5@10",
    "k15[(10+0)]+3$+1#2",
    "5DX+4",
    "(5+2)dx7",
    "2D6+1@11#3",
    "3AT<=4",
    "CF+10 登場判定",
    "5SB+5>=22",
    "2D10H+5>=12",
    "x3 CC<=50",
]


@pytest.mark.parametrize("text", OTHER_GAMES)
def test_another_games_command_is_refused_as_such(text):
    for line in text, f"/r {text}", f"I look [[{text}]]":
        assert refusal_of(parse, line).code == "other_game"
        assert not is_meant_secret(line)


def test_a_mistake_in_the_tables_own_quick_form_is_not_blamed_on_another_game():
    assert refusal_of(parse, "5SB+5>=22x", game_named("steam").quick).code == "bad_notation"


@pytest.mark.parametrize(
    "text",
    [
        "2d6\n1d6",
        "2d6 attack\r\n\r\n 1d6 damage",
        "I attack\n1d20+5",
        "2d6\nCCB<=70",
        "choice a b\n2d6",
        "[[1d20]] for [[1d6]]",
        "2d6 for [[1d6]]",
        "[[1d6]]\n2d6",
        "1d20 1d6",
        "1d20 and 1d6",
        "1d20+5, 1d8+3",
        "1d20 to hit /r 1d6",
        "2d6 spell :MP-3",
        "2d6\n:Hit Points-3",
        ":HP-3\n2d6",
        ":【HP】-3 [[1d6]]",
        "Ouch\n:HP-3",
    ],
)
def test_no_command_in_a_message_is_passed_over(text):
    refusal = refusal_of(parse, text)
    assert refusal.code == "bad_notation"
    assert "one roll or one resource change" in refusal.text.en


@pytest.mark.parametrize(
    "text",
    [
        *(f"S{command}" for command in OTHER_GAMES),
        "/gmroll anything",
        "/gmroll",
        "／ｇｒ　罠を探す",
        "/blindroll CCB<=70",
        "/gmrol 1d20",
        "/secret the butler did it",
        "SCCB<=45で心理学",
        "SFT",
        "stt-1 犯人の変調",
        "SBMR",
        "S2d6+",
        "s1d100で目星",
        "S 1d100",
        "S1dd100",
        "\ufeffS1d1oo",
        "S999d6",
        "Schoice[a",
        "S[[1d6]]",
        "S2d6 (2D6) ＞ 9[5,4] ＞ 9",
        "I listen\nS1d100",
        "Ouch\nS:HP-3",
        "[[1d6]] and [[S1d6]]",
    ],
)
def test_a_secret_line_that_cannot_be_rolled_is_refused_as_secret(text):
    assert refusal_of(parse, text).code == "bad_secret_roll"
    assert is_meant_secret(text)


def test_a_secret_roll_in_a_comment_makes_the_refusal_secret():
    assert refusal_of(parse, "2d6 S1d6").code == "bad_secret_roll"


@pytest.mark.parametrize("text", ["S2d6", "x2 S1d6", "/gr 1d6", "Hm [[S1d6]]", "S:HP-3", "S:HP-{def}", "S{skill}"])
def test_good_secret_lines_are_known_to_be_secret(text):
    assert is_meant_secret(text)


@pytest.mark.parametrize("text", ["", "Sure\nSo do I", "S3 bucket", "S: hello", "2d6+", "/r 1d6 Stealth"])
def test_other_lines_are_not(text):
    assert not is_meant_secret(text)


@pytest.mark.parametrize("text", ["SET", "START", "SHOT", "SOS", "SNS", "SCP-173", "SAN-1", "SFTって何？", "FT"])
def test_words_that_begin_like_a_secret_table_are_speech(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "1d6 x 10",
        "1d6 times 10",
        "1d6 ✖️2",
        "2d6 x3回",
        "1d20 -DEX",
        "1d20 hit -1d4",
        "1d20 hit >= 15",
        "1d100 目星<=60",
    ],
)
def test_a_comment_that_would_change_the_result_is_refused(text):
    assert refusal_of(parse, text).code == "bad_notation"


@pytest.mark.parametrize("comment", ["x marks it", "- dex", "*gulp*", "sword - 1d8 if it hits", "(if HP<=0)"])
def test_other_comments_are_kept(comment):
    assert parse(f"1d20 {comment}").comment == comment
