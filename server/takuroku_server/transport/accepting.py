"""Accepting connections ourselves. On Windows, asyncio closes a listener for good when one accept fails, which a
visitor who hangs up early is enough to cause (CPython issue 93821)."""

import asyncio
import socket
from collections.abc import Callable

_PAUSE_SECONDS = 0.02


async def keep_accepting(listener: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
    loop = asyncio.get_running_loop()
    listener.setblocking(False)
    while True:
        connection = None
        try:
            connection, _ = await loop.sock_accept(listener)
            await loop.connect_accepted_socket(protocol, connection)
        except OSError:
            if connection:
                connection.close()
            await asyncio.sleep(_PAUSE_SECONDS)  # The cause may last, as when there are no more sockets.
