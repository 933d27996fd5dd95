"""No form starts on a hidden NPC, and one that names it says what the players will see."""

import json

import pytest

from takuroku.testing import AKI, GM, Bot, Table, moves, plain
from takuroku_events.refusal import Refusal
from takuroku_rules.games import PACKAGES
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.characters.sheet_edits import DescribeCharacter
from takuroku_rules.table.rounds import StartCombat

GAMES = [game for game in PACKAGES if game != "plain"]


def with_a_boss(game, seed=0):
    table = Table(game, seed)
    key = table.game.ready_made[0].key
    table.do(AKI, TakeReadyMade(key))
    boss = table.do(GM, TakeReadyMade(key, hidden=True))[0].character.id
    table.do(GM, DescribeCharacter(boss, name="CANARY"))
    return table, boss


def offered(table):
    """Each of the GM's actions, with the characters that its sheet or card is already about."""
    view = plain(table.view(GM))
    yield from ((action, set()) for action in view["actions"].values())
    for key, shown in view["characters"].items():
        yield from ((action, {key}) for action in shown["actions"].values())
    for card in view["cards"].values():
        sides = {side.get("character") for side in card.get("sides", ())}
        yield from ((action, sides) for action in card.get("actions", ()))


def strings_in(value):
    if isinstance(value, dict | list):
        return {text for part in (value.values() if isinstance(value, dict) else value) for text in strings_in(part)}
    return {value} if isinstance(value, str) else set()


def options_in(fields):
    for field in fields:
        yield from field.get("options", ())
        yield from options_in(field.get("columns", ()))


# These show no more of an NPC on stage than players already see.
KEEP_NUMBERS_HIDDEN = (
    *("attack", "apply_total", "start_combat", "choose_fighters"),
    *("call_test", "call_check", "call_contest", "call_opposed", "call_equals"),
    *("call_resistance", "call_spell_resistance"),
)


def check_offers(table):
    unseen = {key for key, character in table.state.characters.items() if character.hidden}
    for action, about in offered(table):
        hidden = unseen - table.state.figures.keys() if action["command"]["type"] in KEEP_NUMBERS_HIDDEN else unseen
        fields = action.get("fields", ())
        starts = [[field.get("default"), action["command"].get(field["name"])] for field in fields]
        assert not strings_in(starts) & (hidden - about), action["label"]
        assert all(("shows" in option) == (option["value"] in hidden) for option in options_in(fields))
        if strings_in(action["command"]) & (hidden - about):
            assert "shows" in action, action["label"]


@pytest.mark.parametrize("game", GAMES)
def test_nothing_hidden_is_a_default_in_any_action_that_the_bots_are_offered(game):
    table, _ = with_a_boss(game)
    check_offers(table)
    table.do(GM, StartCombat())
    check_offers(table)
    for _ in moves(table, 250):
        check_offers(table)


@pytest.mark.parametrize("game", GAMES)
def test_a_form_promises_secrecy_only_where_the_players_never_read_the_name(game):
    tried = set()
    for seed in range(120):
        table, boss = with_a_boss(game, seed)
        action = table.random.choice([action for action, _ in offered(table) if action.get("fields")])
        command = action["command"] | Bot(table.random, None, GM).answers(action["fields"])
        try:
            table.do(GM, table.game.vocabulary.command(command))
        except Refusal:
            continue
        chosen = [option for option in options_in(action["fields"]) if option["value"] in strings_in(command)]
        notes = [one["shows"]["en"] for one in (action, *chosen) if "shows" in one]
        assert bool(notes) == (boss in strings_in(command))
        warned = any("shows everyone" in note for note in notes)
        assert warned == ("CANARY" in json.dumps(plain([table.view(AKI), table.lines(AKI)]))), command
        tried.add(warned)
    assert tried == {True, False}


@pytest.mark.parametrize(("game", "field"), [("cthulhutech", "opponent"), ("steam", "passive")])
def test_a_contest_starts_with_the_newest_npc_that_everyone_knows(game, field):
    table, _ = with_a_boss(game)
    guard = table.make(GM, "Guard")
    table.make(GM, "Lurker", hidden=True)
    assert [f.default for action in table.view(GM).actions.values() for f in action.fields if f.name == field] == [
        guard
    ]
