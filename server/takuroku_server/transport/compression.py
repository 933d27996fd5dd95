"""`permessage-deflate`, with each message compressed by itself.

So a message is compressed once for all its sockets, an idle socket holds no zlib state, and the size of one message
says nothing about another's text.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache

from websockets import Frame, NegotiationError, Opcode
from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import PerMessageDeflate, ServerPerMessageDeflateFactory
from websockets.typing import ExtensionParameter

_WINDOW_BITS = 15
_LEVEL = 3
"""The highest of zlib's quick levels."""
_TAIL = b"\x00\x00\xff\xff"
"""The end of every compressed message, which its sender leaves off."""


def framed(text: bytes, *, compress: bool = False) -> bytes:
    """A server masks nothing, so the result suits any socket or, if compressed, any that agreed to that."""
    if compress:
        codec = PerMessageDeflate(True, True, _WINDOW_BITS, _WINDOW_BITS, {"level": _LEVEL})
        return Frame(Opcode.TEXT, text).serialize(mask=False, extensions=[codec])
    return _header(len(text)) + text


@lru_cache(maxsize=4096)
def _header(length: int) -> bytes:
    """A plain frame's header depends on nothing but its length."""
    return Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[: -length or None]


def inflated(data: bytearray, most: int) -> bytes:
    """The first `most` bytes of a message. Raises `zlib.error`. Browsers compress every message, even a share."""
    return zlib.decompressobj(-_WINDOW_BITS).decompress(data + _TAIL, most)


class CompressedFrame(Frame):
    """The first frame of a message that has still to be `inflated`."""


class _InflateLater(PerMessageDeflate):
    """The library inflates all the messages of one read at once, which could turn 256 KiB into 256 MiB."""

    def decode(self, frame: Frame, *, max_size: int | None = None) -> Frame:
        if frame.rsv1 and frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            return CompressedFrame(frame.opcode, frame.data, frame.fin, rsv2=frame.rsv2, rsv3=frame.rsv3)
        return frame


class _Negotiator(ServerPerMessageDeflateFactory):
    def process_request_params(
        self, params: Sequence[ExtensionParameter], accepted_extensions: Sequence[Extension]
    ) -> tuple[list[ExtensionParameter], PerMessageDeflate]:
        answer, agreed = super().process_request_params(params, accepted_extensions)
        if agreed.local_max_window_bits != _WINDOW_BITS:
            raise NegotiationError("all sockets share one window size")
        return answer, _INFLATE_LATER


_INFLATE_LATER = _InflateLater(True, True, _WINDOW_BITS, _WINDOW_BITS)
EXTENSIONS = [_Negotiator(server_no_context_takeover=True, client_no_context_takeover=True)]
