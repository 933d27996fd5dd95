"""A websocket that is given up only when nothing at all arrives on it."""

import asyncio
import time

from websockets.asyncio.client import ClientConnection, connect

from takuroku.lobby import is_local, tls_for

MAX_FRAME_BYTES = 64 * 2**20
PING_SECONDS = 10
SILENT_SECONDS = 40


def open_link(url: str) -> connect:
    # The library would give up on a late pong, though it may only be queued behind a large frame on a slow link.
    return connect(
        url.replace("http", "ws", 1) + "/ws",
        max_size=MAX_FRAME_BYTES,
        open_timeout=SILENT_SECONDS,
        ping_interval=PING_SECONDS,
        ping_timeout=None,
        close_timeout=2,
        proxy=None if is_local(url) else True,
        ssl=tls_for(url),
        create_connection=_Link,
    )


class _Link(ClientConnection):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._heard_at = time.monotonic()
        self._watch()

    def data_received(self, data: bytes) -> None:
        self._heard_at = time.monotonic()
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _watch(self) -> None:
        left = self._heard_at + SILENT_SECONDS - time.monotonic()
        if left > 0:
            self._timer = self.loop.call_later(left, self._watch)
        else:
            self.transport.abort()
