"""What a server holds for each socket that is connected and silent, with its share of the table."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from math import ceil

from benchmarks.load.relays import all_peers
from benchmarks.load.table import PLAYERS, Server, Table
from benchmarks.load.takuroku import OURS, Takuroku
from benchmarks.report import Section, Target
from benchmarks.run import Run


async def sockets(run: Run) -> Section:
    tables, folder = ceil(run.scale.idle_sockets / PLAYERS), run.new_folder()
    # Another process hands out the seats, so that no memory which that freed can hide what the sockets take.
    with ExitStack() as stack:
        earlier = Takuroku(stack, OURS, folder)
        seats = [earlier.take_seats() for _ in range(1 + tables)]
    with ExitStack() as stack:
        # The backup that follows a start runs in a process of its own, whose memory would count as the sockets'.
        ours = Takuroku(stack, OURS, folder, "--backups=0")
        each = {OURS: await _kib_each(ours, [partial(ours.connect, table) for table in seats])}
        for peer in all_peers(stack):
            each[peer.name] = await _kib_each(peer, [peer.open_table] * (1 + tables))
    return Section(
        f"{tables * PLAYERS:,} idle sockets at {tables:,} tables",
        ("", "KiB each"),
        list(each.items()),
        [Target("KiB for each idle socket", each[OURS], "at most", 35)],
    )


async def _kib_each(server: Server, tables: Sequence[Callable[[], Awaitable[Table]]]) -> float:
    """The first table only warms the server up."""
    (process,), (warm_up, *counted) = server.processes, tables
    with ExitStack() as connected:
        connected.enter_context(closing(await warm_up()))
        before = process.memory()
        for connect in counted:
            connected.enter_context(closing(await connect()))
        return (process.memory() - before) / (len(counted) * PLAYERS) / 1024
