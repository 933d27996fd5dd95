"""Real nodes behind a balancer, and everything that can be done to them."""

import asyncio
import signal
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager

from tests.cluster.balancer import Balancer, Wire
from tests.support.server import HOST_KEY, ServerProcess

NO_RATE_LIMITS = "rate_factor=1000"


class Rig:
    """A fault is a method that takes a `Random` of its own, and returns once what it broke is back."""

    host_key = HOST_KEY

    def __init__(self, nodes, balancer, database, postgres=None, redis=None):
        self.nodes, self.balancer, self.url, self.database = nodes, balancer, balancer.url, database
        self._postgres, self._redis = postgres, redis
        self._breaking = defaultdict(asyncio.Lock)
        """A part takes one fault at a time. Those of different parts overlap."""

    @property
    def faults(self):
        if self._postgres is None:
            return [self.kill_node]
        return [
            *[self.kill_node] * 3,
            self.drain_node,
            self.freeze_node,
            self.kill_redis,
            self.flush_redis,
            self.restart_postgres,
            self.kill_postgres,
            *[self.cut_sockets] * 3,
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
        async with self._breaking[node]:
            node.process.send_signal(signal.SIGSTOP)
            await asyncio.sleep(random.uniform(0.5, 2.5))
            node.process.send_signal(signal.SIGCONT)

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

    async def _outage(self, part, stop, seconds):
        async with self._breaking[part]:
            assert part.process.poll() is None, "It died by itself."
            status = await asyncio.to_thread(stop)
            await asyncio.sleep(seconds)
            while not await asyncio.to_thread(_comes_back, part):  # noqa: ASYNC110 - a supervisor's pause
                await asyncio.sleep(0.5)
        return status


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
    shared = {"database": postgres.new_database(), "redis": redis.url, "limit": NO_RATE_LIMITS}
    nodes = [ServerProcess(folder / f"node-{number}", **shared) for number in range(count)]
    async with started(nodes), Balancer([node.port for node in nodes]) as balancer:
        yield Rig(nodes, balancer, shared["database"], postgres, redis)


@asynccontextmanager
async def embedded(folder):
    node = ServerProcess(folder / "node", limit=NO_RATE_LIMITS)
    async with started([node]), Balancer([node.port]) as balancer:
        yield Rig([node], balancer, node.folder.database)
