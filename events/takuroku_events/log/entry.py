"""An event in its hashed envelope."""

import os
from datetime import UTC, datetime
from hashlib import sha256
from typing import Annotated, Literal

from msgspec import Meta, Struct

GENESIS = "0" * 64
MAX_SEQ = 2**63 - 1
"""The largest number that a database takes."""
ENVELOPE_CHARACTERS = 350
"""About what an entry's JSON takes beside its body."""


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    seq: Annotated[int, Meta(ge=0, le=MAX_SEQ)]
    at: str
    audience: Literal["all", "limited"]
    prev: str
    digest: str
    hash: str
    salt: str | None = None
    body: str | None = None

    @property
    def size(self) -> int:
        """About how many bytes the entry takes to store or send."""
        return ENVELOPE_CHARACTERS + len((self.body or "").encode())

    def sealed(self) -> "Entry":
        """This entry for someone who may not read it. Its chain still verifies."""
        return Entry(self.seq, self.at, self.audience, self.prev, self.digest, self.hash)


class ChainLink(Struct, frozen=True, gc=False):
    """The columns of an entry that a fold needs. The store reads them in little more than half the time."""

    seq: int
    audience: str
    prev: str
    hash: str
    body: bytes | None


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def digest_of(salt: str, body: str) -> str:
    return sha256(bytes.fromhex(salt) + body.encode()).hexdigest()


def hash_of(table: str, seq: int, at: str, audience: str, prev: str, digest: str) -> str:
    return sha256(f"takuroku-entry-1\n{table}\n{seq}\n{at}\n{audience}\n{prev}\n{digest}".encode()).hexdigest()


def make_entry(table: str, seq: int, at: str, prev: str, body: str, *, public: bool) -> Entry:
    """Chain `body` on to `prev`, under a fresh salt so that its digest cannot be guessed at."""
    audience: Literal["all", "limited"] = "all" if public else "limited"
    salt = os.urandom(16).hex()
    digest = digest_of(salt, body)
    return Entry(seq, at, audience, prev, digest, hash_of(table, seq, at, audience, prev, digest), salt, body)
