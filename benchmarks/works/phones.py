"""How many rolls are witnessed cleanly while phones keep going to sleep and waking, a long way from the server."""

import asyncio
import random
from collections import Counter
from contextlib import ExitStack
from time import monotonic

from benchmarks.load.slow_link import slow_link
from benchmarks.load.takuroku import OURS, Takuroku
from benchmarks.report import Section, Target
from benchmarks.run import Run
from takuroku import Client, Ticket
from takuroku_events.log.body import decode_body
from takuroku_events.log.entry import Entry
from takuroku_events.log.findings import Finding

_ROUND_TRIP = 0.15
_PAUSE_SECONDS = 1
"""A roll that takes longer has waited for someone: a lock's own trips take about a third of this."""
_PHONES = 3


class _Device:
    """Awake and asleep in turn. It returns with nothing but its receipt, as a page that is loaded again does."""

    def __init__(self, ticket: Ticket, findings: list[Finding]) -> None:
        self._ticket, self._findings = ticket, findings
        self.client: Client | None = None
        self.in_use = asyncio.Lock()
        self.departures = 0

    async def come_and_go(self, mean_seconds: float, chance: random.Random) -> None:
        receipt = None
        while True:
            async with Client(self._ticket, receipt=receipt, on_alarm=self._findings.append) as client:
                self.client = client
                await asyncio.sleep(mean_seconds * chance.uniform(0.5, 1.5))
                async with self.in_use:
                    self.client = None
            receipt, self.departures = client.receipt, self.departures + 1
            await asyncio.sleep(mean_seconds * chance.uniform(0.5, 1.5))


async def come_and_go(run: Run) -> Section:
    scale, chance = run.scale, random.Random(1)
    findings: list[Finding] = []
    entries: dict[int, Entry] = {}
    with ExitStack() as stack:
        server = Takuroku(stack, OURS, run.new_folder())
        seats = server.take_seats()[: 1 + _PHONES]
        async with slow_link(server.ports[0], _ROUND_TRIP) as port:
            own, *others = [Ticket(f"http://127.0.0.1:{port}", seat.table, seat.seat, seat.token) for seat in seats]
            phones, second_tab = [_Device(ticket, findings) for ticket in others], _Device(own, findings)
            gm = Client(own, on_alarm=findings.append, on_entry=lambda entry: entries.update({entry.seq: entry}))
            async with gm, asyncio.TaskGroup() as together:
                await gm.witnessing()
                visits = [
                    together.create_task(device.come_and_go(scale.stay_seconds, chance))
                    for device in (*phones, second_tab)
                ]
                times = await _roll(scale.phone_rolls, scale.stay_seconds / 30, gm, phones, chance)
                await gm.reached(max(times))
                for visit in visits:
                    visit.cancel()
    kinds = Counter(_kind(entries[seq], seconds) for seq, seconds in times.items())
    clean, broken = kinds["Witnessed, with no miss and no pause"], sum(found.fault for found in findings)
    return Section(
        f"{len(times)} rolls at {_ROUND_TRIP * 1e3:.0f} ms round trips, while phones come and go",
        ("", "Count"),
        [
            *((kind, str(count)) for kind, count in kinds.most_common()),
            ("Departures of a phone or the second tab", str(sum(each.departures for each in (*phones, second_tab)))),
            ("The slowest roll, in ms", 1e3 * max(times.values())),
            *((f"Finding `{code}`", str(count)) for code, count in Counter(found.code for found in findings).items()),
        ],
        [
            Target("Rolls with a witness, no miss and no pause, in %", 100 * clean / len(times), "at least", 95),
            Target("Findings of a broken log in honest play", broken, "at most", 0),
        ],
    )


async def _roll(
    count: int, interval: float, gm: Client, phones: list[_Device], chance: random.Random
) -> dict[int, float]:
    """Each roll's entry and time. Whoever is awake takes turns, and nobody rolls while the GM is alone."""
    times: dict[int, float] = {}
    while len(times) < count:
        await asyncio.sleep(interval * chance.uniform(0, 1.4))
        if awake := [phone for phone in phones if phone.client]:
            roller = chance.choice([None, *awake])
            async with roller.in_use if roller else asyncio.Lock():
                started = monotonic()
                seq = await ((roller and roller.client) or gm).say("2D6")
                times[seq] = monotonic() - started
    return times


def _kind(entry: Entry, seconds: float) -> str:
    body = decode_body(entry.body or "")
    if seconds > _PAUSE_SECONDS:
        return "Paused"
    if body.unlock and body.unlock.missed:
        return "A witness missed, with no pause"
    return "Witnessed, with no miss and no pause" if body.draw and body.draw.shares else "No witness"
