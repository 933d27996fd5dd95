"""The witness protocol of one device: it observes the log, and returns the frames to send."""

from collections.abc import Callable
from datetime import datetime

from takuroku_events.fairness.dice import commitment_to, new_secret
from takuroku_events.log.body import Body, Unlock
from takuroku_events.log.entry import Entry
from takuroku_events.log.standing import Standing
from takuroku_projections.wire.frames import GiveShare, Pledge, StandBy, Withdraw, WitnessFrame

PROMPT_SECONDS = 0.5
"""A lock that stays open for this long after the share was sent is waiting for someone."""
_SHARES_KEPT = 16


class Witness:
    """A device takes over its seat's pledge on connecting. If another replaces it, it stands by, so two never compete.

    `clock` counts the seconds for which the link has worked, and `grace` is how many the server gets to record a
    pledge.
    """

    def __init__(self, seat: str, report: Callable[[int, str], None], clock: Callable[[], float], grace: float) -> None:
        self._seat, self._report, self._clock, self._grace = seat, report, clock, grace
        self._lock: Entry | None = None
        self._is_away = self._told_of_sibling = False
        self._goodbye: Withdraw | None = None
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forget every secret, so that no earlier pledge is ever answered."""
        self._shares: dict[str, str] = {}
        """The share behind each pledge, kept until a lock uses it."""
        self._withdrawal = new_secret()
        self._answer: tuple[Entry | None, GiveShare] | None = None
        """The last lock that was answered, and how."""
        self._was_heard = self._was_recorded = False
        self._is_displaced = False
        """Whether the seat's latest pledge is another device's, and came after one of this device's was recorded."""
        self.connected()

    def connected(self) -> None:
        """Reset after connecting: frames in flight may be lost, and the pledge may rightly have lapsed meanwhile."""
        self._offered_at: float | None = None
        """When a pledge was sent, until the log shows one for this seat."""
        self._owed_from: float | None = None
        """The time from which every roll should ask this seat for a share. Cleared once an omission is reported."""
        self._is_newcomer = True
        self._is_standing_by = False

    def leave(self) -> None:
        """Withdraw, and witness nothing until `come_back`."""
        if not self._is_away:
            self._is_away = True
            self._goodbye = Withdraw(self._withdrawal) if self._shares else None
            self.start_afresh()

    def come_back(self) -> None:
        if self._is_away:
            self._is_away, self._goodbye = False, None
            self.connected()

    def goodbye(self) -> WitnessFrame | None:
        """The withdrawal frame, returned once on each connection while this device is away."""
        if not (self._goodbye and self._is_newcomer):
            return None
        self._is_newcomer = False
        return self._goodbye

    def stands_in(self, standing: Standing) -> bool:
        return standing.pledges.get(self._seat) in self._shares

    def is_leaving(self, standing: Standing) -> bool:
        """Whether the log has yet to show this device's withdrawal."""
        goodbye = self._goodbye
        return goodbye is not None and standing.withdrawals.get(self._seat) == commitment_to(goodbye.secret)

    @property
    def awaits_pledge(self) -> bool:
        return self._offered_at is not None

    def has_answered(self, standing: Standing) -> bool:
        """Whether the open lock has been sent this device's share."""
        return self._answer is not None and standing.lock is not None and self._answer[0] == self._lock

    def was_heard(self) -> None:
        """Note that the server answered a frame sent after the share, so it must have received the share."""
        self._was_heard = True

    def observe(self, before: Standing, after: Standing, entry: Entry, body: Body) -> None:
        """Take in a checked public entry."""
        if body.unlock is not None:
            self._lock_ended(before, entry, body.unlock)
        elif _roller(before, body) not in (None, self._seat):
            self._check_asked(entry.seq, before)
        if body.lock is not None:
            self._lock = entry
        if any(pledge.seat == self._seat and pledge.hash for pledge in body.pledges):
            self._pledge_recorded(entry.seq, after)

    def respond(self, standing: Standing) -> WitnessFrame | None:
        """The frame to send now. Call this only at the head of a chain with no fault, so that a lock extends it."""
        if self._is_away:
            return None
        is_newcomer, self._is_newcomer = self._is_newcomer, False
        if self._owed_from is None:
            self._owed_from = self._clock() + (0 if self.stands_in(standing) else self._grace)
        if self._answer and self.has_answered(standing):
            return self._answer[1] if is_newcomer else None
        for asked in standing.lock.witnesses if standing.lock else ():
            if asked.seat == self._seat and (share := self._shares.pop(asked.hash, None)):
                answer = GiveShare(standing.lock_seq or 0, share, self._new_pledge())
                self._answer, self._was_heard = (self._lock, answer), False
                return answer
        return None if self.stands_in(standing) else self._offer(standing, is_newcomer)

    def _offer(self, standing: Standing, is_newcomer: bool) -> Pledge | None:
        if self._offered_at is not None and self._clock() - self._offered_at < self._grace:
            return None
        if is_newcomer or self._seat not in standing.pledges:
            frame, self._offered_at = Pledge, self._clock()
        elif not self._is_standing_by:
            frame, self._is_standing_by = StandBy, True
        else:
            return None
        return frame(self._new_pledge(), commitment_to(self._withdrawal))

    def _new_pledge(self) -> str:
        share = new_secret()
        self._shares[pledge := commitment_to(share)] = share
        if len(self._shares) > _SHARES_KEPT:
            del self._shares[next(iter(self._shares))]
        return pledge

    def _pledge_recorded(self, seq: int, after: Standing) -> None:
        self._offered_at = None
        if not (self._is_newcomer or self._is_away):
            self._owed_from = self._clock()
        self._is_displaced = self._was_recorded and not self.stands_in(after)
        if self.stands_in(after):
            self._was_recorded = True
            self._is_standing_by = self._told_of_sibling = False
            if after.withdrawals.get(self._seat) not in (None, commitment_to(self._withdrawal)):
                self._report(seq, "pledge_altered")

    def _lock_ended(self, before: Standing, entry: Entry, unlock: Unlock) -> None:
        # The server may have seen this share, if it was ever sent, so it is never used for another lock.
        for witness in before.lock.witnesses if before.lock else ():
            self._shares.pop(witness.hash, None)
        if self._seat in unlock.missed:
            self._offered_at = self._owed_from = None
            # A share that was stuck on a stalled link is nobody's fault.
            if self.has_answered(before) and (self._was_heard or _is_hasty(self._lock, entry)):
                self._report(entry.seq, "left_out")

    def _check_asked(self, seq: int, before: Standing) -> None:
        if self.stands_in(before):
            return
        is_owed = self._owed_from is not None and self._clock() >= self._owed_from
        if is_owed and (self._seat not in before.pledges or self._offered_at is not None):
            self._owed_from = None
            self._report(seq, "pledge_missing")
        elif (is_owed or self._is_displaced) and not self._told_of_sibling:
            # Also if the link was down: a host can cut it, and pose as another device meanwhile.
            self._told_of_sibling = True
            self._report(seq, "pledge_replaced")


def _roller(before: Standing, body: Body) -> str | None:
    """The seat whose roll this entry locks, or makes with no lock."""
    if body.lock is not None:
        return body.lock.seat
    # A roll shows as its seat's new commitment, whether it is open or secret.
    return body.by if body.commit and body.commit.seat == body.by and body.by in before.commitments else None


def _is_hasty(lock: Entry | None, roll: Entry) -> bool:
    """Whether the log's own times show that the server hardly waited."""
    try:
        waited = datetime.fromisoformat(roll.at) - datetime.fromisoformat(lock.at if lock else "")
    except (ValueError, TypeError):
        return False
    return waited.total_seconds() < PROMPT_SECONDS
