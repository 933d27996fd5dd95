"""How much does a nuisance at one table slow another? Run `python -m tests.safety.neighbours [NUISANCE …]`.

It starts a server on loopback with the default limits. A quiet table rolls ten times a second, in turns with and
without the nuisance, which runs in a process of its own. This is a measurement, and no test depends on it.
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

TURNS, SECONDS, LONG_LOG = 3, 5, 50_000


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


async def measure(server, name):
    table, alone, beside, used = await _noisy_table(server, name), [], [], 0
    node, processes = psutil.Process(server.process.pid), multiprocessing.get_context("spawn")
    async with server.wire(await server.open_table()) as wire:
        for _ in range(TURNS):
            alone += await _latencies(wire)
            begun = processes.Event()
            nuisance = processes.Process(target=_bother, args=(name, server.port, table, begun))
            nuisance.start()
            await asyncio.to_thread(begun.wait)
            before = sum(node.cpu_times()[:2])
            beside += await _latencies(wire)
            used += sum(node.cpu_times()[:2]) - before
            nuisance.kill()
            nuisance.join()
            while any(process.cpu_percent(0.3) > 10 for process in (node, *node.children())):
                pass
    figures = [(median(taken) * 1e3, quantiles(taken, n=20)[-1] * 1e3) for taken in (alone, beside)]
    compared = [f"{a:5.1f} → {b:5.1f} ms (×{b / a:.1f})" for a, b in zip(*figures, strict=True)]
    print(f"{name:8} median {compared[0]}   p95 {compared[1]}   node's CPU {used / TURNS / SECONDS:.0%}", flush=True)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or NUISANCES:
        with TemporaryDirectory() as folder, ServerProcess(folder) as running:
            asyncio.run(measure(running, chosen))
