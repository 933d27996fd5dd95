"""The games. Each is one subpackage with a `GAME`, imported when it is first played."""

from importlib import import_module

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.game import Game

PACKAGES = {
    "cthulhutech": "takuroku_rules.games.cthulhutech",
    "yuragi": "takuroku_rules.games.yuragi",
    "steam": "takuroku_rules.games.steam",
    "cypher": "takuroku_rules.games.cypher",
    "plain": "takuroku_rules.games.plain",
}


def game_named(name: str) -> Game:
    if name not in PACKAGES:
        problem = Text(
            "「{name:.40}」というゲームはありません。{names} から選んでください。",
            "There is no game “{name:.40}”. Choose from {names}.",
        )
        raise Refusal("unknown_game", problem.fill(name=name, names=", ".join(PACKAGES)))
    game: Game = import_module(PACKAGES[name]).GAME
    return game


def all_games() -> list[Game]:
    return [game_named(name) for name in PACKAGES]
