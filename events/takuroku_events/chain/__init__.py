"""The reference checker of a log's hashes, dice and locks. The live client and `verify` both run it."""

from takuroku_events.chain.checker import Chain
from takuroku_events.chain.promises import Counts

__all__ = ["Chain", "Counts"]
