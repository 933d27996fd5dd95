"""Checks that a draw matches what the server had committed to in the public log."""

import re
from hashlib import sha256

from msgspec import DecodeError, Struct, json

from takuroku_events.fairness.dice import MAX_SIDES, FairDice, commitment_to
from takuroku_events.log.body import Body, Draw, Lock, Share
from takuroku_events.log.findings import Finding, finding
from takuroku_events.log.standing import intent_hash

is_secret = re.compile("[0-9a-f]{64}").fullmatch
is_salt = re.compile("[0-9a-f]{32}").fullmatch


class _Intended(Struct, frozen=True):
    command: object = None
    terms: object = None
    nonce: object = None


_decode_intended = json.Decoder(_Intended).decode


def check_dice(seq: int, draw: Draw) -> Finding | None:
    """Roll again from the seed, nonce and shares."""
    if not (draw.dice and is_secret(draw.seed) and is_secret(draw.nonce)):
        return finding(seq, "bad_draw")
    if draw.shares and not all(is_secret(share.share) for share in draw.shares):
        return finding(seq, "bad_draw")
    dice = FairDice(draw.seed, draw.nonce, draw.shares)
    for sides, face in draw.dice:
        if not 1 <= sides <= MAX_SIDES:
            return finding(seq, "bad_draw")
        if (fair := dice.roll(sides)) != face:
            return finding(seq, "wrong_die", place=len(dice.drawn), face=face, fair=fair)
    return None


def shares_fit(lock: Lock, shares: tuple[Share, ...], missed: tuple[str, ...]) -> bool:
    """Each witness either gave the share behind its pledge or is named as missed, in the lock's order."""
    if not all(is_secret(share.share) for share in shares):
        return False
    expected = [(witness.seat, witness.hash) for witness in lock.witnesses if witness.seat not in missed]
    given = [(share.seat, commitment_to(share.share)) for share in shares]
    return given == expected and len(given) + len(missed) == len(lock.witnesses)


def opened_intent(body: Body, text: str) -> str | None:
    """The hash of a roll's intent, or None if the intent differs from the roll. `text` is the body as stored."""
    if body.intent is None or body.draw is None or not is_salt(body.intent.salt):
        return None
    try:
        intended, done = _decode_intended(body.intent.text), _decode_intended(text)
    except (DecodeError, RecursionError):
        return None
    return intent_hash(body.intent) if intended == _Intended(done.command, done.terms, body.draw.nonce) else None


def binding(seat: str | None, commitment: str | None, shares: tuple[Share, ...], intent: str | None) -> bytes:
    """A hash of what a notice says about its secret roll, to compare when the roll is revealed."""
    return sha256(json.encode((seat, commitment, shares, intent))).digest()


class SpentSecrets:
    """The commitments and pledges opened most recently. Two generations keep memory flat on any log."""

    GENERATION = 20_000

    def __init__(self) -> None:
        self._new: set[str] = set()
        self._old: set[str] = set()

    def spend(self, commitment: str) -> bool:
        """Returns False if the commitment was spent before."""
        if commitment in self._new or commitment in self._old:
            return False
        if len(self._new) == self.GENERATION:
            self._old, self._new = self._new, set()
        self._new.add(commitment)
        return True
