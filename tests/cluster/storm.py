"""Bots play every game while the parts of the server fail. It stops by itself.

    python -m tests.cluster.storm --store postgresql --faults 700 --commands 21000 --seed 1

The seed settles the faults and the bots' luck. The dice, and who wins each race, differ in every run.
"""

import argparse
import asyncio
import itertools
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import uvloop

from takuroku_events.store import open_store
from tests.cluster import inquest
from tests.cluster.party import party
from tests.cluster.rig import cluster, embedded
from tests.support.server import until
from tests.support.services import Postgres, Redis

GAMES = ("cthulhutech", "steam", "cypher", "yuragi")
STALLED_SECONDS = 120
COMMANDS_TO_LOSE = 30
"""At least so many are acknowledged between a backup and its restore."""


class Storm:
    def __init__(self, rig, *, seed, faults, commands, tables, pause=0, tell=lambda news: None):
        """A bot waits `pause` seconds between its moves, on average."""
        self._pause = pause
        self._rig, self._seed, self._faults, self._commands, self._tell = rig, seed, faults, commands, tell
        self._games = list(itertools.islice(itertools.cycle(GAMES), tables))
        self._parties, self._counts, self._rages = [], Counter(), True

    async def run(self):
        """Return what was done and checked, counted by kind."""
        async with AsyncExitStack() as stack:
            self._parties = [await stack.enter_async_context(party(self._rig, game)) for game in self._games]
            try:
                await self._play()
                await self._examine()
            except Exception as failure:
                # A client that has found a fault stops signing and witnessing, which fails some other check first.
                failure.add_note("\n".join(sitter.describe() for seated in self._parties for sitter in seated.sitters))
                raise
        return self._counts

    async def _play(self):
        self._rig.play_goes_on = lambda: self._played(self._acked() + COMMANDS_TO_LOSE)
        async with asyncio.TaskGroup() as together:
            for place, seated in enumerate(self._parties):
                together.create_task(seated.play(f"{self._seed} {place}", lambda: self._rages, self._pause))
                together.create_task(self._watch_for_a_stall(seated))
            await self._strike()
            self._rages = False

    async def _examine(self):
        """A long run is dear, so one table's failure does not hide the next one's."""
        failures = []
        with open_store(self._rig.database) as store:
            await until(lambda: all(inquest.is_at_rest(seated, store) for seated in self._parties))
            for seated, node in zip(self._parties, itertools.cycle(self._rig.nodes)):
                try:
                    losses = [restore[seated.table] for restore in self._rig.restores]
                    self._counts += await inquest.examine(seated, store, node, losses)
                except (AssertionError, ValueError, TimeoutError) as failure:
                    failures.append(failure)
        if failures:
            raise ExceptionGroup("Tables failed their checks.", failures)
        self._counts += inquest.the_logs_hold_no_error_and_no_secret(self._rig.nodes, self._parties)

    async def _strike(self):
        """Faults are spaced by commands, not by time, so a slow machine gets as much play between them."""
        random, kinds = Random(self._seed), self._rig.faults
        schedule = itertools.chain.from_iterable(random.sample(kinds, len(kinds)) for _ in itertools.count())
        async with asyncio.TaskGroup() as faults:
            while (number := self._counts["faults"] + 1) <= self._faults:
                fault = next(schedule)
                await self._played(self._commands * number / (self._faults + 1))
                self._tell(f"{number} {fault.__name__} after {self._acked()} commands")
                faults.create_task(fault(Random(random.random())))
                self._counts.update(["faults", fault.__name__])
        await self._played(max(self._commands, self._acked() + COMMANDS_TO_LOSE))

    async def _played(self, commands):
        while self._acked() < commands:  # noqa: ASYNC110 - a sum over many clients
            await asyncio.sleep(0.02)

    def _acked(self):
        return sum(seated.acked for seated in self._parties)

    async def _watch_for_a_stall(self, seated):
        """The busy seats must not hide one that has stopped getting answers."""
        answered = {}
        while self._rages:
            for player in seated.players:
                count = len(player.acks) + len(player.refusals)
                if answered.get(player, (None,))[0] != count:
                    answered[player] = count, time.monotonic()
                assert time.monotonic() - answered[player][1] < STALLED_SECONDS, f"{seated.table} has stalled."
            await asyncio.sleep(0.2)


async def _long_run(store, folder, **size):
    began = time.monotonic()

    def tell(news):
        print(f"{time.monotonic() - began:5.0f} s  {news}", file=sys.stderr, flush=True)

    with ExitStack() as services:
        if store == "sqlite":
            rigged = embedded(folder)
        else:
            rigged = cluster(folder, services.enter_context(Postgres()), services.enter_context(Redis()))
        async with rigged as rig:
            counts = await Storm(rig, tell=tell, **size).run()
    for name, count in sorted(counts.items()):
        print(f"{name:28}{count:9,}")
    tell("Every check passed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--store", choices=["postgresql", "sqlite"], default="postgresql")
    parser.add_argument("--logs", type=Path, help="Keep the nodes' logs in this new folder.")
    for name, default in {"seed": 1, "faults": 700, "commands": 21_000, "tables": 4, "pause": 0.25}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = vars(parser.parse_args())
    with TemporaryDirectory() as folder:
        uvloop.run(_long_run(folder=options.pop("logs") or Path(folder), **options))


if __name__ == "__main__":
    main()
