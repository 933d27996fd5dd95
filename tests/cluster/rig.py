"""Real nodes behind a balancer, and everything that can be done to them."""

import asyncio
import sqlite3
import time
from collections import defaultdict
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing

from tests.cluster import restores
from tests.cluster.balancer import Balancer, Wire
from tests.support.disks import MIB, can_mount, small_disk
from tests.support.server import HOST_KEY, ServerProcess
from tests.support.services import frozen

NO_RATE_LIMITS = "rate_factor=1000"
LIMITS = f"{NO_RATE_LIMITS} store_seconds=1"
STALL_SECONDS = (0.5, 2.5)
"""On both sides of `store_seconds` and of a lock's wait."""
DISK_BYTES = 200 * MIB


class Rig:
    """A fault is a method that takes a `Random` of its own, and returns once what it broke is back."""

    host_key = HOST_KEY

    def __init__(self, nodes, balancer, database, backups, disk, postgres=None, redis=None):
        self.nodes, self.balancer, self.url, self.database = nodes, balancer, balancer.url, database
        self._backups, self._disk, self._postgres, self._redis = backups, disk, postgres, redis
        self._store = postgres or database
        self.restores = []
        """For each restore, what each table lost."""
        self.play_goes_on = None
        """Set by whoever plays: waits until some more commands are acknowledged."""
        self._breaking = defaultdict(asyncio.Lock)
        """A part takes one fault at a time. Those of different parts overlap."""

    @property
    def faults(self):
        anywhere = [*[self.kill_node, self.cut_sockets] * 2, self.drain_node, self.freeze_node, self.restore_backup]
        if self._disk:
            anywhere.append(self.fill_disk)
        if self._postgres is None:
            return [*anywhere, self.hold_sqlite, self.cut_sockets]
        return [
            *anywhere,
            *[self.cut_sockets] * 4,
            self.kill_node,
            self.kill_redis,
            self.flush_redis,
            self.freeze_redis,
            self.restart_postgres,
            self.kill_postgres,
            self.freeze_postgres,
            self.lose_standby,
        ]

    async def kill_node(self, random):
        node = random.choice(self.nodes)
        await self._outage(node, node.kill, 0)

    async def drain_node(self, random):
        node = random.choice(self.nodes)
        assert await self._outage(node, node.stop, 0) == 0

    async def freeze_node(self, random):
        """For about as long as a lock waits, so that it wakes to a table that has moved on."""
        node = random.choice(self.nodes)
        await self._stall(node, lambda: frozen(node.process.pid), random.uniform(*STALL_SECONDS))

    async def freeze_redis(self, random):
        """Some of these outlast the silence after which a node gives Redis up."""
        await self._stall(self._redis, self._redis.frozen, random.uniform(0.5, 5))

    async def freeze_postgres(self, random):
        """All of it, or some of the processes that serve the nodes."""

        def some_backends():
            backends = self._postgres.backends(self.database)
            return frozen(*random.sample(backends, (len(backends) + 1) // 2))

        freeze = random.choice([self._postgres.frozen, some_backends])
        await self._stall(self._store, freeze, random.uniform(*STALL_SECONDS))

    async def lose_standby(self, random):
        await self._stall(self._store, self._postgres.without_its_standby, random.uniform(*STALL_SECONDS))

    async def hold_sqlite(self, random):
        async with self._breaking[self._store]:
            with closing(sqlite3.connect(self.database, timeout=60, check_same_thread=False)) as other_program:
                await asyncio.to_thread(other_program.execute, "BEGIN IMMEDIATE")
                await asyncio.sleep(random.uniform(*STALL_SECONDS))

    async def fill_disk(self, random):
        """To the last byte, or for the embedded store sometimes only into its reserve."""
        leaving = 0 if self._postgres else random.choice([0, 4 * MIB])
        async with self._breaking[self._store]:
            await asyncio.to_thread(self._disk.fill, leaving)
            try:
                await asyncio.sleep(random.uniform(*STALL_SECONDS))
            finally:
                self._disk.clear()

    async def restore_backup(self, random):
        """Back up during play, play on, lose the store with every node, and restore as docs/backup.md says."""
        async with self._breaking[self._store], AsyncExitStack() as every_node:
            began = time.monotonic()
            heads = await asyncio.to_thread(restores.heads, self.database)
            await asyncio.to_thread(self._backups.save)
            await self.play_goes_on()
            for node in self.nodes:
                await every_node.enter_async_context(self._breaking[node])
            for node in self.nodes:
                await asyncio.to_thread(node.kill)
            self.restores.append(await asyncio.to_thread(restores.restore, self._backups, self.database, heads, began))
            for node in self.nodes:
                node.launch()
            for node in self.nodes:
                await _bring_back(node)

    async def kill_redis(self, random):
        await self._outage(self._redis, self._redis.kill, random.uniform(0.5, 4))

    async def flush_redis(self, random):
        async with self._breaking[self._redis]:
            await asyncio.to_thread(self._redis.flush)

    async def restart_postgres(self, random):
        await self._outage(self._postgres, self._postgres.stop, random.uniform(0, 1))

    async def kill_postgres(self, random):
        await self._outage(self._postgres, self._postgres.kill, 0)

    async def cut_sockets(self, random):
        """A link seldom fails cleanly, so most of these first lose what goes one way."""
        wires = list(self.balancer.wires)
        wires = random.sample(wires, round(len(wires) * random.choice([0.1, 0.3, 1])))
        for wire in wires:
            random.choice([Wire.cut, Wire.lose_answers, Wire.lose_requests])(wire)
        await asyncio.sleep(random.uniform(0.05, 0.4))
        for wire in wires:
            wire.cut()

    async def _stall(self, part, stalled, seconds):
        async with self._breaking[part]:
            with stalled():
                await asyncio.sleep(seconds)

    async def _outage(self, part, stop, seconds):
        async with self._breaking[part]:
            assert part.process.poll() is None, "It died by itself."
            status = await asyncio.to_thread(stop)
            await asyncio.sleep(seconds)
            await _bring_back(part)
        return status


async def _bring_back(part):
    while not await asyncio.to_thread(_comes_back, part):  # noqa: ASYNC110 - a supervisor's pause
        await asyncio.sleep(0.5)


def _comes_back(part):
    """A node does not start while its database is down, and is started again, as a supervisor would."""
    try:
        part.start()
    except RuntimeError as problem:
        if "database is unavailable" not in str(problem).splitlines()[-1]:
            raise
        return False
    return True


@asynccontextmanager
async def started(nodes):
    """They start together, as those of a real cluster do."""
    async with AsyncExitStack() as running:
        for node in nodes:
            running.callback(node.kill)
            node.launch()
        for node in nodes:
            await asyncio.to_thread(node.start)
        yield nodes


@asynccontextmanager
async def cluster(folder, postgres, redis, count=3):
    with ExitStack() as held:
        disk = held.enter_context(small_disk(DISK_BYTES)) if can_mount() else None
        database = held.enter_context(postgres.database_on(disk)) if disk else postgres.new_database()
        shared = {"database": database, "redis": redis.url, "limit": LIMITS}
        nodes = [ServerProcess(folder / f"node-{number}", **shared) for number in range(count)]
        backups = restores.Dumps(postgres, database, folder / "takuroku.dump")
        async with started(nodes), Balancer([node.port for node in nodes]) as balancer:
            yield Rig(nodes, balancer, database, backups, disk, postgres, redis)


@asynccontextmanager
async def embedded(folder):
    node = ServerProcess(folder / "node", limit=LIMITS)
    with ExitStack() as held:
        if disk := held.enter_context(small_disk(DISK_BYTES)) if can_mount() else None:
            node.folder.path.symlink_to(disk.folder("data"))
        backups = restores.Zips(node, folder / "takuroku-backup.zip")
        async with started([node]), Balancer([node.port]) as balancer:
            yield Rig([node], balancer, node.folder.database, backups, disk)
