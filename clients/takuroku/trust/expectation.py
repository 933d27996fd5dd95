"""Works out what the log should record for a command, from the client's own rules and the actions on offer."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import json

from takuroku.trust.own_commands import Expectation
from takuroku_events.refusal import Refusal
from takuroku_rules.bcdice import ROLL_SECONDS, time_limit
from takuroku_rules.games import game_named, game_names
from takuroku_rules.notation import OwnCommands, System, parse


def expectation_of(fields: Mapping[str, object], game_name: str, view: Mapping[str, Any]) -> Expectation:
    # Every game has the plain table's commands.
    game = game_named(game_name if game_name in game_names() else "plain")
    draws: bool | Callable[[], bool]
    if fields.get("type") == "say":
        # A dice system means loading BCDice, so the line is read only if the server's answer gives cause.
        own = System(view["system"]["id"]) if view.get("system") else game.quick
        offered, draws = [], not fields.get("speech") and partial(_rolls, str(fields.get("text")), own)
    else:
        offered = [action for action in offered_in(view) if _is_answer_to(action, fields)]
        draws = any(action.get("forecasts") for action in offered)
    with suppress(Refusal):
        return Expectation(json.decode(json.encode(game.vocabulary.command(fields))), draws)
    # Without the game's rules, only the form shows which answers are defaults, which the log leaves out.
    asked = [field for action in offered[:1] for field in action.get("fields", ())]
    answers = {field["name"] for field in asked if fields.get(field["name"]) not in (field.get("implied"), [], {})}
    return Expectation(fields, draws, fields.keys() - answers)


def _rolls(text: str, own: OwnCommands) -> bool:
    with suppress(Refusal), time_limit(ROLL_SECONDS):
        return parse(text, own) is not None
    return False


def offered_in(view: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The game's own actions, and those on cards and sheets."""
    yield from view.get("actions", {}).values()
    for card in view.get("cards", {}).values():
        yield from card.get("actions", ())
    for shown in view.get("characters", {}).values():
        yield from shown.get("actions", {}).values()


def _is_answer_to(action: Mapping[str, Any], fields: Mapping[str, object]) -> bool:
    if action["command"]["type"] != fields.get("type"):
        return False
    asked = {field["name"] for field in action.get("fields", ())}
    return all(name in asked or fields.get(name) == value for name, value in action["command"].items())
