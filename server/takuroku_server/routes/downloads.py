"""Archives and exports. A job writes the file, so memory stays flat and a slow download holds no process."""

import asyncio
import gzip
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from msgspec import Struct
from starlette.responses import FileResponse, Response
from starlette.types import Message, Receive, Scope, Send

from takuroku_events.log.audience import ONLOOKER
from takuroku_events.store import Store
from takuroku_events.text import Language
from takuroku_projections.exports import Format, export
from takuroku_projections.exports.choices import ALL_SECRETS, Choices, Secret, TableLines
from takuroku_rules.values.limits import Name, Seq
from takuroku_server.config.limits import Limits
from takuroku_server.node.access import SeatHolder
from takuroku_server.routes.api_request import ApiRequest, route
from takuroku_server.routes.compressed_json import GZIPPED, accepts_gzip
from takuroku_server.storage.stored_log import LogOpener, StoredLog

_TIMES_THE_LOG = 10
_Writer = Callable[[Path, LogOpener, Store], tuple[str, str]]
"""Writes the file, and returns its name for its reader and its media type."""


class _ExportQuery(Struct, frozen=True):
    format: Format
    session: tuple[Seq, ...] = ()
    tab: tuple[Name, ...] = ()
    table_lines: TableLines | None = None
    names: bool = True
    secrets: bool = False
    open: frozenset[Secret] = frozenset()
    language: Language = "ja"
    time_zone: Name = "UTC"
    preview: bool = False

    @property
    def choices(self) -> Choices:
        return Choices(
            sessions=self.session,
            tabs=self.tab,
            table_lines=self.table_lines,
            names=self.names,
            secrets=ALL_SECRETS if self.secrets else self.open,
            language=self.language,
            time_zone=self.time_zone,
            preview=self.preview,
        )


class _Download(FileResponse):
    def __init__(self, file: Path, name: str, media_type: str, cleanup: ExitStack, seconds: float) -> None:
        # Some programs, such as curl, read only the plain `filename`.
        plain = re.sub(r"[^A-Za-z0-9 .,()_-]+", "_", name)
        disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
        super().__init__(file, media_type=media_type, headers={"content-disposition": disposition})
        self._cleanup, self._seconds = cleanup, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The time limit is for each piece, so only a download that has stalled loses its file."""

        async def send_piece(message: Message) -> None:
            await send(message)
            deadline.reschedule(asyncio.get_running_loop().time() + self._seconds)

        with self._cleanup, suppress(TimeoutError):
            async with asyncio.timeout(self._seconds) as deadline:
                await super().__call__(scope, receive, send_piece)


async def download_archive(request: ApiRequest) -> Response:
    return await _export(request, await request.seat_holder(), _ExportQuery("archive", secrets=True))


async def download_export(request: ApiRequest) -> Response:
    return await _export(request, await request.seat_holder(), request.query(_ExportQuery, "session", "tab", "open"))


def _write(
    query: _ExportQuery, limits: Limits, compress: bool, file: Path, open_log: LogOpener, store: Store
) -> tuple[str, str]:
    log = open_log(store)
    exported = export(log, query.format, query.choices)
    log_size = cache(log.size)
    with gzip.open(file, "wb", compresslevel=1) if compress else file.open("wb") as opened:
        for chunk in exported.chunks:
            opened.write(chunk)
            # A replay repeats each list that an entry changes, so a short log can make a file that fills the disk.
            if (excess := opened.tell() - limits.export_bytes) > 0 and excess > _TIMES_THE_LOG * log_size():
                raise limits.exceeded("export_bytes")
    return exported.filename, exported.media_type


async def _export(request: ApiRequest, holder: SeatHolder, query: _ExportQuery) -> Response:
    compress = accepts_gzip(request)
    write = partial(_write, query, request.services.limits, compress)
    response = await download(request, holder, write, secrets=bool(query.choices.secrets))
    response.headers.update(GZIPPED if compress else {})
    return response


async def download(request: ApiRequest, holder: SeatHolder, write: _Writer, *, secrets: bool) -> Response:
    services, table = request.services, holder.table
    with ExitStack() as cleanup:
        cleanup.enter_context(request.node.downloads.one(holder.allowance))
        file = Path(cleanup.enter_context(TemporaryDirectory(prefix="takuroku-"))) / "download"
        while True:
            services.rates.exports.take(holder.name)
            head, reader = table.log.state.seq, holder.reader if secrets else ONLOOKER
            open_log = partial(StoredLog, services.settings.secret, table.record, reader, head)
            job = partial(write, file, open_log)
            name, media_type = await services.jobs.read(holder.allowance, job, entries=head, lane="long")
            if not await table.erased_after(head):
                return _Download(file, name, media_type, cleanup.pop_all(), services.limits.long_job_seconds)


ROUTES = [
    route("GET", "/api/tables/{table}/archive", download_archive),
    route("GET", "/api/tables/{table}/export", download_export),
]
