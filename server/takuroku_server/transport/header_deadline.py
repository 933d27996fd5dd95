"""uvicorn would wait for ever for a request's headers that never come, or never end."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

_KEY = "takuroku.header_deadline"


class HeaderDeadline:
    """Closes a connection on which the application has had no request for `seconds`."""

    transport: asyncio.Transport

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._is_open = False
        self._timer: asyncio.TimerHandle | None = None
        self._requests = 0
        """More than one, when the next begins before the application has quite finished with the last."""

    @staticmethod
    def of(state: Mapping[str, Any]) -> "HeaderDeadline":
        """`state` is that of an ASGI scope."""
        deadline: HeaderDeadline = state[_KEY]
        return deadline

    def start(self, transport: asyncio.Transport) -> None:
        self.transport, self._is_open = transport, True
        self._reset()

    def cancel(self) -> None:
        self._is_open = False
        self._reset()

    @contextmanager
    def lifted(self) -> Iterator[None]:
        self._requests += 1
        self._reset()
        try:
            yield
        finally:
            self._requests -= 1
            self._reset()

    def _reset(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._is_open and not self._requests:
            self._timer = asyncio.get_running_loop().call_later(self._seconds, self.transport.close)


def http_protocol(header_seconds: float) -> type[asyncio.Protocol]:
    """h11 bounds the size of the headers, and httptools does not. Only asyncio's own callbacks are added to."""

    class Impatient(H11Protocol):
        def __init__(self, app_state: dict[str, Any], **rest: Any) -> None:
            self._header_deadline = HeaderDeadline(header_seconds)
            super().__init__(app_state=app_state | {_KEY: self._header_deadline}, **rest)

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._header_deadline.start(transport)

        def connection_lost(self, exc: Exception | None) -> None:
            self._header_deadline.cancel()
            super().connection_lost(exc)

    return Impatient
