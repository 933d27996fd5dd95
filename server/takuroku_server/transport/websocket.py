"""One websocket: the sans-I/O layer of `websockets` on an asyncio transport.

uvicorn's own frames a message anew for each socket, makes a system call for each frame, and answers any number of
pings. This one takes frames that were built once, several at a time.
"""

import asyncio
import zlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import cast

from msgspec import Struct
from starlette.types import Message
from websockets import (
    CloseCode,
    Frame,
    InvalidMessage,
    Opcode,
    Request,
    Response,
    ServerProtocol,
)

from takuroku_server.config.limits import Limits
from takuroku_server.transport.compression import EXTENSIONS, CompressedFrame, inflated

KEEPALIVE_SECONDS = 20
CLOSING_SECONDS = 10
_KEEPALIVES = (Opcode.PING, Opcode.PONG)
_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)
_DISCONNECT: Message = {"type": "websocket.disconnect"}


class _Received(Struct, gc=False):
    data: bytearray
    is_text: bool = True
    is_compressed: bool = False


class Websocket(asyncio.Protocol):
    """`on_request` is given the opening request, and must see that it is answered with `accept` or `respond`."""

    transport: asyncio.Transport

    def __init__(self, limits: Limits, on_request: Callable[["Websocket", Request], object]) -> None:
        self._limits, self._on_request = limits, on_request
        # A frame a little too large gets a refusal. Past this, the socket is closed before the frame is read.
        self._max_size = 2 * limits.frame_bytes
        self._wire = ServerProtocol(max_size=self._max_size, extensions=EXTENSIONS)
        self._open = self._ended = False
        self._inbox: deque[_Received] = deque()
        self._unfinished: _Received | None = None
        self._arrival: asyncio.Future[Message] | None = None
        self.take_at_once: Callable[[str], bool] | None = None
        """Is offered each text that comes while `receive` waits. Returning True saves waking the receiver's task."""
        self._writable, self.lost = asyncio.Event(), asyncio.Event()
        self._writable.set()
        self.is_keeping_up = True
        """False while the transport's buffer is full."""
        self._timer: asyncio.TimerHandle | None = None
        self._was_heard = True
        self._pings, self._minute = 0, 0.0

    def accept(self, request: Request) -> None:
        """If the request is no proper handshake, it is refused after all, and the socket is closed."""
        self.respond(self._wire.accept(request))

    def respond(self, response: Response) -> None:
        self._wire.send_response(response)
        self._flush()
        if not self._ended:
            self._open = True
            self._in(KEEPALIVE_SECONDS, self._keep_alive)

    async def receive(self) -> Message:
        """ASGI's `receive`. Messages that arrived before the socket closed are still returned."""
        if self._inbox:
            return self._read(self._inbox.popleft())
        if not self._open:
            return _DISCONNECT
        self.transport.resume_reading()
        self._arrival = asyncio.get_running_loop().create_future()
        return await self._arrival

    def takes_compressed(self) -> bool:
        return bool(self._wire.extensions)

    def write(self, frames: bytes) -> bool:
        """Send messages that are already framed, without waiting. False if the socket has closed."""
        if is_open := self._open and not self.transport.is_closing():
            self.transport.write(frames)
        return is_open

    async def drain(self) -> None:
        await self._writable.wait()

    def close(self, code: int, reason: str = "") -> None:
        if self._open:
            self._wire.send_close(code, reason)
            self._flush()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._was_heard = True
        self._wire.receive_data(data)
        for event in self._wire.events_received():
            if isinstance(event, Frame):
                self._take(event)
            elif isinstance(event, Request):
                self.transport.pause_reading()
                self._on_request(self, event)
        if not (self._open or self._ended) and isinstance(self._wire.handshake_exc, InvalidMessage):
            # The library would hang up on a request that it cannot read, and say nothing.
            self.transport.write(self._wire.reject(400, "This is no websocket handshake.\n").serialize())
        self._flush()

    def eof_received(self) -> None:
        self.transport.abort()

    def pause_writing(self) -> None:
        self.is_keeping_up = False
        self._writable.clear()

    def resume_writing(self) -> None:
        self.is_keeping_up = True
        self._writable.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        self.lost.set()

    def _take(self, frame: Frame) -> None:
        if frame.opcode in _DATA and self._open:
            self._take_data(frame)
        if frame.opcode in _KEEPALIVES or (frame.opcode in _DATA and not (frame.data or frame.fin)):
            self._count_ping()

    def _take_data(self, frame: Frame) -> None:
        if frame.opcode is not Opcode.CONT or self._unfinished is None:
            self._unfinished = _Received(bytearray(), frame.opcode is Opcode.TEXT, isinstance(frame, CompressedFrame))
        self._unfinished.data += frame.data
        if not frame.fin:
            return
        message, self._unfinished = self._unfinished, None
        if self._arrival is None or self._arrival.done():
            if self._inbox:
                self.transport.pause_reading()  # A flood then waits in its sender's buffers.
            self._inbox.append(message)
            return
        read = self._read(message)
        if not ((text := read.get("text")) and self.take_at_once and self.take_at_once(text)):
            self._wake(read)

    def _read(self, message: _Received) -> Message:
        if not message.is_text:
            return {"type": "websocket.receive", "text": None}
        try:
            data = inflated(message.data, self._max_size + 1) if message.is_compressed else message.data
            if len(data) <= self._max_size:
                return {"type": "websocket.receive", "text": data.decode()}
            self._refuse(CloseCode.MESSAGE_TOO_BIG, "message too big")
        except UnicodeDecodeError:
            self._refuse(CloseCode.INVALID_DATA, "invalid UTF-8")
        except zlib.error:
            self._refuse(CloseCode.PROTOCOL_ERROR, "decompression failed")
        return _DISCONNECT

    def _refuse(self, code: CloseCode, reason: str) -> None:
        self._inbox.clear()
        if self._open:
            self._fail(code, reason)

    def _count_ping(self) -> None:
        """Count a ping, or any other empty frame. No rate limit sees those, and the pongs would pile up unread."""
        if (now := monotonic()) > self._minute + 60:
            self._pings, self._minute = 0, now
        self._pings += 1
        if self._pings > self._limits.pings_per_minute:
            self.transport.abort()

    def _keep_alive(self) -> None:
        """Any data counts as an answer, since on a slow link the ping may wait behind a large frame."""
        if not self._was_heard:
            self._fail(CloseCode.INTERNAL_ERROR, "keepalive ping timeout")
            return
        self._was_heard = False
        self._wire.send_ping(b"")
        self._in(KEEPALIVE_SECONDS, self._keep_alive)
        self._flush()

    def _fail(self, code: CloseCode, reason: str) -> None:
        self._wire.fail(code, reason)
        self._flush()

    def _flush(self) -> None:
        """Send the protocol's own frames. After a close frame, the peer has `CLOSING_SECONDS` to disconnect."""
        for data in self._wire.data_to_send():
            if self.transport.is_closing():
                break
            if data:
                self.transport.write(data)
            else:
                with suppress(OSError):
                    self.transport.write_eof()
        if not self._ended and self._wire.close_expected():
            self._end()
            self._in(CLOSING_SECONDS, self.transport.abort)
            self.transport.resume_reading()

    def _end(self) -> None:
        self._open, self._ended = False, True
        if self._timer:
            self._timer.cancel()
        self.resume_writing()
        self._wake(_DISCONNECT)

    def _in(self, seconds: float, callback: Callable[[], None]) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, callback)

    def _wake(self, message: Message) -> None:
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(message)
