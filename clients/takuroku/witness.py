"""A seat's part in other people's dice. It does no I/O: it is shown the log, and says what to send."""

from collections.abc import Callable

from takuroku.alarms import alarm
from takuroku_events.body import Body, Commit
from takuroku_events.dice import commitment_to, new_secret
from takuroku_events.findings import Finding
from takuroku_events.standing import Standing


class Witness:
    def __init__(self, seat: str, report: Callable[[Finding], None], patience: float) -> None:
        self._seat, self._report, self._patience = seat, report, patience
        self._answer: dict[str, object] = {}
        """The last share sent."""
        self._renew()
        self.connected()

    def connected(self) -> None:
        """What was in flight may be lost, and a pledge may rightly have lapsed while this seat was away."""
        self._offered_at: float | None = None
        """When the pledge was sent, until the log shows it."""
        self._owed_from: float | None = None
        """From when every roll should ask this seat, until its player has been told that one did not."""
        self._is_newcomer = True

    def stands_in(self, standing: Standing) -> bool:
        return standing.pledges.get(self._seat) == self._pledge.hash

    def saw(self, seq: int, body: Body, before: Standing, now: float) -> None:
        """A public entry, with the standing just before it."""
        if body.unlock is not None:
            if before.lock and self._pledge in before.lock.witnesses:
                self._renew()
            if self._seat in body.unlock.missed:
                self._offered_at = self._owed_from = None
            if body.unlock.missed:
                left_out = self._answer.get("lock") == body.unlock.seq and self._seat in body.unlock.missed
                self._report(alarm(seq, "left_out" if left_out else "not_fully_witnessed"))
        elif self._owed_from is not None and now >= self._owed_from and self._passes_over(body, before):
            self._owed_from = None
            self._report(alarm(seq, "pledge_missing"))
        if self._offered_at is not None and self._pledge in body.pledges:
            self._offered_at, self._owed_from = None, now

    def frame(self, standing: Standing, now: float) -> dict[str, object] | None:
        """What to send now. Ask only when every entry up to the server's head has been checked and found sound."""
        newcomer, self._is_newcomer = self._is_newcomer, False
        if standing.lock and self._pledge in standing.lock.witnesses:
            share = self._share
            self._renew()
            self._answer = {"op": "share", "lock": standing.lock_seq, "share": share, "pledge": self._offer(now)}
            return self._answer
        if newcomer and standing.lock and self._answer.get("lock") == standing.lock_seq:
            # The same lock of the same chain: the answer may have been lost with the link.
            self._answer["pledge"] = self._offer(now)
            return self._answer
        if self.stands_in(standing):
            self._owed_from = now if newcomer else self._owed_from
            return None
        if self._offered_at is not None:
            if now - self._offered_at < self._patience / 2:
                return None
            # The first may yet be recorded, and one pledge must never stand twice.
            self._renew()
        elif self._seat in standing.pledges and not newcomer:
            # Another device of this seat has taken over. Only a newcomer does that, so the two never fight.
            return None
        return {"op": "pledge", "hash": self._offer(now)}

    def _renew(self) -> None:
        """A share that was sent, or even locked, serves no other roll."""
        self._share = new_secret()
        self._pledge = Commit(self._seat, commitment_to(self._share))

    def _offer(self, now: float) -> str:
        self._offered_at = now
        if self._owed_from is None:
            self._owed_from = now + self._patience
        return self._pledge.hash

    def _passes_over(self, body: Body, before: Standing) -> bool:
        if body.lock is not None:
            return body.lock.seat != self._seat and self._pledge not in body.lock.witnesses
        # A roll shows as its seat's new commitment, whether it is open or secret.
        rolled = body.commit is not None and body.commit.seat == body.by and body.by in before.commitments
        return rolled and body.by != self._seat
