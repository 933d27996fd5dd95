"""How much does a nuisance at one table slow another? Run `python -m tests.safety.neighbours [NUISANCE …]`.

It starts two servers on loopback, with the default limits. A quiet table rolls ten times a second, while the nuisance
is at the other server and at its own, in turns. So the machine is as busy either way, and what differs is sharing a
node. This is a measurement, and no test depends on it.
"""

import asyncio
import json
import multiprocessing
import sys
from contextlib import AsyncExitStack, suppress
from secrets import token_hex
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil
from websockets.asyncio.client import connect

from takuroku_events.store import open_store
from tests.server.long_logs import add_talk
from tests.support.server import Reachable, ServerProcess

TURNS, SECONDS, LONG_LOG = 3, 5, 20_000


async def flood(server, table):
    """Commands as fast as the socket takes them, with no wait for an answer."""
    async with server.wire(table) as wire:
        while True:
            await wire.send(**wire.frame("say", text="spam"))
            await asyncio.sleep(0)


async def dice(server, table):
    """Rolls of 10,000 dice."""
    async with server.wire(table) as wire:
        while True:
            await wire.command("say", text="x100 100D10000")


async def erasures(server, table):
    """Messages said and erased without a pause."""
    async with server.wire(table) as wire:
        while True:
            said = await wire.command("say", text="oops")
            await wire.command("erase_message", seq=said.get("seq", 0))


async def deaf(server, table):
    """Thirty sockets that ask for the whole log and read none of it, while their table talks."""
    async with AsyncExitStack() as stack, server.wire(table) as wire:
        for _ in range(30):
            socket = await stack.enter_async_context(connect(server.ws_url, proxy=None, max_size=None, max_queue=1))
            await socket.send(json.dumps({"op": "hello", "token": table["token"], "after": 0}))
        while True:
            await wire.command("say", text="長" * 3_000)
            await asyncio.sleep(0.05)


async def exports(server, table):
    """Eight requests at a time for the long log as HTML."""
    await _keep_asking(server, table, "export", format="html")


async def pages(server, table):
    """Eight requests at a time for 1,000 entries."""
    await _keep_asking(server, table, "log", limit=1_000)


async def crowd(server, table):
    """Thirty players with 150 characters, each renaming itself without a pause, so that every view changes."""

    async def fidget(wire):
        for _ in range(5):
            await wire.command("create_character", name="Extra")
        while True:
            await wire.command("rename_seat", name=token_hex(4))

    async with AsyncExitStack() as stack:
        wires = [await stack.enter_async_context(server.wire(seat)) for seat in table["players"]]
        await asyncio.gather(*map(fidget, wires))


async def _keep_asking(server, table, path, **query):
    async def ask():
        while True:
            await server.read(table, path, **query)

    await asyncio.gather(*(ask() for _ in range(8)))


NUISANCES = {nuisance.__name__: nuisance for nuisance in (flood, dice, erasures, deaf, exports, pages, crowd)}


def _bother(name, port, table, begun):
    server = Reachable()
    server.port = port
    begun.set()
    with suppress(TimeoutError):
        asyncio.run(asyncio.wait_for(NUISANCES[name](server, table), 10 * SECONDS))


async def _latencies(wire):
    taken, end = [], perf_counter() + SECONDS
    while (start := perf_counter()) < end:
        await wire.say("2d6")
        taken.append(perf_counter() - start)
        await asyncio.sleep(0.1)
    return taken


async def _noisy_table(server, name):
    table = await server.open_table("cthulhutech")
    if name == "crowd":
        table["players"] = [await server.take_seat(table, f"P{n}") for n in range(30)]
    elif name in ("deaf", "exports", "pages"):
        with open_store(server.folder.database) as store:
            add_talk(store, table, LONG_LOG)
        await server.read(table, "sessions")
    return table


def _is_busy(node):
    try:
        return any(process.cpu_percent(0.5) > 3 for process in (node, *node.children()))
    except psutil.NoSuchProcess:
        return True


async def _latencies_during(name, server, table, wire):
    processes = multiprocessing.get_context("spawn")
    begun = processes.Event()
    nuisance = processes.Process(target=_bother, args=(name, server.port, table, begun))
    nuisance.start()
    await asyncio.to_thread(begun.wait)
    taken = await _latencies(wire)
    nuisance.kill()
    nuisance.join()
    while await asyncio.to_thread(_is_busy, psutil.Process(server.process.pid)):
        pass
    return taken


async def measure(name, shared, other):
    tables = {server: await _noisy_table(server, name) for server in (other, shared)}
    taken = {other: [], shared: []}
    async with shared.wire(await shared.open_table()) as wire:
        for server in [other, shared] * TURNS:
            taken[server] += await _latencies_during(name, server, tables[server], wire)
    figures = [(median(times) * 1e3, quantiles(times, n=20)[-1] * 1e3) for times in taken.values()]
    compared = [f"{a:5.1f} → {b:5.1f} ms (×{b / a:.1f})" for a, b in zip(*figures, strict=True)]
    print(f"{name:8} median {compared[0]}   p95 {compared[1]}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, ServerProcess(f"{folder}/a") as first, ServerProcess(f"{folder}/b") as second:
        for chosen in sys.argv[1:] or NUISANCES:
            asyncio.run(measure(chosen, first, second))
