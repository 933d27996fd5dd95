"""What is on its way to one socket. Putting a frame here never waits, so a slow reader holds up nobody."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing

from websockets import CloseCode

from takuroku_events.frames import Closing, Frame, encode_frame
from takuroku_events.refusal import Refusal
from takuroku_server.limits import Limits
from takuroku_server.refusals import refusal
from takuroku_server.transport.websocket import Framer, Websocket

logger = logging.getLogger(__name__)


class Post:
    """Holds a node's frames until the end of this turn of the event loop, and then writes each socket's at once.

    An ack so shares a system call with its entries, and sending does not drive the tables' work out of the processor's
    caches.
    """

    def __init__(self) -> None:
        self.framed = Framer().text
        self._held: defaultdict[Outbox, list[bytes]] = defaultdict(list)

    def hold(self, outboxes: Iterable["Outbox"], frame: bytes) -> None:
        held, framed = self._held, self.framed(frame)
        if not held:
            asyncio.get_running_loop().call_soon(self.deliver)
        for outbox in outboxes:
            held[outbox].append(framed)

    def deliver(self) -> None:
        held, self._held = self._held, defaultdict(list)
        for outbox, frames in held.items():
            outbox.take(b"".join(frames))


class Outbox:
    __slots__ = ("_behind", "_leader", "_limits", "_on_close", "_post", "_socket", "closed")

    def __init__(self, post: Post, socket: Websocket, limits: Limits, on_close: Callable[[Refusal], None]) -> None:
        self._post, self._socket, self._limits, self._on_close = post, socket, limits, on_close
        self._leader: asyncio.Task[None] | None = None
        self._behind = bytearray()
        """What has to wait for the leader."""
        self.closed = False

    def put(self, frame: Frame) -> None:
        self._post.hold((self,), encode_frame(frame))

    def take(self, frames: bytes) -> None:
        """From the post."""
        backlog = len(self._behind) if self._leader else self._socket.transport.get_write_buffer_size()
        if backlog > self._limits.backlog_bytes:
            self._hang_up(self._limits.passed("backlog_bytes"))
        elif self._leader:
            self._behind += frames
        elif not self._socket.write(frames):
            self.closed = True

    def lead_with(self, frames: AsyncGenerator[bytes, None]) -> None:
        """Send these at the socket's own pace, ahead of all that is put meanwhile."""
        self._leader = asyncio.create_task(self._lead(frames))

    def close(self, reason: Refusal) -> None:
        """Say why, and hang up. The client resumes from the last entry that it got."""
        self._post.deliver()
        self._hang_up(reason)

    def abandon(self) -> None:
        self.closed = True
        if self._leader:
            self._leader.cancel()

    def _hang_up(self, reason: Refusal) -> None:
        if not self.closed:
            self.closed = True
            self._socket.write(self._post.framed(encode_frame(Closing.of(reason))))
            self._socket.close(CloseCode.TRY_AGAIN_LATER if reason.retry else CloseCode.POLICY_VIOLATION, reason.code)
            self._on_close(reason)

    async def _lead(self, frames: AsyncGenerator[bytes, None]) -> None:
        try:
            async with aclosing(frames):
                async for frame in frames:
                    if not self._socket.write(self._post.framed(frame)):
                        break
                    await self._socket.drain()
        except Refusal as reason:
            self.close(reason)
        except Exception:
            logger.exception("catch_up_failed")
            self.close(refusal("server_fault"))
        behind, self._behind, self._leader = self._behind, bytearray(), None
        if behind:
            self.take(bytes(behind))
