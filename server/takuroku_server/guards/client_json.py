"""Parses JSON from a client, within the limits."""

import re
from typing import Any, TypeVar

import msgspec

from takuroku_events.text import Text
from takuroku_projections.wire.frames import MAX_ID, GiveShare, Withdraw
from takuroku_rules.values.bad_values import described
from takuroku_server.config.limits import Limits
from takuroku_server.config.refusals import malformed

T = TypeVar("T")
_NOT_AN_OBJECT = Text(
    "壊れた文字があるか、JSONのオブジェクトではありません。", "It has a broken character, or is not a JSON object."
)
_NOT_TEXT = Text("テキストフレームではありません。", "It is not a text frame.")
_NO_OP = Text("op がありません。", "It has no op.")
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode
_decode_witness_frame = msgspec.json.Decoder(GiveShare | Withdraw).decode
_ID = re.compile(rf'"id"\s*:\s*"([ !#-\[\]-~]{{1,{MAX_ID}}})"')


def read_object(text: str, limits: Limits) -> dict[str, Any]:
    try:
        fields = _decode_object(text)
    except msgspec.DecodeError:
        raise malformed(_NOT_AN_OBJECT) from None
    except RecursionError:
        raise limits.exceeded("nesting") from None
    if text.count("[") + text.count("{") > limits.nesting and _is_deeper(fields, limits.nesting):
        raise limits.exceeded("nesting")
    return fields


def read_frame(text: str | None, limits: Limits) -> dict[str, Any]:
    if text is None:
        raise malformed(_NOT_TEXT)
    if len(text) * 4 > limits.frame_bytes and len(text.encode()) > limits.frame_bytes:
        raise limits.exceeded("frame_bytes")
    fields = read_object(text, limits)
    if not isinstance(fields.get("op"), str):
        raise malformed(_NO_OP)
    return fields


def share_in(text: str) -> GiveShare | None:
    """None for any other frame, and for a share with a fault, which `read_frame` and `read_as` can name."""
    try:
        frame = _decode_witness_frame(text) if '"share"' in text else None
    except (msgspec.DecodeError, RecursionError):
        return None
    return frame if isinstance(frame, GiveShare) else None


def read_as(kind: type[T], fields: object, *, strict: bool = True) -> T:
    try:
        return msgspec.convert(fields, kind, strict=strict)
    except msgspec.ValidationError:
        raise malformed(described(fields, kind, strict=strict)) from None


def id_in(text: str) -> str | None:
    """The id of a frame that cannot be read, if it plainly has one: its sender is waiting for an answer."""
    found = _ID.search(text)
    return found[1] if found else None


def _is_deeper(fields: dict[str, Any], limit: int) -> bool:
    level: list[Any] = [fields]
    for _ in range(limit):
        inner = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        level = [value for value in inner if isinstance(value, dict | list)]
    return bool(level)
