"""Snapshots are the only derived thing in a store. This makes them again from the log."""

from msgspec import Struct

from takuroku_events.store import Store, TableRecord
from takuroku_rules.games import game_named
from takuroku_server.history import Moment, moment_at


class Rebuilt(Struct, frozen=True):
    moment: Moment
    same: bool
    """Whether the old snapshots gave the state that the log gives."""


def rebuild_table(store: Store, record: TableRecord) -> Rebuilt:
    """Raises `Refusal` if the log is damaged. Its snapshots then stay, as they may be all that keeps it playable."""
    game, replayed = game_named(record.game), Moment()
    for stored in store.scan(record.id):
        replayed, _ = replayed.replaying(game, stored)
    cached = moment_at(store, game, record.id, replayed.seq)
    store.drop_snapshots(record.id)
    moment_at(store, game, record.id)
    return Rebuilt(replayed, same=cached == replayed)
