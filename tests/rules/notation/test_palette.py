import pytest

from takuroku_rules.notation import parse
from takuroku_rules.notation.palette import read_line
from tests.support.notation import refusal_of

PALETTE = """
1d20+{敏捷} 回避\r
／／敏捷＝10+｛敏捷A｝
 //敏捷A = 4
//HP=99
// a remark
//level=2
//level=3
//MP={mp}+1
//spaced=1 + 3
//noted=3 (cursed)
//bonus2=5
//slash=2d6+{missing}
//a={a}{a}
//ping={pong}
//pong={ping}

:HP-1
"""


def expand(text, values, palette):
    return read_line(text, values, palette)[0]


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        ("1d20+{敏捷}", "1d20+10+4"),
        ("{HP} ｛ｈｐ｝ { HP }", "99 99 99"),
        ("{MP} {mp}", "8+1 8+1"),
        ("{level}", "2"),
        ("{bonus{level}}", "5"),
        ("{damage}", "1d6+2"),
        ("} {", "} {"),
    ],
)
def test_the_first_variable_of_a_name_comes_before_the_sheet_and_both_nest(text, expanded):
    assert expand(text, {"HP": "7", "MP": "8", "damage": "1d6+{level}"}, PALETTE) == expanded


def test_a_line_gives_its_expansion_and_its_roll():
    assert read_line("1d20+{敏捷} 回避", {}, PALETTE) == ("1d20+10+4 回避", parse("1d20+10+4 回避"))
    assert read_line("HP is {HP}", {}, PALETTE) == ("HP is 99", None)


def test_all_of_a_variables_arithmetic_counts():
    assert read_line("1d20+{spaced}>=9", {}, PALETTE)[1] == parse("1d20+1+3>=9")
    assert read_line("1d20+{noted}", {}, PALETTE)[1] == parse("1d20+3 (cursed)")


@pytest.mark.parametrize("text", ["1d20+{noted}+5", "1d20 + {noted} >= 9", ":HP-{noted}*2"])
def test_words_in_a_variable_never_cut_a_sum_short(text):
    assert "would not count" in refusal_of(read_line, text, {}, PALETTE).text.en


def test_a_blank_may_stand_for_a_modifier_but_not_for_dice():
    assert read_line("2d6{blank}+1", {"blank": ""}, "")[1] == parse("2d6+1")
    for text in "2d{blank}", "{blank}d6":
        assert "is blank" in refusal_of(read_line, text, {"blank": ""}, "").text.en


@pytest.mark.parametrize("text", ["S2d6+{missing}", "S{missing}", "/gr {a}", "S:HP-{missing}", "SCCB<={missing}"])
def test_a_secret_line_with_a_bad_name_is_refused_as_secret(text):
    assert refusal_of(read_line, text, {}, PALETTE).code == "bad_secret_roll"


@pytest.mark.parametrize("text", ["CCB<={missing}", "CCB<={HP}*5", "k{HP}[(10+{missing})]+{level}"])
def test_another_games_command_is_refused_whatever_its_variables(text):
    assert refusal_of(read_line, text, {}, PALETTE).code == "other_game"


@pytest.mark.parametrize("text", ["2d6+{missing}", "{missing}d6", "{slash} hit", ":HP-{missing}", "｛missing｝"])
def test_an_unknown_name_is_refused_in_a_command(text):
    refusal = refusal_of(read_line, text, {}, PALETTE)
    assert refusal.code == "unknown_name"
    assert "{missing}" in refusal.text.en


@pytest.mark.parametrize("text", ["{a}", "2d6+{ping}"])
def test_a_loop_is_refused_with_the_limit(text):
    refusal = refusal_of(read_line, text, {}, PALETTE)
    assert refusal.code == "limit"
    assert "loop" in refusal.text.en
    assert "32 deep" in refusal.text.en


def test_speech_keeps_the_braces_that_name_nothing():
    assert read_line("{sighs} at {HP}, {a} and {}", {}, PALETTE) == ("{sighs} at 99, {a} and {}", None)
    assert read_line('{"kind": 1}', {}, "") == ('{"kind": 1}', None)


def doubling(steps, seed):
    return "\n".join([f"//v0={seed}", *(f"//v{n + 1}={{v{n}}}{{v{n}}}" for n in range(steps))])


def test_an_expansion_that_doubles_is_refused_at_its_size():
    assert "10,000 characters" in refusal_of(expand, "{v30}", {}, doubling(30, "x")).text.en


def test_an_expansion_that_doubles_nothing_ends_at_once():
    assert expand("{v30}", {}, doubling(30, "")) == ""


def test_a_long_chain_of_names_is_refused_at_its_depth():
    assert "32 deep" in refusal_of(expand, "{v999}", {}, doubling(999, "")).text.en
