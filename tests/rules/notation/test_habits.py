import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takuroku_rules.games import game_named
from takuroku_rules.notation import parse
from tests.support.notation import refusal_of, rolled


def full_width(text):
    return "".join("\u3000" if letter == " " else chr(ord(letter) + 0xFEE0) for letter in text)


@pytest.mark.parametrize("width", [str, full_width])
@pytest.mark.parametrize(
    ("habit", "bcdice"),
    [
        ("/r 1d20+5", "1D20+5"),
        ("/roll 1d20 + 5", "1D20+5"),
        ("!roll d20", "1D20"),
        (".r 2d6>=7", "2D6>=7"),
        (".rd20", "1D20"),
        ("/r S1d20", "S1D20"),
        ("/gmroll 1d20", "S1D20"),
        ("/GR 3b6>=4", "S3B6>=4"),
        ("/blindroll x2 1d20", "Sx2 1D20"),
        ("/sr 1d20", "S1D20"),
        ("d%", "1D100"),
        ("2d%k1<=50", "2D100KH1<=50"),
        ("4d6k3", "4D6KH3"),
        ("4d6d1", "4D6DL1"),
        ("4d6 kh3", "4D6KH3"),
        ("4d6 kh 3 + 1", "4D6KH3+1"),
        ("6#4d6d1", "x6 4D6DL1"),
        ("S2# d6", "Sx2 1D6"),
    ],
)
def test_a_habit_means_the_same_as_bcdices_command(habit, bcdice, width):
    assert parse(width(habit)) == parse(bcdice, rules=1)


@pytest.mark.parametrize(
    ("text", "faces", "wording"),
    [
        ("4dF+1", [1, 2, 3, 3], "(4DF+1) ＞ 1[-1,0,1,1]+1 ＞ 2"),
        ("3d6!", [6, 2, 6, 1, 3], "(3D6!) ＞ 18[6!,2,6!,1,3] ＞ 18"),
        ("d4!+1>=7", [4, 2], "(1D4!+1>=7) ＞ 6[4!,2]+1 ＞ 7 ＞ 成功"),
        ("2d6!=7", [6, 1], "(2D6<>7) ＞ 7[6,1] ＞ 7 ＞ 失敗"),
    ],
)
def test_fudge_and_exploding_dice_show_their_working(text, faces, wording):
    result = rolled(text, *faces)
    assert result.text == wording
    assert [die.face for row in result.rows for die in row.dice] == faces


def test_a_fudge_die_shows_its_symbol():
    assert [die.symbol for die in rolled("3dF", 1, 2, 3).rows[0].dice] == ["−", "0", "+"]


def test_explosions_stop_at_the_limit_for_a_command():
    assert "10,000 dice" in refusal_of(rolled, "1d2!", *[2] * 10_001).text.en


@pytest.mark.parametrize(
    ("sentence", "command"),
    [
        ("I swing [[1d20+5]] at it", "1D20+5"),
        ("えいっ［［ ２ｄ６ ＋ １ ］］", "2D6+1"),
        ("See [[the map]],\nthen [[2u6[6]]].", "2U6[6]"),
        ("I sneak [[/gmroll 1d20]]", "S1D20"),
    ],
)
def test_an_inline_roll_has_its_sentence_as_its_comment(sentence, command):
    inline, plain = parse(sentence), parse(command)
    assert (inline.command, inline.secret, inline.comment) == (plain.command, plain.secret, sentence)


@pytest.mark.parametrize("text", ["/r 5SB + 5 >= 22", "[[5SB+5>=22]]"])
def test_a_quick_form_takes_the_same_habits(text):
    quick = game_named("steam").quick
    assert parse(text, quick).command == parse("5SB+5>=22", quick).command


terms = st.sampled_from(["3", "12", "1d6", "d20", "d%", "4dF", "2d4!", "4d6k3", "-2"]).map(lambda term: [term])
sums = st.recursive(
    terms,
    lambda inner: (
        st.builds(lambda left, sign, right: [*left, sign, *right], inner, st.sampled_from("+-*"), inner)
        | inner.map(lambda words: ["(", *words, ")"])
    ),
    max_leaves=5,
)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(sums, sums, st.sampled_from([[], [">=", "7"], ["<", "(", "5", "+", "2", ")"]]), st.randoms())
def test_spaces_between_the_parts_of_a_roll_change_nothing(before, after, target, random):
    words = [*before, "+", "1d8", "-", *after, *target]
    spaced = parse("".join(word + random.choice(["", " ", "\u3000 "]) for word in words) + " for luck")
    assert (spaced.command, spaced.comment) == (parse("".join(words)).command, "for luck")
