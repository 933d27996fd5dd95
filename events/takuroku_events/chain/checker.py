"""Checks a log one entry at a time, with no I/O: the live client and `verify` run this same code."""

import re
from collections.abc import Callable
from datetime import datetime
from io import BytesIO
from typing import IO, Generic, TypeVar

from msgspec import DecodeError, Struct

from takuroku_events.chain.earlier_entries import NO_NOTICE, EarlierEntries
from takuroku_events.chain.promises import Counts, Promises
from takuroku_events.fairness.dice import commitment_to
from takuroku_events.fairness.draws import binding, check_dice, is_salt, is_secret, opened_intent
from takuroku_events.log.body import Body, Reveal, decode_body
from takuroku_events.log.entry import MAX_SEQ, Entry, digest_of, hash_of
from takuroku_events.log.findings import Finding, finding
from takuroku_events.log.standing import Standing
from takuroku_events.refusal import Refusal

B = TypeVar("B", bound=Body)
_START = Standing()
_looks_like_time = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII).fullmatch


class _Limited(Struct, frozen=True, gc=False):
    """A limited entry, held until the next one shows whether it was a secret roll."""

    seq: int
    digest: str
    body: Body | None


class Chain(Generic[B]):
    """Checks entries that are fed in order, from the first or from just after `anchor`.

    Whatever is wrong goes to `report`, and checking goes on from the entry as it stands. Some faults show only
    later, so the first bad entry is the lowest `seq` reported. Pass a temporary file as `scratch` to keep memory
    flat on a long log.
    """

    def __init__(
        self,
        table: str,
        report: Callable[[Finding], object],
        decode: Callable[[str], B] = decode_body,  # type: ignore[assignment]
        *,
        anchor: Standing = _START,
        scratch: IO[bytes] | None = None,
    ) -> None:
        self.table = table
        self.standing = anchor
        self.counts = Counts()
        self._report, self._decode = report, decode
        self._anchor_seq = anchor.seq
        self._promises = Promises(report, self.counts)
        self._past = EarlierEntries(BytesIO() if scratch is None else scratch)
        # The entry at the anchor is unknown, and may have been a secret roll.
        self._limited = _Limited(anchor.seq, anchor.hash, None) if anchor.seq else None
        self._stripped: set[int] = set()

    def feed(self, entry: Entry) -> B | None:
        """Check the next entry and return its body, or None if it is sealed or is no event."""
        self._check_envelope(entry)
        self.counts.entries += 1
        body = self._open(entry)
        is_notice = self._limited is not None and self._settle(self._limited, entry, body)
        if entry.audience != "all":
            self._limited = _Limited(entry.seq, entry.digest, body)
        if body is not None:
            if body.bears_on_dice():
                self._past.mark_permanent(self.counts.entries)
                self._promises.check(self.standing, entry, body, is_notice)
            if body.reveal is not None:
                self._check_reveal(entry.seq, body.reveal)
            if body.erase:
                self._check_erase(entry, body.erase)
        self.standing = self.standing.after(entry, body)
        return body

    @property
    def first_stripped(self) -> int | None:
        """The first public entry that has come without its body, and that no erasure has explained yet."""
        return min(self._stripped, default=None)

    def caught_up(self) -> None:
        """Call at the log's head. No later erasure can then explain a missing public body."""
        stripped, self._stripped = self._stripped, set()
        for seq in sorted(stripped):
            self._report(finding(seq, "stripped"))

    def finish(self) -> None:
        """Call at the end of the log."""
        self.caught_up()
        if self._limited is not None and self._limited.body is not None and self._limited.body.draw is not None:
            self._report(finding(self._limited.seq, "notice_missing"))
        if self.standing.lock_seq is not None:
            self._report(finding(self.standing.lock_seq, "lock_open"))

    def _check_envelope(self, entry: Entry) -> None:
        if entry.seq != self.standing.seq + 1:
            self._report(finding(self.standing.seq + 1, "entry_missing", found=entry.seq))
        elif entry.hash != hash_of(self.table, entry.seq, entry.at, entry.audience, entry.prev, entry.digest):
            self._report(finding(entry.seq, "wrong_hash"))
        elif entry.prev != self.standing.hash:
            self._report(finding(entry.seq, "wrong_prev"))
        elif not _is_time(entry.at):
            self._report(finding(entry.seq, "bad_time"))

    def _open(self, entry: Entry) -> B | None:
        if entry.body is None and entry.salt is None:
            self.counts.sealed += 1
            if not is_secret(entry.digest):
                self._report(finding(entry.seq, "wrong_digest"))
            if entry.audience == "all":
                self._stripped.add(entry.seq)
            return None
        salt, text = entry.salt, entry.body
        if salt is None or text is None or not is_salt(salt) or digest_of(salt, text) != entry.digest:
            self._report(finding(entry.seq, "wrong_digest"))
        return None if text is None else self._read(entry.seq, text, public=entry.audience == "all")

    def _read(self, seq: int, text: str, *, public: bool) -> B | None:
        try:
            body = self._decode(text)
        except (DecodeError, RecursionError, Refusal) as problem:
            self._report(finding(seq, "unreadable_body", cause=str(problem)[:200]))
            return None
        if body.seq is not None and body.seq != seq:
            self._report(finding(seq, "moved", written=body.seq))
        if public != (body.to is None):
            self._report(finding(seq, "wrong_audience"))
        if not public and (body.commit or body.pledges or body.lock or body.unlock):
            self._report(finding(seq, "hidden_promise"))
        return body

    def _settle(self, limited: _Limited, entry: Entry, body: Body | None) -> bool:
        """Whether `entry` is the notice of a secret roll in `limited`.

        Only the entry just before a notice can be its roll. Otherwise a host could seal several rolls of one seed,
        and later reveal the best.
        """
        self._limited = None
        seq, secret, standing = limited.seq, limited.body, self.standing
        draw = secret and secret.draw
        said = NO_NOTICE
        seat = _noticed_seat(body) if entry.audience == "all" else None
        if body and seat and seat in standing.commitments and (secret is None or (draw and secret.by == seat)):
            said = binding(
                seat, standing.commitments[seat], body.shares, standing.lock.intent if standing.lock else None
            )
            self._past.mark_permanent(self.counts.entries - 1)
            if draw is not None and draw.shares != body.shares:
                self._report(finding(seq, "wrong_shares"))
        elif draw is not None:
            self._report(finding(seq, "notice_missing"))
        if 0 < seq <= MAX_SEQ:
            self._past.add_limited(seq, limited.digest, said)
        return said is not NO_NOTICE

    def _check_reveal(self, seq: int, reveal: Reveal) -> None:
        before_anchor = 0 < reveal.seq <= self._anchor_seq
        said = self._past.binding_of(reveal.seq, digest_of(reveal.salt, reveal.body)) if is_salt(reveal.salt) else None
        if said is None and not before_anchor:
            self._report(finding(seq, "wrong_reveal", target=reveal.seq))
            return
        body = self._read(reveal.seq, reveal.body, public=False)
        if body is None or body.draw is None:
            return
        self._past.mark_permanent(self.counts.entries)
        if fault := check_dice(reveal.seq, body.draw):
            self._report(fault)
        elif said == NO_NOTICE:
            self._report(finding(reveal.seq, "notice_missing"))
        elif not before_anchor:
            intent = opened_intent(body, reveal.body)
            if said != binding(body.by, commitment_to(body.draw.seed), body.draw.shares, intent):
                self._report(finding(reveal.seq, "unbound_reveal", by=seq))

    def _check_erase(self, entry: Entry, targets: tuple[int, ...]) -> None:
        for target in targets:
            if not 0 < target < entry.seq or self._past.is_permanent(target - self._anchor_seq):
                self._report(finding(entry.seq, "bad_erase", target=target))
            elif entry.audience == "all":
                self.counts.erased += 1
                self._stripped.discard(target)


def _noticed_seat(body: Body | None) -> str | None:
    """A notice renews its own seat's commitment, and neither draws nor begins a command."""
    if body is None or body.commit is None or body.draw or body.command:
        return None
    return body.by if body.by == body.commit.seat else None


def _is_time(at: str) -> bool:
    try:
        datetime.fromisoformat(at)
    except ValueError:
        return False
    return _looks_like_time(at) is not None
