"""Two gaps in uvicorn's protocols, through which anyone could use up a node without reaching the application."""

import asyncio
from time import monotonic
from typing import ClassVar

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from takuroku_server.limits import Limits


def http_protocol(limits: Limits) -> type[asyncio.Protocol]:
    """h11 bounds a request's headers, and httptools does not."""
    return type("Http", (_Impatient,), {"limits": limits})


def websocket_protocol(limits: Limits) -> type[asyncio.Protocol]:
    return type("Websocket", (_Unpestered,), {"limits": limits})


class _Impatient(H11Protocol):
    """uvicorn would wait for ever for headers that never come, or never end."""

    limits: ClassVar[Limits]
    _waiting: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request()

    def on_response_complete(self) -> None:
        self._waiting.cancel()
        self._expect_request()
        super().on_response_complete()

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._waiting.cancel()
        super().handle_websocket_upgrade(event)

    def connection_lost(self, exc: Exception | None) -> None:
        self._waiting.cancel()
        super().connection_lost(exc)

    def _expect_request(self) -> None:
        self._waiting = self.loop.call_later(self.limits.header_seconds, self._give_up)

    def _give_up(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


class _Unpestered(WebSocketsSansIOProtocol):
    """uvicorn answers every ping by itself, and keeps the answers for a peer that reads none."""

    limits: ClassVar[Limits]
    _pings, _minute = 0, 0.0

    def handle_ping(self) -> None:
        if (now := monotonic()) > self._minute + 60:
            self._pings, self._minute = 0, now
        self._pings += 1
        if self._pings > self.limits.pings_per_minute:
            self.transport.abort()
        else:
            super().handle_ping()
