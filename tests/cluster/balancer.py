"""A TCP load balancer on loopback that knows nothing of seats or tables, and whose wires can be cut."""

import asyncio
import itertools
from contextlib import suppress


class _End(asyncio.Protocol):
    """One side of a wire. What it receives goes out of the other."""

    def __init__(self, other=None):
        self.other, self.transport, self.loses = other, None, False

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        if not (self.loses or self.other.transport.is_closing()):
            self.other.transport.write(data)

    def connection_lost(self, _):
        if self.other:
            self.other.transport.close()


class Wire(_End):
    """The client's end. `other` is the server's."""

    def __init__(self, balancer):
        super().__init__()
        self._balancer, self._early = balancer, b""

    def connection_made(self, transport):
        super().connection_made(transport)
        self._balancer.connect(self)

    def data_received(self, data):
        if self.other:
            super().data_received(data)
        else:
            self._early += data

    def lead_to(self, other):
        self.other = other
        self.data_received(self._early)
        if self.transport.is_closing():
            other.transport.close()

    def connection_lost(self, problem):
        super().connection_lost(problem)
        self._balancer.wires.pop(self, None)

    def lose_answers(self):
        """The server goes on hearing, and is no longer heard."""
        self.other.loses = True

    def lose_requests(self):
        self.loses = True

    def cut(self):
        self.transport.abort()
        self.other.transport.abort()


class Balancer:
    """`async with Balancer(ports) as balancer`. Each connection goes to the next port that takes it."""

    def __init__(self, ports):
        self._ports, self._turns = ports, itertools.count()
        self._connecting = set()
        self.wires = {}
        """Each open one, with the port that it leads to."""

    async def __aenter__(self):
        self._server = await asyncio.get_running_loop().create_server(lambda: Wire(self), "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        await asyncio.gather(*self._connecting)
        for wire in list(self.wires):
            wire.cut()
        await asyncio.sleep(0)  # Transports close their sockets at the loop's next turn.

    def connect(self, wire):
        task = asyncio.create_task(self._connect(wire, next(self._turns) % len(self._ports)))
        self._connecting.add(task)
        task.add_done_callback(self._connecting.discard)

    async def _connect(self, wire, turn):
        for port in self._ports[turn:] + self._ports[:turn]:
            with suppress(OSError):
                _, end = await asyncio.get_running_loop().create_connection(lambda: _End(wire), "127.0.0.1", port)
                wire.lead_to(end)
                if not wire.transport.is_closing():
                    self.wires[wire] = port
                return
        wire.transport.abort()
