"""A timeout for a request's headers, for which uvicorn would otherwise wait for ever."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

STATE_KEY = "takuroku.header_deadline"


class HeaderDeadline:
    """Closes a connection on which the application has had no request for `seconds`."""

    transport: asyncio.Transport

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._is_open = False
        self._timer: asyncio.TimerHandle | None = None
        self._requests = 0
        """Can exceed 1, since a request may begin before the previous one has finished."""

    @staticmethod
    def of(state: Mapping[str, Any]) -> "HeaderDeadline":
        """`state` is an ASGI scope's."""
        deadline: HeaderDeadline = state[STATE_KEY]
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
