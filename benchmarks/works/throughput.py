"""Many tables, each with one command in flight: how many a second, and how much CPU for each."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, islice
from statistics import median
from time import perf_counter, process_time

from msgspec import Struct

from benchmarks.databases import Databases
from benchmarks.load.relays import BOARDGAME, STARLETTE, Peer, all_peers
from benchmarks.load.table import PLAYERS, Table
from benchmarks.load.takuroku import OURS, Takuroku, ours_and_release
from benchmarks.processes import Process
from benchmarks.release import RELEASE
from benchmarks.report import Section, Target
from benchmarks.run import Run
from benchmarks.turns import in_turns

_GAMES = ("cthulhutech", "yuragi", "steam", "cypher")
_WITNESSED = "five witnesses"
_CPU_TICK = 0.01
"""The system counts CPU time in these steps, so a quick run's turn can read as none, which no ratio can divide by."""
_ONE_NODE, _TWO_NODES = "PostgreSQL and Redis, one node", "PostgreSQL and Redis, two nodes"
_COLUMNS = (
    "",
    "Commands/s",
    "Slowest and fastest round",
    "Rate ÷ first row's",
    "Server CPU, µs each",
    "CPU ÷ first row's",
    "Database CPU, µs each",
    "Generator, % of a core",
)


class _Sample(Struct, frozen=True):
    rate: float
    server_cpu: float
    database_cpu: float
    """Seconds for each command, as `server_cpu` is."""
    generator_load: float


_Turn = Callable[[], Awaitable[_Sample]]


async def rolls(run: Run) -> Section:
    with ExitStack() as stack:
        databases = Databases(stack)
        entrants: dict[str, _Turn] = {}

        async def enter(
            name: str, server: Takuroku | Peer, behind: Sequence[Process] = (), *, witnessed: bool = False
        ) -> None:
            if isinstance(server, Peer):
                tables: Sequence[Table] = [await server.open_table() for _ in range(run.scale.tables)]
            else:
                tables = [await server.open_real_table(witnessed=witnessed) for _ in range(run.scale.tables)]
            for table in tables:
                stack.callback(table.close)
            work = [partial(_keep_rolling, table, run.scale.turn_seconds) for table in tables]
            entrants[name] = partial(_sample, work, server.processes, behind)

        servers: list[Takuroku | Peer] = [*ours_and_release(stack, run), *all_peers(stack)]
        for server in servers:
            await enter(server.name, server)
        for server in ours_and_release(stack, run):
            await enter(f"{server.name}, {_WITNESSED}", server, witnessed=True)
        for name, nodes in ((_ONE_NODE, 1), (_TWO_NODES, 2)):
            await enter(
                name, Takuroku(stack, name, run.new_folder(), *databases.options(), nodes=nodes), databases.processes
            )
        samples = await in_turns(run.scale.rounds, entrants)

    typical = {name: _median(taken) for name, taken in samples.items()}
    ours, busiest = typical[OURS], max(sample.generator_load for sample in typical.values())
    targets = [
        Target("Commands a second ÷ boardgame.io's", ours.rate / typical[BOARDGAME].rate, "above", 1),
        Target("CPU ÷ the Starlette relay's", ours.server_cpu / typical[STARLETTE].server_cpu, "at most", 2.6),
        Target("Commands a second, one PostgreSQL node ÷ SQLite", typical[_ONE_NODE].rate / ours.rate, "at least", 0.7),
        Target("The load generator at its busiest, % of a core", 100 * busiest, "below", 90),
        *_against(typical, "Free rolls", OURS, RELEASE, 1.2),
        *_against(typical, "Witnessed free rolls", f"{OURS}, {_WITNESSED}", f"{RELEASE}, {_WITNESSED}", 1.4),
    ]
    return Section(f"Free rolls at {run.scale.tables} tables of {PLAYERS} sockets", _COLUMNS, _rows(samples), targets)


