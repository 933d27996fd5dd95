"""How much does a nuisance at one table slow another? Run `python -m tests.safety.neighbours [NUISANCE …]`.

Each of `nuisances.py` gets a new `--open` server on loopback, with the default limits. A quiet table rolls ten times a
second, alone and beside the nuisance in turns. The server is killed if its processes together pass 1 GiB.

It prints the rows for docs/test-results.md, and exits with 1 if a server died or a median roll took over three
times as long. This is a measurement, and no test depends on it.
"""

import asyncio
import multiprocessing
import sys
from contextlib import suppress
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter

import psutil

from tests.safety.nuisances import NUISANCES
from tests.support.server import Reachable, ServerProcess

TURNS, SECONDS_ALONE, SECONDS_BOTHERED, SECONDS_TO_CALM = 3, 2, 5, 60
MEMORY_CAP, WORST_RATIO = 2**30, 3
HEADER = """\
| The other table has | Median roll, ms | Ratio | Worst turn | 95th centile, ms | CPU, % | Peak MiB | Written, MB |
|---|---|---|---|---|---|---|---|"""


class MemoryCap(Thread):
    """Does what a container's limit would, without needing the right to make one."""

    def __init__(self, node):
        super().__init__(daemon=True)
        self.peak, self.done, self._node = 0, Event(), node

    def run(self):
        while not self.done.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                processes = self._node, *self._node.children()
                self.peak = max(self.peak, sum(process.memory_info().rss for process in processes))
                if self.peak > MEMORY_CAP:
                    for process in processes:
                        process.kill()


def _bother(name, port, table, begun):
    server = Reachable()
    server.port = port
    begun.set()
    with suppress(TimeoutError):
        asyncio.run(asyncio.wait_for(NUISANCES[name][1](server, table), 10 * SECONDS_BOTHERED))


async def _latencies(wire, seconds):
    taken, end = [], perf_counter() + seconds
    while (start := perf_counter()) < end:
        await wire.say("2d6")
        taken.append(perf_counter() - start)
        await asyncio.sleep(0.1)
    return taken


def _wait_until_calm(node):
    end = perf_counter() + SECONDS_TO_CALM
    while perf_counter() < end:
        with suppress(psutil.NoSuchProcess):
            if all(process.cpu_percent(0.5) <= 5 for process in (node, *node.children())):
                return


async def _latencies_during(name, server, table, wire):
    processes = multiprocessing.get_context("spawn")
    begun = processes.Event()
    nuisance = processes.Process(target=_bother, args=(name, server.port, table, begun))
    nuisance.start()
    try:
        await asyncio.to_thread(begun.wait, SECONDS_TO_CALM)
        taken = await _latencies(wire, SECONDS_BOTHERED)
        assert nuisance.is_alive(), "The nuisance failed, so nothing was measured."
        return taken
    finally:
        nuisance.kill()
        nuisance.join()


def _stored_bytes(server):
    return server.folder.database.stat().st_size


async def measure(name, server):
    """Print its row, and return whether the quiet table stayed quick."""
    prepare, bother = NUISANCES[name]
    node = psutil.Process(server.process.pid)
    cap = MemoryCap(node)
    cap.start()
    try:
        table, turns, busy = await prepare(server), [], []
        stored = _stored_bytes(server)
        async with server.wire(await server.open_table()) as wire:
            for _ in range(TURNS):
                await asyncio.to_thread(_wait_until_calm, node)
                before = await _latencies(wire, SECONDS_ALONE)
                node.cpu_percent()
                turns.append((before, await _latencies_during(name, server, table, wire)))
                busy.append(node.cpu_percent())
    finally:
        cap.done.set()
    server.stop()
    alone, bothered = ([seconds * 1e3 for turn in side for seconds in turn] for side in zip(*turns, strict=True))
    ratio = median(bothered) / median(alone)
    cells = (
        bother.__doc__,
        f"{median(alone):.1f} → {median(bothered):.1f}",
        f"{ratio:.1f}",
        f"{max(median(beside) / median(before) for before, beside in turns):.1f}",
        f"{quantiles(alone, n=20)[-1]:.1f} → {quantiles(bothered, n=20)[-1]:.1f}",
        f"{mean(busy):.0f}",
        f"{cap.peak / 2**20:.0f}",
        f"{(_stored_bytes(server) - stored) / 1e6:.0f}",
    )
    print(f"| {' | '.join(cells)} |", flush=True)
    return ratio <= WORST_RATIO


if __name__ == "__main__":
    print(HEADER)
    held = []
    for chosen in sys.argv[1:] or NUISANCES:
        with TemporaryDirectory() as folder, ServerProcess(folder, "--open") as running:
            held.append(asyncio.run(measure(chosen, running)))
    sys.exit(not all(held))
