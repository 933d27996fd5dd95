"""All that we use of uvicorn's undocumented parts. Check this module before raising uvicorn's upper bound.

ASGI sends one message to one socket, so uvicorn's own websockets frame a broadcast again for every reader. With our
protocol class, a table's last spectator waits about two thirds as long as with a bare relay on uvicorn's websockets,
although we also store each roll (docs/performance.md). The other two classes add what uvicorn has no setting for.
"""

import asyncio
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from takuroku_server.config.limits import Limits
from takuroku_server.runtime.tasks import Tasks
from takuroku_server.transport.accepting import keep_accepting
from takuroku_server.transport.header_deadline import STATE_KEY, HeaderDeadline
from takuroku_server.transport.upgrade import serve_upgrade
from takuroku_server.transport.websocket import Websocket

_ACCEPTS_ITSELF = sys.platform == "win32"


def websocket_protocol(limits: Limits, tasks: Tasks) -> type[asyncio.Protocol]:
    class WebsocketProtocol(Websocket):
        def __init__(self, config: uvicorn.Config, app_state: dict[str, Any], **_: object) -> None:
            super().__init__(limits, lambda ws, request: tasks.start(serve_upgrade(config.loaded_app, ws, request)))
            HeaderDeadline.of(app_state).cancel()

    return WebsocketProtocol


def http_protocol(header_seconds: float) -> type[asyncio.Protocol]:
    """h11 bounds the size of the headers, and httptools does not. This extends only asyncio's own callbacks."""

    class HttpProtocol(H11Protocol):
        def __init__(self, app_state: dict[str, Any], **rest: Any) -> None:
            self._header_deadline = HeaderDeadline(header_seconds)
            super().__init__(app_state=app_state | {STATE_KEY: self._header_deadline}, **rest)

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._header_deadline.start(transport)

        def connection_lost(self, exc: Exception | None) -> None:
            self._header_deadline.cancel()
            super().connection_lost(exc)

    return HttpProtocol


class Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever runs the node, which has to drain before uvicorn closes its sockets."""
        yield

    async def serve_on(self, listener: socket.socket) -> None:
        if not _ACCEPTS_ITSELF:
            await self.serve([listener])
            return
        self.config.load()
        arguments = {"config": self.config, "server_state": self.server_state, "app_state": {}}
        accepting = asyncio.create_task(keep_accepting(listener, partial(self.config.http_protocol_class, **arguments)))
        try:
            await self.serve([])
        finally:
            accepting.cancel()
            await asyncio.wait([accepting])
