"""Archives and exports. A job writes the file, so memory stays flat and a slow download holds no process."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from takuroku_events.archive import write_archive
from takuroku_events.audience import ONLOOKER
from takuroku_events.checkpoint import Checkpoint
from takuroku_server.access import Seated
from takuroku_server.history import TableDamaged
from takuroku_server.routes.call import Call, route
from takuroku_server.stored_log import Reading, StoredLog

_Writer = Callable[[Path, StoredLog], tuple[str, str]]
"""Writes the file, and returns its name and media type."""


class _Download(FileResponse):
    def __init__(self, file: Path, name: str, media_type: str, cleanup: ExitStack, seconds: float) -> None:
        super().__init__(file, filename=name, media_type=media_type)
        self._cleanup, self._seconds = cleanup, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._cleanup, suppress(TimeoutError):
            async with asyncio.timeout(self._seconds):
                await super().__call__(scope, receive, send)


async def download_archive(call: Call) -> Response:
    return await _download(call, await call.seated(), _write_archive, secrets=True)


def _write_archive(file: Path, log: StoredLog) -> tuple[str, str]:
    def sign(seq: int, hash: str) -> Checkpoint:
        if checkpoint := log.checkpoint(log.head):
            return checkpoint
        raise TableDamaged(seq)

    with file.open("wb") as opened:
        write_archive(opened, log.table, log.key, log.entries(), sign)
    return "takuroku-archive.jsonl", "application/x-ndjson"


async def _download(call: Call, seated: Seated, write: _Writer, *, secrets: bool) -> Response:
    services, table = call.services, seated.table
    with ExitStack() as cleanup:
        cleanup.enter_context(call.node.downloads.one(table.id))
        file = Path(cleanup.enter_context(TemporaryDirectory(prefix="takuroku-"))) / "download"
        while True:
            services.rates.exports.take(seated.name)
            head = table.log.moment.seq
            reading = Reading(services.settings, table.record, seated.reader if secrets else ONLOOKER, head)
            job = partial(reading.run, partial(write, file))
            name, media_type = await services.jobs.read(table.id, job, entries=head, lane="long")
            if not await table.erased_after(head):
                return _Download(file, name, media_type, cleanup.pop_all(), services.limits.long_job_seconds)


ROUTES = [
    route("GET", "/api/tables/{table}/archive", download_archive),
]
