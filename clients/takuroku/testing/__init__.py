"""For testing a game: a table in memory with scripted dice, bots, and the checks that every game must pass."""

from takuroku.testing.bots import Bot, moves, plain, played
from takuroku.testing.invariants import check_demo, check_random_play, unreached_events
from takuroku.testing.table import AKI, BEN, GM, WATCHER, Table, only, refused

__all__ = [
    "AKI",
    "BEN",
    "GM",
    "WATCHER",
    "Bot",
    "Table",
    "check_demo",
    "check_random_play",
    "moves",
    "only",
    "plain",
    "played",
    "refused",
    "unreached_events",
]
