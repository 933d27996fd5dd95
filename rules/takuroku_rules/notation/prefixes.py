"""What players of Roll20, Foundry and Discord type before a roll: `/r`, `!roll`, `/gmroll`."""

import re

from msgspec import Struct

from takuroku_events.text import Text
from takuroku_rules.notation.faults import Fault

_ENDS = r"(?=[^A-Z/'.-]|D[0-9%]|-[0-9]|$)\s*"
_OPEN = re.compile(rf"(?:[/!.](?:ROLL|R)|/PUBLICROLL){_ENDS}")
_SECRET = re.compile(rf"[/!.](?:GM|BLIND|SELF)ROLL\s*|/(?:GMR|GR|BROLL|BR|SR){_ENDS}")
_UNKNOWN_SECRET = re.compile(
    r"(?:/(?:GM|SELF|SECRET|BLIND|PRIVATE|HIDDEN|SSR|HR)|\.RH)R?O?L*(?![A-Z])|[!.](?:GM?|S|H|SECRET)R(?:OLL)?\s+\S*[0-9]"
)
_UNKNOWN = re.compile(r"[/!](?!ME\s|EM\s)[A-Z]++\s++(?=S?[0-9]*+D[0-9%])")

_NO_SUCH_PREFIX = Text(
    "このコマンドはありません。ダイスは /r 1D20、自分とGMだけに見せるなら /gmroll 1D20 で振れます。",
    "There is no such command. Roll with /r 1D20, or with /gmroll 1D20 for you and the GM alone.",
)


class Prefix(Struct, frozen=True):
    end: int
    secret: bool


def prefix_of(folded: str) -> Prefix | None:
    """The text's prefix, if any. Raises `Fault` if it is misspelt, or asks for a kind of roll that we lack."""
    if known := _SECRET.match(folded) or _OPEN.match(folded):
        return Prefix(known.end(), secret=known.re is _SECRET)
    if unknown := _UNKNOWN_SECRET.match(folded) or _UNKNOWN.match(folded):
        raise Fault(_NO_SUCH_PREFIX, len(unknown[0].rstrip()) - 1)
    return None


def asks_for_secrecy(folded: str) -> bool:
    return bool(_SECRET.match(folded) or _UNKNOWN_SECRET.match(folded))
