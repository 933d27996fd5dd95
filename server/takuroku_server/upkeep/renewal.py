"""Fresh seeds for restored tables. Play went on after the backup was made, so players may have seen the old ones."""

import logging

from msgspec import DecodeError

from takuroku_events.fairness.dice import commitment_to, new_secret
from takuroku_events.log.body import WITHDRAWN, Commit, Unlock, decode_body
from takuroku_events.log.checkpoint import Receipt
from takuroku_events.log.sealing import seal
from takuroku_events.log.standing import Standing
from takuroku_events.refusal import Refusal
from takuroku_events.store import Append, Store, StoreUnavailable, TableRecord
from takuroku_rules.games import game_named, game_names
from takuroku_rules.table.fairness import CommitmentRenewed
from takuroku_server.live.writes import now
from takuroku_server.storage.snapshots import state_at

logger = logging.getLogger(__name__)


def renew_all(store: Store) -> int:
    """Renew every table that can be played at, and count them."""
    store.disown_seeds()
    renew_restored(store)
    return sum(not record.read_only for record in store.tables()) - len(store.restored_tables())


def shows_rollback(store: Store, key: str, receipt: Receipt) -> bool:
    """Whether this server signed an entry that its store lacks. Always False for a removed or imported table."""
    record, signed = store.table(receipt.table), receipt.checkpoint
    if record is None or record.read_only:
        return False
    held = store.read(record.id, signed.seq - 1, signed.seq)
    return not (held and held[0].entry.hash == signed.hash) and signed.is_signed(record.id, key)


def renew_after_rollback(store: Store, receipt: Receipt) -> bool:
    """Call with a receipt that `shows_rollback`. False if its table is still waiting for its renewal.

    Seeds of a later generation than the receipt's were made after its history was lost, so it counts only once.
    """
    if receipt.checkpoint.generation >= store.generation() and store.disown_seeds(receipt.checkpoint.generation):
        logger.warning("store_rolled_back", extra={"table": receipt.table, "seq": receipt.checkpoint.seq})
    renew_restored(store)
    return receipt.table not in store.restored_tables()


def renew_restored(store: Store) -> None:
    """Renew every table that came from another database. Any number of nodes may do this at once."""
    if not store.restored_tables():
        return
    generation = store.generation()
    if store.has_foreign_seeds():
        store.disown_seeds(generation)
    for table in store.restored_tables():
        try:
            if record := store.table(table):
                store.commit([_renewal(table, _standing_of(store, record))])
        except StoreUnavailable:
            raise
        except (Refusal, DecodeError):
            continue  # A damaged table stays closed to play, and holds up no other.


def _standing_of(store: Store, record: TableRecord) -> Standing:
    if record.game in game_names():
        return state_at(store, game_named(record.game), record.id).standing
    # Another node may have the game's package. Without it there are no snapshots, but the log's own fields still read.
    standing = Standing()
    for link in store.links(record.id):
        standing = standing.after(link, decode_body(link.body) if link.body else None)
    return standing


def _renewal(table: str, standing: Standing) -> Append:
    seeds = {seat: new_secret() for seat in sorted(standing.commitments)}
    commits = (Commit(seat, commitment_to(seed)) for seat, seed in seeds.items())
    withdrawn = tuple(Commit(seat, WITHDRAWN) for seat in sorted(standing.pledges))
    unlock = None if standing.lock_seq is None else Unlock(standing.lock_seq, abandoned=True)
    events = [CommitmentRenewed(commit=next(commits, None), pledges=withdrawn, unlock=unlock)]
    events += [CommitmentRenewed(commit=commit) for commit in commits]
    entries = seal(table, standing, now(), events)
    return Append(table, entries, seeds=seeds, unlock=True, renews=True)
