"""Rebuilds a table's snapshots from its log. They are the only derived data in a store."""

from msgspec import Struct

from takuroku_events.store import Store, TableRecord
from takuroku_server.storage.snapshots import TableDamaged, TableState, game_of, replay_in_batches, state_at


class Rebuilt(Struct, frozen=True):
    state: TableState
    same: bool
    """Whether the old snapshots gave the state that the log gives."""


def rebuild_table(store: Store, record: TableRecord) -> Rebuilt:
    """Raises `Refusal` if the log is damaged. The snapshots past the damage stay, as they may keep it playable."""
    game, table = game_of(store, record), record.id
    head = store.head(table)
    try:
        cached = state_at(store, game, table, head)
    except TableDamaged:
        cached = None  # The replay finds out whether it is the log or a snapshot.
    replayed = TableState()
    for reached, snapshots in replay_in_batches(store, game, table, replayed, head, head):
        store.drop_snapshots(table, replayed.seq, reached.seq)
        store.commit(snapshots)
        replayed = reached
    store.drop_snapshots(table, replayed.seq)
    return Rebuilt(replayed, same=cached == replayed)
