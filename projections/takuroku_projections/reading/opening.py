"""Finds a log's game from its first entry."""

from msgspec import Struct, json

from takuroku_events.log.entry import Entry
from takuroku_rules.core.game import Game
from takuroku_rules.games import game_named
from takuroku_rules.table.seats import OpenTable


class _Opening(Struct, tag="table.opened", tag_field="type"):
    game: str
    command: OpenTable


def game_opened_by(first: Entry) -> Game:
    """Raises `DecodeError` unless the entry opens a table. If the game is missing, the `Refusal` names its package."""
    opening = json.decode(first.body or "", type=_Opening)
    return game_named(opening.game, opening.command.package)
