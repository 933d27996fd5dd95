"""A whole process that rolls once, against one that only imports what the server needs."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.processes import TAKUROKU, Process
from benchmarks.report import Section, Target
from benchmarks.run import Run
from benchmarks.turns import median_seconds

_IMPORTS = "import sqlalchemy, uvicorn, starlette.applications"
_ROLL, _YARDSTICK = "`takuroku roll 2d6`", f'`python -c "{_IMPORTS}"`'


async def roll(run: Run) -> Section:
    commands = {
        _ROLL: partial(_complete, [TAKUROKU, "roll", "2d6"]),
        _YARDSTICK: partial(_complete, [sys.executable, "-c", _IMPORTS]),
    }
    times = await median_seconds(run.scale.starts, commands)
    return Section(
        "A whole process",
        ("", "ms"),
        [(name, 1e3 * seconds) for name, seconds in times.items()],
        [Target("`takuroku roll`'s time ÷ the imports'", times[_ROLL] / times[_YARDSTICK], "below", 1)],
    )


def _complete(command: Sequence[str | Path]) -> None:
    with Process(command) as process:
        process.finish()
