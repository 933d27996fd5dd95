"""uvicorn buffers a whole HTTP answer and calls it sent, however long its client leaves it unread."""

import asyncio

from starlette.types import Message, Scope, Send

from takuroku_server.guards.unread import UnreadLimit

ALLOWANCE = "takuroku.allowance"
"""The scope's key for the allowance that an answer counts against. The default is the client's address."""
_LOOK_SECONDS = 0.05


def buffered_bytes(transport: asyncio.WriteTransport, last_write: int) -> int:
    """A transport keeps the whole of a write until it has sent the end of it."""
    buffered = transport.get_write_buffer_size()
    return buffered and max(buffered, last_write)


class UnreadAnswer:
    """Counts one answer among a node's unread bytes."""

    def __init__(self, unread: UnreadLimit, transport: asyncio.Transport, scope: Scope, send: Send) -> None:
        self._unread, self._transport, self._scope, self._send = unread, transport, scope, send
        self._last_write = 0

    @property
    def allowance(self) -> str:
        return str(self._scope.get(ALLOWANCE) or self._scope.get("takuroku.address"))

    async def wait_for_earlier_answers(self) -> None:
        """An answer that was made sooner would wait in uvicorn, where nothing counts it."""
        while self._transport.get_write_buffer_size():  # noqa: ASYNC110 - only uvicorn is told when it empties
            await asyncio.sleep(_LOOK_SECONDS)

    async def send(self, message: Message) -> None:
        await self._send(message)
        if size := len(message.get("body", b"")):
            self._last_write = size
            self._unread.note(self)

    def unread_bytes(self) -> int:
        return buffered_bytes(self._transport, self._last_write)

    def cut_off(self) -> None:
        self._transport.abort()
