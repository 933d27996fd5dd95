import pytest
from msgspec.structs import replace

from takuroku_events.fairness.dice import GivenDice
from takuroku_rules.notation.resource import amount_of, parse_resource
from tests.support.notation import refusal_of

LABELS = ["HP", "HP-2", "mp", "MP", "パワー", "Hit Points"]


@pytest.mark.parametrize(
    ("text", "faces", "change"),
    [
        (":HP-3", [], ("HP", "-", 3, "")),
        ("：ＨＰ－３", [], ("HP", "-", 3, "")),
        (":HP−3", [], ("HP", "-", 3, "")),
        (":hp + 1d6*2 ｐｏｔｉｏｎ", [4], ("HP", "+", 8, "ｐｏｔｉｏｎ")),
        (":HP=-5", [], ("HP", "=", -5, "")),
        (":HP-7/2U", [], ("HP", "-", 4, "")),
        (":HP-10+3", [], ("HP", "+", -7, "")),
        (":HP-(1d6+3)", [2], ("HP", "-", 5, "")),
        (":HP-2+1", [], ("HP-2", "+", 1, "")),
        (":MP-1", [], ("MP", "-", 1, "")),
        (":mp-1", [], ("mp", "-", 1, "")),
        ("：パワーー１", [], ("パワー", "-", 1, "")),
        (":hit points=0", [], ("Hit Points", "=", 0, "")),
        (": HitPoints = 0", [], ("Hit Points", "=", 0, "")),
        (":ﾊﾟﾜｰ-1", [], ("パワー", "-", 1, "")),
        (":HP-3 + 2", [], ("HP", "+", -1, "")),
        (":HP - 1d6 * 2 fire", [4], ("HP", "-", 8, "fire")),
        (":HP-7/2+1", [], ("HP", "+", -2, "")),
        (":HP-1d6!", [6, 2], ("HP", "-", 8, "")),
        (":HP-3 => 7", [], ("HP", "-", 3, "=> 7")),
    ],
)
def test_a_resource_command_is_read_in_any_width(text, faces, change):
    command = parse_resource(text, LABELS)
    total = amount_of(command.expression).roll(GivenDice(faces)).total
    assert (command.label, command.operator, total, command.comment) == change
    assert command.draws == bool(faces)
    assert not command.secret
    assert parse_resource("ｓ" + text, LABELS) == replace(command, secret=True)


@pytest.mark.parametrize(
    "text", [":)", ":-)", ":-3", ":D", ":smile:", ":+1:", ":keycap-1:", ":e-mail", ":HP", "HP-3", ":3 - 2", "S: hi"]
)
def test_faces_and_emoji_are_speech(text):
    assert parse_resource(text, LABELS) is None


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        (":SAN-1", "unknown_resource", "“SAN”. This character has HP,"),
        (":HP-", "bad_notation", "character 5"),
        (":HP-3pts", "bad_notation", "character 6"),
        (":HP-1/0", "bad_notation", "Division by zero"),
        (":HP-3 :MP-1", "bad_notation", "one resource change a message"),
        (":HP-3 ouch :MP-1", "bad_notation", "one resource change a message"),
        (":HP-3 2d6", "bad_notation", "one resource change a message"),
        (":HP-3\n2d6", "bad_notation", "one resource change a message"),
        (":HP-3 and [[1d6]]", "bad_notation", "one resource change a message"),
        (":HP-3\n+2", "bad_notation", "on one line"),
        (":HP-3 + armour", "bad_notation", "A number or dice must follow"),
        (":HP/2", "bad_notation", ":HP={HP}/2"),
        ("S:SAN-1", "bad_secret_roll", "no resource called “SAN”"),
        ("S:HP-x", "bad_secret_roll", "character 6"),
        ("S:HP3", "bad_secret_roll", "unfinished"),
        (":HP-999d6", "limit", "200 dice"),
        (":HP-" + "9" * 5_000, "limit", "1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_resource_command_is_refused_with_its_cause(text, code, cause):
    refusal = refusal_of(parse_resource, text, LABELS)
    assert refusal.code == code
    assert cause in refusal.text.en
