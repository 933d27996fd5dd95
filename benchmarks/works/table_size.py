"""What a table's size costs: the bytes that a seat is sent, and the CPU for a change and for a page of replay."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from itertools import count, product
from math import nan
from statistics import mean
from typing import Any

from msgspec import to_builtins

from benchmarks.load.http import response
from benchmarks.load.takuroku import OURS, Takuroku, TakurokuTable, ours_and_release
from benchmarks.real_table import lasting_effect
from benchmarks.report import Section, Target
from benchmarks.run import Run, Scale
from benchmarks.turns import in_turns

GAME = "cthulhutech"
MOST_BYTES = {
    "A change of HP": 1_500,
    "A new round, with an effect on each": 3_000,
    "Joining, just after the characters were made": 100_000,
    "Joining, after 100 witnessed rolls": 100_000,
    "Reconnecting when level": 3_000,
    "To the GM, ending a combat": 15_000,
}
_FEW, _USUAL = 6, 12
_PAGE = 200
_HP, _POINTS, _EFFECT = "CPU for a change of HP, µs", "CPU for a change of points, µs", "CPU for an effect, µs"
_HP_IN_FIGHT, _INITIATIVE = "CPU for a change of HP in a fight, µs", "CPU for an initiative in a fight, µs"
_PAGE_CPU, _PAGE_BYTES = "CPU for a page of replay, µs", "Bytes in a page of replay"
_MOST_RATIOS = {_HP: 1.5, _POINTS: 1.5, _EFFECT: 1.5, _HP_IN_FIGHT: 1.5, _INITIATIVE: 1.5, _PAGE_CPU: 2, _PAGE_BYTES: 2}


async def traffic(run: Run) -> Section:
    with ExitStack() as stack:
        sent = {server.name: await bytes_on_the_wire(server) for server in ours_and_release(stack, run)}
    return Section(
        f"Bytes on the wire, with {_USUAL} characters",
        ("", *sent),
        [(what, *(figures[what] for figures in sent.values())) for what in MOST_BYTES],
        [
            Target(f"Bytes: {what[0].lower()}{what[1:]}", sent[OURS][what], "at most", most)
            for what, most in MOST_BYTES.items()
        ],
    )


async def bytes_on_the_wire(server: Takuroku) -> dict[str, int]:
    """A join is counted from the handshake's answer to the first checkpoint, and asks for the default 200 entries."""
    with closing(await server.open_real_table(GAME, _USUAL)) as table:
        character = list(table.state.characters)[1]

        async def sent_for(place: int, command: dict[str, Any], to: int = 1) -> int:
            before = table.wires[to].received
            await table.send(place, command)
            return table.wires[to].received - before

        async def join(after: int | None = None, resume: str | None = None) -> TakurokuTable:
            with closing(TakurokuTable(table.game, table.seats)) as visit:
                await visit.join(table.seats[1], server.ports[0], after, resume)
            return visit

        first_join = await join()
        await table.send(0, {"type": "start_combat"})
        figures = [await sent_for(1, _change(character, 0)), await sent_for(0, {"type": "next_round"})]
        await table.pledge()
        for _ in range(100):
            await table.roll()
        later_join = await join()
        await table.send(0, {"type": "say", "text": "Are you still there?"})
        level = await join(table.head, later_join.resume)
        figures += [visit.wires[0].received for visit in (first_join, later_join, level)]
        figures.append(await sent_for(0, {"type": "end_combat"}, to=0))
    return dict(zip(MOST_BYTES, figures, strict=True))


async def sizes(run: Run) -> Section:
    many = run.scale.many_characters
    with ExitStack() as stack:
        servers, tables = ours_and_release(stack, run), {}
        # The servers alternate, because the second of two turns on one server finds it warm.
        for size, server in product((_FEW, many), servers):
            table = stack.enter_context(closing(await server.open_real_table(GAME, size)))
            tables[f"{server.name}, {size}"] = _Measured(server, table)
        costs = await _costs(tables, run.scale)

    def compared(what: str, server: str) -> tuple[float, float, float]:
        small, large = (costs[what][f"{server}, {size}"] for size in (_FEW, many))
        return small, large, large / small if small else nan

    return Section(
        f"{many} characters against {_FEW}",
        ("", *(f"{server.name}, {title}" for server in servers for title in (_FEW, many, "ratio"))),
        [(what, *(figure for server in servers for figure in compared(what, server.name))) for what in _MOST_RATIOS],
        [
            Target(f"{what.removesuffix(', µs')}, {many} characters ÷ {_FEW}", compared(what, OURS)[2], "at most", most)
            for what, most in _MOST_RATIOS.items()
        ],
    )


