"""Whether a table with a very long log is as quick, and as small in memory, as one with a short log."""

from contextlib import ExitStack, closing
from functools import partial
from statistics import median

from benchmarks.campaign import GAME, Campaign, campaign
from benchmarks.load.http import ask
from benchmarks.load.takuroku import OURS, Takuroku, TakurokuTable
from benchmarks.report import Section, Target
from benchmarks.run import Run
from benchmarks.turns import in_turns, seconds
from takuroku_server.storage.snapshots import SNAPSHOT_EVERY

_VISITS = 8
_MEMORY = "Server's memory, MiB"


async def visits(run: Run) -> Section:
    sizes = run.scale.short_log, run.scale.long_log
    entrants = {f"{size:,} entries": partial(_start_and_visit, campaign(run, size)) for size in sizes}
    short, long = [
        {figure: median(figures[figure] for figures in rounds) for figure in rounds[0]}
        for rounds in (await in_turns(run.scale.rounds, entrants)).values()
    ]
    ratios = {figure: long[figure] / short[figure] for figure in short}
    memory = ratios.pop(_MEMORY)
    return Section(
        "A long log",
        ("", *entrants, "Long ÷ short"),
        [(figure, short[figure], long[figure], long[figure] / short[figure]) for figure in short],
        [
            Target("The worst of join, roll and seek, long log ÷ short", max(ratios.values()), "at most", 2),
            Target("The server's memory, long log ÷ short", memory, "at most", 1.1),
        ],
    )


async def _start_and_visit(log: Campaign) -> dict[str, float]:
    with ExitStack() as stack:
        server = Takuroku(stack, OURS, log.folder)
        first, *later = [await _visit(server, log, number) for number in range(_VISITS)]
        figures = {f"{step}, first after the start, ms": 1e3 * first[step] for step in first}
        figures |= {f"{step}, later, ms": 1e3 * median(visit[step] for visit in later) for step in first}
        return figures | {_MEMORY: server.processes[0].memory() / 2**20}


async def _visit(server: Takuroku, log: Campaign, number: int) -> dict[str, float]:
    """Each seeks to another part of the log, and always to halfway between two snapshots."""
    (port,) = server.ports
    snapshot = log.head * (number + 4) // (_VISITS + 4) // SNAPSHOT_EVERY * SNAPSHOT_EVERY
    moment = f"/api/tables/{log.gm.table}/moments/{snapshot + SNAPSHOT_EVERY // 2}"
    with closing(TakurokuTable(GAME, [log.gm])) as table:
        return {
            "Join": await seconds(partial(table.join, log.gm, port)),
            "Roll": await seconds(table.roll),
            "Seek": await seconds(partial(ask, port, moment, log.gm.token)),
        }
