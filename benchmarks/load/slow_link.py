"""A relay on loopback that delays everything, as a long way through the network would."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def slow_link(port: int, round_trip: float) -> AsyncIterator[int]:
    """Yields the port that leads to `port`."""
    loop = asyncio.get_running_loop()

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        on_the_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while True:
                due, data = await on_the_way.get()
                await asyncio.sleep(due - loop.time())
                if not data or writer.is_closing():
                    break
                writer.write(data)
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                on_the_way.put_nowait((loop.time() + round_trip / 2, data))
        on_the_way.put_nowait((loop.time() + round_trip / 2, b""))
        await delivering

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, onward = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, onward), carry(answers, writer))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1]
