"""Fresh seeds for restored tables. Play went on after the backup was made, so players may have seen the old ones."""

from takuroku_events.body import WITHDRAWN, Commit, Unlock
from takuroku_events.dice import commitment_to, new_secret
from takuroku_events.refusal import Refusal
from takuroku_events.sealing import seal
from takuroku_events.standing import Standing
from takuroku_events.store import Append, Committed, Store, StoreUnavailable
from takuroku_rules.games import game_named
from takuroku_rules.table.fairness import CommitmentRenewed
from takuroku_server.history import moment_at
from takuroku_server.live.changes import now


def renew_restored(store: Store) -> int:
    """Renew every table that came from another database, and count them. Any number of nodes may do this at once."""
    renewed = 0
    for table in store.restored_tables():
        try:
            if record := store.table(table):
                standing = moment_at(store, game_named(record.game), table).standing
                renewed += store.commit([_renewal(table, standing)]) == [Committed()]
        except StoreUnavailable:
            raise
        except Refusal:
            continue  # A damaged table stays closed to play, and holds up no other.
    return renewed


def _renewal(table: str, standing: Standing) -> Append:
    seeds = {seat: new_secret() for seat in sorted(standing.commitments)}
    commits = (Commit(seat, commitment_to(seed)) for seat, seed in seeds.items())
    withdrawn = tuple(Commit(seat, WITHDRAWN) for seat in sorted(standing.pledges))
    unlock = None if standing.lock_seq is None else Unlock(standing.lock_seq, abandoned=True)
    events = [CommitmentRenewed(commit=next(commits, None), pledges=withdrawn, unlock=unlock)]
    events += [CommitmentRenewed(commit=commit) for commit in commits]
    entries = seal(table, standing, now(), events)
    return Append(table, entries, seeds=seeds, unlock=True, renews=True)
