"""A table's choice of dice system, and secret commands at one that has not got their system, or no longer has."""

import pytest

from takuroku.testing import AKI, BEN, GM, Table, refused
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.dice_system import ChooseSystem
from tests.support.archives import verified


@pytest.mark.parametrize(
    "text", ["SET", "ＳＥＴ　黒幕へ", "SSG", "SMA", "SABT", "sk25gf ダメージ", "S2NC", "SSG+1", "S2DA5"]
)
def test_a_line_shaped_like_a_secret_command_is_speech_only_if_its_sender_says_so(text):
    table = Table()
    with refused("other_game") as caught:
        table.do(AKI, Say(text))
    assert caught.value.speech
    assert table.do(AKI, Say(text, speech=True))[0].text == text


@pytest.mark.parametrize(
    "text",
    [
        "STOP",
        "SOS",
        "SAN チェック",
        "STR18",
        "Set",
        "SET THE TABLE",
        "SORRY",
        "SW2.5",
        "S1E2",
        "S字カーブ",
        "so 3 then",
    ],
)
def test_everyday_words_are_speech(text):
    assert Table().do(AKI, Say(text))[0].text == text


@pytest.mark.parametrize("later", [[None], ["Cthulhu"], ["Cthulhu", None, "SwordWorld2.5"]])
def test_a_former_systems_secret_command_is_not_said_aloud(later):
    table = Table()
    for system in "ShinobiGami", *later:
        table.do(GM, ChooseSystem(system))
    for text in "set", "SET黒幕", "x2 set", "Then [[set]]", "Then\nset":
        with refused("other_game") as caught:
            table.do(AKI, Say(text))
        assert caught.value.speech
    table.do(AKI, Say("Settle down"))
    table.do(AKI, Say("Set the table", speech=True))
    assert verified(table, table.entries(BEN)).ok


@pytest.mark.parametrize(("game", "names_it"), [("plain", False), ("cthulhutech", True)])
def test_the_opening_line_names_no_game_where_a_dice_system_may_be_the_game(game, names_it):
    table = Table(game)
    opening = table.lines()[0].text.en
    assert table.state.title in opening
    assert (table.viewpoint(GM).game.title.en in opening) == names_it
