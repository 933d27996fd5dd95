"""Reading a whole log: against the `eventsourcing` package, and at two lengths."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from time import perf_counter

from msgspec import json

from benchmarks.campaign import campaign
from benchmarks.peers.event_sourced import EventSourced
from benchmarks.processes import TAKUROKU, Process
from benchmarks.report import Section, Target
from benchmarks.run import Run
from benchmarks.turns import median_seconds
from takuroku_events.store import open_store
from takuroku_projections.verification import verify_archive
from takuroku_server.upkeep.rebuild import rebuild_table

_PEER, _REBUILD, _VERIFY = "`eventsourcing`, plain replay", "Takuroku, `rebuild`", "Takuroku, `verify`"
_FORMATS = ("html", "csv")


async def rebuild(run: Run) -> Section:
    log = campaign(run, run.scale.middle_log)
    with open_store(log.database) as store:
        bodies = (json.decode(stored.entry.body or "") for stored in store.scan(log.record.id))
        with closing(EventSourced(run.new_folder() / "events.sqlite", bodies)) as peer:
            if not peer.replay().resources:
                raise RuntimeError("The peer rebuilt no sheet.")
            entrants: dict[str, Callable[[], object]] = {
                _PEER: peer.replay,
                _REBUILD: partial(rebuild_table, store, log.record),
                _VERIFY: partial(_verify, log.archive()),
            }
            times = await median_seconds(run.scale.rounds, entrants)
    ratios = {name: times[_PEER] / seconds for name, seconds in times.items()}
    return Section(
        f"Replaying {log.head:,} events",
        ("", "Events/s", "÷ `eventsourcing`'s"),
        [(name, log.head / seconds, ratios[name]) for name, seconds in times.items()],
        [
            Target("Events a second, `rebuild` ÷ `eventsourcing`", ratios[_REBUILD], "at least", 5),
            Target("Events a second, `verify` ÷ `eventsourcing`", ratios[_VERIFY], "at least", 1),
        ],
    )


async def archives(run: Run) -> Section:
    middle, long = (campaign(run, size) for size in (run.scale.middle_log, run.scale.long_log))
    out = run.new_folder() / "export"
    commands: dict[str, list[str | Path]] = {"`verify`": ["verify"]}
    commands |= {f"`export`, {format}": ["export", "--format", format, "--out", out] for format in _FORMATS}
    rows = []
    for name, command in commands.items():
        costs = []
        for log in middle, long:
            costs.append(_cost([*command, log.archive()]))
            out.unlink(missing_ok=True)  # Replacing a file imports more code, which would count against the next log.
        (seconds, mib), (long_seconds, long_mib) = costs
        for_each_entry = (long_seconds / long.head) / (seconds / middle.head)
        rows.append((name, seconds, long_seconds, for_each_entry, mib, long_mib, long_mib / mib))
    sizes = [f"{log.head:,}" for log in (middle, long)]
    return Section(
        "Whole commands on an archive",
        (
            "",
            *(f"Seconds, {size}" for size in sizes),
            "Time for each entry, long ÷ short",
            *(f"Peak MiB, {size}" for size in sizes),
            "Memory, long ÷ short",
        ),
        rows,
        [
            Target("`verify` and `export`, time for each entry, long ÷ short", max(r[3] for r in rows), "at most", 1.2),
            Target("`verify` and `export`, memory, long ÷ short", max(r[6] for r in rows), "at most", 1.2),
        ],
    )


def _verify(archive: Path) -> None:
    with archive.open("rb") as file:
        report = verify_archive(file)
    if not report.ok or report.counts.passed != report.head:
        raise RuntimeError(f"Not every entry was decided again and passed: {report}")


def _cost(arguments: list[str | Path]) -> tuple[float, float]:
    """Seconds, and MiB at the peak."""
    start = perf_counter()
    with Process([TAKUROKU, *arguments]) as process:
        peak = process.finish_watched()
    return perf_counter() - start, peak / 2**20
