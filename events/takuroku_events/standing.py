"""What the public log has promised so far: all that is needed to check the next entry."""

import os
from collections.abc import Iterable

from msgspec import Raw, Struct, json

from takuroku_events.body import WITHDRAWN, Body, Commit, Intent, Lock
from takuroku_events.entry import GENESIS, Entry, Link, digest_of


class Standing(Struct, frozen=True, gc=False):
    """The same for every reader, since only public bodies move it. Its dicts are shared, so never change them."""

    seq: int = 0
    hash: str = GENESIS
    commitments: dict[str, str] = {}
    """The hash of each seat's next seed."""
    pledges: dict[str, str] = {}
    """The hash of each witness's next share."""
    lock: Lock | None = None
    lock_seq: int | None = None

    def after(self, entry: Entry | Link, body: Body | None) -> "Standing":
        """Advance over `entry`, on trust. `body` is its decoded body, or None if it is sealed."""
        commitments, pledges, lock, lock_seq = self.commitments, self.pledges, self.lock, self.lock_seq
        if body is not None and entry.audience == "all":
            commit = body.commit
            if body.draw is not None and (commit is None or commit.seat != body.by):
                commitments = _with(commitments, [Commit(body.by or "", WITHDRAWN)])
            if commit is not None:
                commitments = _with(commitments, (commit,))
            if body.unlock is not None and lock is not None:
                # A seat that pledged anew while the lock was open keeps the new pledge.
                pledges = {seat: hash for seat, hash in pledges.items() if Commit(seat, hash) not in lock.witnesses}
                lock = lock_seq = None
            if body.pledges:
                pledges = _with(pledges, body.pledges)
            if body.lock is not None:
                lock, lock_seq = body.lock, entry.seq
        return Standing(entry.seq, entry.hash, commitments, pledges, lock, lock_seq)

    def witnesses(self, roller: str) -> tuple[Commit, ...]:
        """The pledges that a roll by this seat must lock. With none, it takes no lock."""
        if not self.pledges:
            return ()
        return tuple([Commit(seat, hash) for seat, hash in sorted(self.pledges.items()) if seat != roller])

    def lock_for(self, roller: str, intent: Intent) -> Lock:
        return Lock(roller, self.commitments[roller], self.witnesses(roller), intent_hash(intent))


def _with(hashes: dict[str, str], changes: Iterable[Commit]) -> dict[str, str]:
    changed = hashes.copy()
    for change in changes:
        if change.hash == WITHDRAWN:
            changed.pop(change.seat, None)
        else:
            changed[change.seat] = change.hash
    return changed


def make_intent(command: Raw, nonce: str, terms: object) -> Intent:
    """`command` and `terms` are those that the roll's first event will hold; `terms` is None if it has none."""
    return Intent(os.urandom(16).hex(), json.encode({"command": command, "nonce": nonce, "terms": terms}).decode())


def intent_hash(intent: Intent) -> str:
    return digest_of(intent.salt, intent.text)