class _Measured:
    """The work whose cost is measured, at one table."""

    def __init__(self, server: Takuroku, table: TakurokuTable) -> None:
        self.server, self.table = server, table
        self._character, self._numbers, self._page_after = list(table.state.characters)[1], count(), 0

    async def cpu_for(self, work: "_Work", times: int) -> float:
        """Microseconds for each."""
        (process,) = self.server.processes
        before = process.cpu_seconds()
        for _ in range(times):
            await work(self)
        return 1e6 * (process.cpu_seconds() - before) / times

    async def change_hp(self) -> None:
        await self.table.send(1, _change(self._character, next(self._numbers)))

    async def set_points(self) -> None:
        points = 1 + self.table.state.characters[self._character].points % 5
        command = {"type": "set_points", "character": self._character, "points": points, "reason": "A ruling"}
        await self.table.send(0, command)

    async def start_or_end_effect(self) -> None:
        if running := self.table.state.effects_on(self._character)[1:]:
            await self.table.send(1, {"type": "end_effect", "effect": running[0].id})
        else:
            await self.table.send(1, {"type": "add_effect", "character": self._character, "label": "毒", "duration": 3})

    async def set_initiative(self) -> None:
        initiative = 9 if self.table.state.characters[self._character].initiative < 0 else -9
        await self.table.send(1, {"type": "set_initiative", "character": self._character, "initiative": initiative})

    async def write_page(self, entries: int) -> None:
        """Rolls and changes of HP in turn, with an effect on each character."""
        table = self.table
        for key in table.state.characters:
            if not table.state.effects_on(key):
                await table.send(0, to_builtins(lasting_effect(key)))
        self._page_after = table.head
        for _ in range(entries // 2):
            await table.roll()
            await self.change_hp()

    async def read_page(self) -> int:
        seat = self.table.seats[1]
        path = f"/api/tables/{seat.table}/replay?after={self._page_after}&limit={_PAGE}"
        with response(self.server.ports[0], path, seat.token, compressed=True) as answer:
            return len(answer.read())


_Work = Callable[[_Measured], Awaitable[object]]


async def _costs(tables: Mapping[str, _Measured], scale: Scale) -> dict[str, dict[str, float]]:
    """By what is measured, and then by table."""

    async def cpu_for(work: _Work, times: int = scale.changes) -> dict[str, float]:
        # The machine's speed changes within seconds, so turns are short. A mean then evens out the CPU clock's steps.
        turns = {name: partial(each.cpu_for, work, times) for name, each in tables.items()}
        return {name: mean(costs) for name, costs in (await in_turns(scale.change_rounds, turns)).items()}

    costs = {
        _HP: await cpu_for(_Measured.change_hp),
        _POINTS: await cpu_for(_Measured.set_points),
        _EFFECT: await cpu_for(_Measured.start_or_end_effect),
    }
    for each in tables.values():
        await each.table.send(0, {"type": "start_combat"})
    costs |= {_HP_IN_FIGHT: await cpu_for(_Measured.change_hp), _INITIATIVE: await cpu_for(_Measured.set_initiative)}
    for each in tables.values():
        await each.table.send(0, {"type": "end_combat"})
        await each.write_page(min(scale.changes * (1 + scale.change_rounds), _PAGE))
    page_bytes: dict[str, float] = {name: await each.read_page() for name, each in tables.items()}
    return costs | {_PAGE_BYTES: page_bytes, _PAGE_CPU: await cpu_for(_Measured.read_page, 1)}


def _change(character: str, number: int) -> dict[str, Any]:
    return {"type": "say", "text": ":HP+1" if number % 2 else ":HP-1", "character": character}
