"""Reading the past. The projections do the work, on a log that holds only what the seat may read."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct, json
from starlette.responses import Response

from takuroku_projections.seat_log import viewpoint_at
from takuroku_projections.session_log import lines_of
from takuroku_rules.limits import Seq
from takuroku_server.access import Seated
from takuroku_server.jobs import Lane
from takuroku_server.routes.call import Call, route
from takuroku_server.stored_log import Reading, StoredLog

_Projection = Callable[[StoredLog], object]


class _Page(Struct, frozen=True):
    after: Seq = 0
    limit: Annotated[int, Meta(ge=1, le=1_000)] = 200


async def read_log(call: Call) -> Response:
    seated, page = await call.seated(), call.query(_Page)
    return await _project(call, seated, partial(_page, page), entries=page.limit)


def _page(page: _Page, log: StoredLog) -> object:
    entries = list(log.entries(page.after, page.after + page.limit))
    lines = lines_of(viewpoint_at(log, log.head), entries)
    return {"anchor": log.moment(page.after)[1], "entries": entries, "lines": lines}


async def _project(
    call: Call, seated: Seated, projection: _Projection, *, entries: int | None = None, lane: Lane = "quick"
) -> Response:
    """`entries` is about how many it reads, if not the whole log."""
    table = seated.table
    reading = Reading(call.services.settings, table.record, seated.reader, table.log.moment.seq)
    job = partial(reading.run, partial(_encoded, projection))
    content = await call.services.jobs.read(
        table.id, job, entries=min(reading.head, entries or reading.head), lane=lane
    )
    return Response(content, media_type="application/json")


def _encoded(projection: _Projection, log: StoredLog) -> bytes:
    return json.encode(projection(log))


ROUTES = [
    route("GET", "/api/tables/{table}/log", read_log),
]