async def checks(run: Run) -> Section:
    with ExitStack() as stack:
        databases = Databases(stack)
        servers, peer = ours_and_release(stack, run, even_if_quick=True), Peer(stack, BOARDGAME)
        cluster = Takuroku(stack, _TWO_NODES, run.new_folder(), *databases.options(), nodes=2)
        scenes = partial(_play_scenes, run.scale.tables)
        entrants: dict[str, _Turn] = {
            f"{server.name}, {_WITNESSED}": partial(scenes, server, (), witnessed=True) for server in servers
        }
        states = []
        for game in _GAMES:
            with closing(await servers[0].open_real_table(game, scene=True)) as table:
                states.append(table.state)
        for name, deltas in ((BOARDGAME, False), (f"{BOARDGAME} with `deltaState`", True)):
            tables = [await peer.open_sheets(state, deltas=deltas) for state in islice(cycle(states), run.scale.tables)]
            work = [
                partial(_keep_rolling, stack.enter_context(closing(each)), run.scale.turn_seconds) for each in tables
            ]
            entrants[name] = partial(_sample, work, peer.processes, ())
        entrants[f"{OURS}, no witness"] = partial(scenes, servers[0], (), witnessed=False)
        entrants[f"{_TWO_NODES}, {_WITNESSED}"] = partial(scenes, cluster, databases.processes, witnessed=True)
        samples = await in_turns(run.scale.rounds, entrants)
    typical, ours = {name: _median(taken) for name, taken in samples.items()}, f"{OURS}, {_WITNESSED}"
    targets = [
        *_against(typical, "Witnessed scenes", ours, BOARDGAME, 2),
        *_against(typical, "Witnessed scenes", ours, f"{RELEASE}, {_WITNESSED}", 2),
    ]
    return Section(f"Scenes of all four games at {run.scale.tables} tables", _COLUMNS, _rows(samples), targets)


def _against(typical: Mapping[str, _Sample], what: str, ours: str, other: str, least: float) -> list[Target]:
    """No target if the other was not measured."""
    if other not in typical:
        return []
    name = other.removesuffix(f", {_WITNESSED}")
    return [Target(f"{what} a second ÷ {name}'s", typical[ours].rate / typical[other].rate, "at least", least)]


async def _keep_rolling(table: Table, seconds: float) -> int:
    rolled, end = 0, perf_counter() + seconds
    while perf_counter() < end:
        await table.roll()
        rolled += 1
    return rolled


async def _play_scenes(count: int, server: Takuroku, databases: Sequence[Process], *, witnessed: bool) -> _Sample:
    games = islice(cycle(_GAMES), count)
    tables = [await server.open_real_table(game, scene=True, witnessed=witnessed) for game in games]
    try:
        return await _sample([table.play_scene for table in tables], server.processes, databases)
    finally:
        for table in tables:
            table.close()


async def _sample(
    work: Sequence[Callable[[], Awaitable[int]]], servers: Sequence[Process], databases: Sequence[Process]
) -> _Sample:
    """Do all the `work` at once. Each part returns how many commands it took."""
    server_cpu, database_cpu = _cpu_seconds(servers), _cpu_seconds(databases)
    start, generator_cpu = perf_counter(), process_time()
    commands = sum(await asyncio.gather(*(part() for part in work)))
    seconds, generator_cpu = perf_counter() - start, process_time() - generator_cpu
    server_cpu, database_cpu = _cpu_seconds(servers) - server_cpu, _cpu_seconds(databases) - database_cpu
    return _Sample(
        commands / seconds, max(server_cpu, _CPU_TICK) / commands, database_cpu / commands, generator_cpu / seconds
    )


def _cpu_seconds(processes: Sequence[Process]) -> float:
    return sum(process.cpu_seconds() for process in processes)


def _median(samples: Sequence[_Sample]) -> _Sample:
    return _Sample(*(median(getattr(sample, field) for sample in samples) for field in _Sample.__struct_fields__))


def _rows(samples: Mapping[str, Sequence[_Sample]]) -> list[Sequence[str | float]]:
    first = _median(next(iter(samples.values())))
    rows: list[Sequence[str | float]] = []
    for name, taken in samples.items():
        typical, rates = _median(taken), [sample.rate for sample in taken]
        rate = (typical.rate, f"{min(rates):,.0f}–{max(rates):,.0f}", typical.rate / first.rate)
        cpu = (typical.server_cpu * 1e6, typical.server_cpu / first.server_cpu, typical.database_cpu * 1e6 or "")
        rows.append((name, *rate, *cpu, 100 * typical.generator_load))
    return rows
