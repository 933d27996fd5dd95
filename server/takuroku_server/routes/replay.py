"""Reading the past. The projections do the work, on a log that holds only what the seat may read."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct, json
from starlette.responses import Response

from takuroku_events.log.audience import Reader
from takuroku_events.store import Store
from takuroku_projections.explain import explanation_of
from takuroku_projections.explain.ruling_forms import ruling_forms
from takuroku_projections.replay.moments import sessions_of, view_at
from takuroku_projections.replay.pages import page_of, replay_page_of
from takuroku_projections.replay.search import read_query, search
from takuroku_projections.replay.sheet_history import history_of
from takuroku_projections.replay.statistics import statistics_of
from takuroku_projections.wire.answers import LogAnswer, PastView, RulingForms, SessionList
from takuroku_rules.values.limits import Seq
from takuroku_server.config.limits import Limits
from takuroku_server.jobs.runner import FEW_ENTRIES, Lane
from takuroku_server.node.access import Seated
from takuroku_server.routes.call import Call, route
from takuroku_server.storage.snapshots import SNAPSHOT_EVERY
from takuroku_server.storage.stored_log import LogOpener, StoredLog

_Projection = Callable[[StoredLog], LogAnswer]


class _Page(Struct, frozen=True):
    after: Seq = 0
    limit: Annotated[int, Meta(ge=1, le=1_000)] = 200

    @property
    def until(self) -> int:
        return self.after + self.limit


class _Scope(Struct, frozen=True):
    session: Seq | None = None
    after: Seq = 0


class _Until(Struct, frozen=True):
    until: Seq | None = None


async def read_log(call: Call) -> Response:
    seated, page = await call.seated(), call.query(_Page)
    return await _project(call, seated, partial(page_of, after=page.after, until=page.until), entries=page.limit)


async def replay_stretch(call: Call) -> Response:
    seated, page = await call.seated(), call.query(_Page)
    projection = partial(replay_page_of, after=page.after, until=page.until)
    return await _project(call, seated, projection, entries=page.limit)


async def list_sessions(call: Call) -> Response:
    return await _project(call, await call.seated(), _sessions, entries=SNAPSHOT_EVERY)


async def show_moment(call: Call) -> Response:
    seated, seq = await call.seated(), call.path("seq", int)
    return await _project(call, seated, partial(_moment, seq), entries=SNAPSHOT_EVERY)


async def explain(call: Call) -> Response:
    seated, seq = await call.seated(), call.path("seq", int)
    # Exact odds can be heavy work in the shortest log.
    return await _project(call, seated, partial(explanation_of, seq=seq), entries=FEW_ENTRIES + 1)


async def list_rulings(call: Call) -> Response:
    seated, seq = await call.seated(), call.path("seq", int)
    return await _project(call, seated, partial(_rulings, seated.reader, seq), entries=SNAPSHOT_EVERY)


async def search_log(call: Call) -> Response:
    seated, query = await call.seated(), read_query(call.request.query_params)
    return await _project(call, seated, partial(search, query=query))


async def show_history(call: Call) -> Response:
    seated, character, until = await call.seated(), call.path("character", str), call.query(_Until).until
    return await _project(call, seated, partial(history_of, character_id=character, until=until), lane="long")


async def show_statistics(call: Call) -> Response:
    seated, scope = await call.seated(), call.query(_Scope)
    return await _project(call, seated, partial(statistics_of, session=scope.session, after=scope.after), lane="long")


def _sessions(log: StoredLog) -> LogAnswer:
    return SessionList(sessions_of(log))


def _rulings(reader: Reader, seq: int, log: StoredLog) -> LogAnswer:
    return RulingForms(ruling_forms(log, reader, seq))


def _moment(seq: int, log: StoredLog) -> LogAnswer:
    return PastView(view_at(log, seq))


async def _project(
    call: Call, seated: Seated, projection: _Projection, *, entries: int | None = None, lane: Lane = "quick"
) -> Response:
    """`entries` is about how many entries the projection reads. The default is the whole log."""
    services, head = call.services, seated.table.log.moment.seq
    open_log = partial(StoredLog, services.settings.secret, seated.table.record, seated.reader, head)
    job = partial(_encoded, projection, services.limits, open_log)
    content = await services.jobs.read(seated.allowance, job, entries=entries or head, lane=lane)
    return Response(content, media_type="application/json")


def _encoded(projection: _Projection, limits: Limits, open_log: LogOpener, store: Store) -> bytes:
    content = json.encode(projection(open_log(store)))
    if len(content) > limits.answer_bytes:
        raise limits.passed("answer_bytes")
    return content


ROUTES = [
    route("GET", "/api/tables/{table}/log", read_log),
    route("GET", "/api/tables/{table}/replay", replay_stretch),
    route("GET", "/api/tables/{table}/sessions", list_sessions),
    route("GET", "/api/tables/{table}/moments/{seq}", show_moment),
    route("GET", "/api/tables/{table}/why/{seq}", explain),
    route("GET", "/api/tables/{table}/rulings/{seq}", list_rulings),
    route("GET", "/api/tables/{table}/search", search_log),
    route("GET", "/api/tables/{table}/history/{character}", show_history),
    route("GET", "/api/tables/{table}/statistics", show_statistics),
]
