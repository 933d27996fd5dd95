"""What is on its way to one socket. Putting a frame here never waits, so a slow reader holds up nobody."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Iterable
from contextlib import aclosing
from types import coroutine
from typing import Any

from starlette.types import Message, Send

from takuroku_events.frames import Closing, frame_text
from takuroku_events.refusal import Refusal
from takuroku_server.limits import Limits
from takuroku_server.refusals import refusal

logger = logging.getLogger(__name__)
_GONE = (OSError, RuntimeError)
"""What an ASGI server raises for a socket that has closed."""
_SENT = object()
_TRY_AGAIN_LATER, _POLICY_VIOLATION = 1013, 1008


class Post:
    """Holds a node's frames until the end of this turn of the event loop, and then sends them all, in order.

    Sending between one table's work and the next drives each out of the processor's caches, and costs a fifth more.
    """

    def __init__(self) -> None:
        self._held: list[tuple[tuple[Outbox, ...], str]] = []

    def hold(self, outboxes: Iterable["Outbox"], text: str) -> None:
        if not self._held:
            asyncio.get_running_loop().call_soon(self.deliver)
        self._held.append((tuple(outboxes), text))

    def deliver(self) -> None:
        held, self._held = self._held, []
        for outboxes, text in held:
            message = {"type": "websocket.send", "text": text}
            for outbox in outboxes:
                outbox.take(message)


class Outbox:
    __slots__ = ("_backlog", "_limits", "_on_close", "_post", "_send", "_size", "_writer", "closed")

    def __init__(self, post: Post, send: Send, limits: Limits, on_close: Callable[[Refusal], None]) -> None:
        self._post, self._send, self._limits, self._on_close = post, send, limits, on_close
        self._backlog: deque[Message] | None = None
        """None while the socket keeps up."""
        self._size = 0
        self._writer: asyncio.Task[None] | None = None
        self.closed = False

    def put(self, text: str) -> None:
        self._post.hold((self,), text)

    def take(self, message: Message) -> None:
        """From the post."""
        if self._size > self._limits.backlog_bytes:
            self.close(self._limits.passed("backlog_bytes"))
        if not self.closed:
            self._put(message)

    def lead_with(self, frames: AsyncGenerator[str, None]) -> None:
        """Send these at the socket's own pace, ahead of all that is put meanwhile."""
        self._fall_behind(self._send_all(frames))

    def close(self, reason: Refusal) -> None:
        """Say why, and hang up. The client resumes from the last entry that it got, so the backlog is dropped."""
        self._post.deliver()
        if self.closed:
            return
        self.closed = True
        if self._backlog:
            self._backlog.clear()
        self._put({"type": "websocket.send", "text": frame_text(Closing.of(reason))})
        code = _TRY_AGAIN_LATER if reason.retry else _POLICY_VIOLATION
        self._put({"type": "websocket.close", "code": code, "reason": reason.code})
        self._on_close(reason)

    def abandon(self) -> None:
        self.closed = True
        if self._writer:
            self._writer.cancel()

    def _put(self, message: Message) -> None:
        if self._backlog is not None:
            self._backlog.append(message)
            self._size += len(message.get("text", ""))
            return
        # Nearly every send is over at once, so it is begun here, and gets a task only if it has to wait. A task for
        # each socket would cost more than the sending does.
        sending = self._send(message).__await__()
        try:
            awaited = next(sending, _SENT)
        except _GONE:
            self.closed = True
            return
        if awaited is not _SENT:
            self._fall_behind(_resume(sending, awaited))

    def _fall_behind(self, first: Awaitable[None]) -> None:
        self._backlog = deque()
        self._writer = asyncio.create_task(self._work_off(first, self._backlog))

    async def _work_off(self, first: Awaitable[None], backlog: deque[Message]) -> None:
        try:
            await first
            while backlog:
                message = backlog.popleft()
                self._size -= len(message.get("text", ""))
                await self._send(message)
        except _GONE:
            self.closed = True
        self._backlog = self._writer = None

    async def _send_all(self, frames: AsyncGenerator[str, None]) -> None:
        async with aclosing(frames):
            while not self.closed and (text := await self._next_of(frames)):
                await self._send({"type": "websocket.send", "text": text})

    async def _next_of(self, frames: AsyncGenerator[str, None]) -> str | None:
        try:
            return await anext(frames, None)
        except Refusal as reason:
            self.close(reason)
        except Exception:
            logger.exception("catch_up_failed")
            self.close(refusal("server_fault"))
        return None


@coroutine
def _resume(begun: Generator[Any, None, None], awaited: object) -> Generator[Any, None, None]:
    yield awaited
    yield from begun
