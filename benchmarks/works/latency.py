"""One roll on a server that has nothing else to do: how long until the last socket has it."""

from contextlib import ExitStack, closing

from benchmarks.load.relays import BOARDGAME, STARLETTE, all_peers
from benchmarks.load.table import Server
from benchmarks.load.takuroku import OURS, Takuroku
from benchmarks.report import Section, Target
from benchmarks.run import Run
from benchmarks.turns import median_seconds


async def witnesses(run: Run) -> Section:
    with ExitStack() as stack:
        server = Takuroku(stack, OURS, run.new_folder())
        alone, witnessed = [stack.enter_context(closing(await server.open_table())) for _ in range(2)]
        await witnessed.pledge()
        times = await median_seconds(run.scale.lone_rolls, {"None": alone.roll, "Five": witnessed.roll})
    return Section(
        "One roll, until everyone has it",
        ("Witnesses", "ms"),
        [(name, 1e3 * seconds) for name, seconds in times.items()],
        [Target("A roll's time with five witnesses ÷ with none", times["Five"] / times["None"], "at most", 5)],
    )


async def crowd(run: Run) -> Section:
    with ExitStack() as stack:
        servers: list[Server] = [Takuroku(stack, OURS, run.new_folder()), *all_peers(stack)]
        rolls = {
            server.name: stack.enter_context(closing(await server.open_table(run.scale.spectators))).roll
            for server in servers
        }
        times = await median_seconds(run.scale.lone_rolls, rolls)
    return Section(
        f"One roll, until the last of {run.scale.spectators:,} spectators has it",
        ("", "ms", "÷ Takuroku's"),
        [(name, 1e3 * seconds, seconds / times[OURS]) for name, seconds in times.items()],
        [
            Target("The last spectator's wait ÷ the Starlette relay's", times[OURS] / times[STARLETTE], "at most", 1.3),
            Target("The last spectator's wait ÷ boardgame.io's", times[OURS] / times[BOARDGAME], "below", 1),
        ],
    )
