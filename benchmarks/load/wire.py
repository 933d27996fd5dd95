"""A websocket client that does next to nothing. A library's would cost as much as the servers that it measures."""

import asyncio
import zlib
from collections.abc import Callable

from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import Frame, Opcode
from websockets.utils import generate_key

_UPGRADE = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n{extensions}\r\n"
)
_COMPRESSION = "Sec-WebSocket-Extensions: permessage-deflate\r\n"
_DEFLATE = PerMessageDeflate(True, True, 15, 9, {"level": 1, "memLevel": 2})
"""The smallest window, which is quick to set up."""
_DEFLATE_TAIL = b"\x00\x00\xff\xff"
_WHOLE_TEXT, _PING = 0x80 | Opcode.TEXT, 0x80 | Opcode.PING
_COMPRESSED_TEXT = _WHOLE_TEXT | 0x40
_LENGTH_BYTES = {126: 2, 127: 8}


class Wire(asyncio.Protocol):
    """`hear` is given each text frame. `fail` is given whatever that raises, and the loss of the socket."""

    _transport: asyncio.Transport

    def __init__(self, hear: Callable[["Wire", bytes], None], fail: Callable[[Exception], None]) -> None:
        self._hear, self._fail = hear, fail
        self._upgraded: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._unread = b""
        self._compresses = False
        self.received = 0
        """Bytes, as they were on the wire."""

    async def open(self, port: int, path: str, *, compression: bool) -> None:
        """`compression` offers it, as a browser does. Only messages that were compressed by themselves are read."""
        self._transport, _ = await asyncio.get_running_loop().create_connection(lambda: self, "127.0.0.1", port)
        extensions = _COMPRESSION if compression else ""
        self._transport.write(_UPGRADE.format(path=path, port=port, key=generate_key(), extensions=extensions).encode())
        if not (answer := await self._upgraded).startswith(b"HTTP/1.1 101"):
            raise ConnectionError(f"The server refused a websocket: {answer.decode()}")
        self._compresses = b"permessage-deflate" in answer

    def send(self, payload: bytes, opcode: Opcode = Opcode.TEXT) -> None:
        """A browser compresses every message, however short, once the server has agreed to compression."""
        extensions = [_DEFLATE] if self._compresses else []
        self._transport.write(Frame(opcode, payload).serialize(mask=True, extensions=extensions))

    def close(self) -> None:
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(exc or ConnectionError("A socket was closed."))

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        data = self._unread + data
        if not self._upgraded.done():
            answer, ended, rest = data.partition(b"\r\n\r\n")
            if not ended:
                self._unread = data
                return
            self._upgraded.set_result(answer)
            data = rest
        try:
            self._unread = self._read_frames(data)
        except Exception as problem:
            self._fail(problem)

    def _read_frames(self, data: bytes) -> bytes:
        """Return the beginning of a frame that has not all come."""
        place, size = 0, len(data)
        while place + 2 <= size:
            kind, length, start = data[place], data[place + 1], place + 2
            if length in _LENGTH_BYTES:
                start += _LENGTH_BYTES[length]
                length = int.from_bytes(data[place + 2 : start])
            if start + length > size:
                break
            place = start + length
            if kind == _WHOLE_TEXT:
                self._hear(self, data[start:place])
            elif kind == _COMPRESSED_TEXT:
                self._hear(self, zlib.decompressobj(-zlib.MAX_WBITS).decompress(data[start:place] + _DEFLATE_TAIL))
            elif kind == _PING:
                self.send(data[start:place], Opcode.PONG)
            else:
                raise ConnectionError(f"The server sent {data[start:place]!r} in a frame of kind {kind:#x}.")
        return data[place:]
