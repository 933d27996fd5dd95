"""Turns a frame's JSON into the bytes for a socket: compressed if it is large, and in parts if it is very large."""

from msgspec import Struct

from takuroku_projections.wire.frames import Part, encode_frame
from takuroku_server.transport.compression import framed

LARGE_BYTES = 2_800
"""A smaller frame takes two packets at most. It is sent as it is, which keeps compression out of an ordinary roll."""
PART_CHARACTERS = 24_000
UNCOMPRESSED_PART_CHARACTERS = 4_000
"""Either kind of part is a few kilobytes on the wire, which a very slow link carries before the page gives up."""


class Packing(Struct, frozen=True, gc=False):
    """What a socket has asked for."""

    compress: bool = False
    in_parts: bool = False

    def pack(self, frame: bytes) -> bytes:
        if len(frame) < LARGE_BYTES:
            return framed(frame)
        size = PART_CHARACTERS if self.compress else UNCOMPRESSED_PART_CHARACTERS
        if not self.in_parts or len(frame) <= size:
            return framed(frame, compress=self.compress)
        text = frame.decode()
        starts = range(0, len(text), size)
        parts = (Part(text[start : start + size], last=start == starts[-1]) for start in starts)
        return b"".join(framed(encode_frame(part), compress=self.compress) for part in parts)
