"""One HTTP request: what it carries, who sent it, and how it is answered."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from io import BytesIO
from typing import Any, TypeVar

from msgspec import json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from takuroku_events.log.audience import Role
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_projections.wire.frames import HttpProblem
from takuroku_server.config.limits import UPLOAD_STEP_BYTES
from takuroku_server.config.refusals import malformed, refusal
from takuroku_server.guards.client_json import read_as, read_object
from takuroku_server.live.commands import Accepted, PendingCommand
from takuroku_server.live.table import LiveTable
from takuroku_server.live.writes import Submission
from takuroku_server.node.access import SeatHolder
from takuroku_server.node.node import Node
from takuroku_server.transport.unread_answer import ALLOWANCE

T = TypeVar("T")
_NOT_UTF8 = Text("UTF-8ではありません。", "It is not UTF-8.")
_CUT_OFF = Text("途中で切れています。", "It was cut off.")
_FINDABLE = ("table", "seat", "entry", "session", "character", "request", "picture")
_STATUS = {
    401: ("bad_token", "bad_invite", "bad_host_key", "seat_removed", "link_replaced"),
    403: ("forbidden", "wrong_table", "wrong_origin", "cannot_ask"),
    404: ("not_found", "table_removed", *(f"unknown_{what}" for what in _FINDABLE)),
    405: ("wrong_method",),
    408: ("too_slow",),
    409: ("read_only", "table_full"),
    413: ("limit",),
    421: ("wrong_host",),
    429: ("rate_limit", "busy"),
    500: ("server_fault", "table_damaged", "store_damaged", "missing_game"),
}
_STATUS_OF = {code: status for status, codes in _STATUS.items() for code in codes}


class ApiRequest:
    def __init__(self, request: Request) -> None:
        self.http = request
        self.node: Node = request.app.state.node
        self.services = self.node.services
        self.address: str = request.scope["takuroku.address"]
        scheme, _, credential = request.headers.get("authorization", "").partition(" ")
        self.bearer = credential.strip() if scheme.lower() == "bearer" else None

    def require_host(self) -> None:
        self.node.access.require_key(self.address, self.bearer, self.services.settings.host_key)

    def is_host(self) -> bool:
        """For a request that may do without the host key."""
        if self.bearer is not None:
            with suppress(Refusal):
                self.require_host()
                return True
        return False

    async def seat_holder(self, *roles: Role) -> SeatHolder:
        """Authenticate a seat. It must be at the path's table, if any, and have one of `roles`, if given."""
        holder = await self.node.access.seat_holder(self.address, self.bearer)
        self.http.scope[ALLOWANCE] = holder.allowance
        if self.http.path_params.get("table", holder.table.id) != holder.table.id:
            raise refusal("wrong_table")
        if roles and holder.table.record.read_only:
            raise refusal("read_only")
        if roles and holder.reader.role not in roles:
            raise refusal("forbidden")
        return holder

    def path(self, name: str, kind: type[T]) -> T:
        return read_as(kind, self.http.path_params[name], strict=False)

    def query(self, kind: type[T], *lists: str) -> T:
        """An empty value is the same as none. The fields in `lists` may be given several times."""
        given = self.http.query_params
        fields = dict(given) | {name: [value for value in given.getlist(name) if value] for name in lists}
        return read_as(kind, {name: value for name, value in fields.items() if value}, strict=False)

    async def fields(self) -> dict[str, Any]:
        limits = self.services.limits
        body = await self.body(limits.request_bytes, limits.exceeded("request_bytes"))
        try:
            return read_object(body.decode("utf-8-sig"), limits)
        except UnicodeError:
            raise malformed(_NOT_UTF8) from None

    async def body(self, limit: int, too_large: Refusal) -> bytes:
        body = BytesIO()
        await self.read_body(body.write, limit, too_large)
        return body.getvalue()

    async def read_body(self, write: Callable[[bytes], object], limit: int, too_large: Refusal) -> None:
        """The time limit starts again with each step that arrives, since a phone may need minutes for a photo."""
        if int(self.http.headers.get("content-length", 0)) > limit:
            raise too_large
        size, steps, seconds = 0, 0, self.services.limits.upload_seconds
        try:
            async with asyncio.timeout(seconds) as deadline:
                async for chunk in self.http.stream():
                    if (size := size + len(chunk)) > limit:
                        raise too_large
                    write(chunk)
                    if size // UPLOAD_STEP_BYTES > steps:
                        steps = size // UPLOAD_STEP_BYTES
                        deadline.reschedule(asyncio.get_running_loop().time() + seconds)
        except TimeoutError:
            raise self.services.limits.exceeded("upload_seconds") from None
        except ClientDisconnect:
            raise malformed(_CUT_OFF) from None

    async def submit(self, table: LiveTable, submission: Submission, confirm: Callable[[], None] = lambda: None) -> int:
        """Commit a command, and return its last entry's `seq`."""
        if self.node.draining:
            raise refusal("shutting_down")
        outcomes: asyncio.Queue[Accepted | Refusal] = asyncio.Queue()
        await table.commands.submit(PendingCommand(submission, confirm, outcomes.put_nowait))
        if isinstance(outcome := await outcomes.get(), Refusal):
            raise outcome
        return outcome.seq


def route(method: str, path: str, handler: Callable[[ApiRequest], Awaitable[Response]]) -> Route:
    async def endpoint(request: Request) -> Response:
        return await handler(ApiRequest(request))

    return Route(path, endpoint, methods=[method], name=handler.__name__)


def answer(content: object, status: int = 200) -> Response:
    return Response(json.encode(content), status, media_type="application/json")


def refused(reason: Refusal) -> Response:
    status = _STATUS_OF.get(reason.code, 503 if reason.retry else 400)
    response = answer(HttpProblem.of(reason), status)
    if status == 401:
        response.headers["www-authenticate"] = "Bearer"
    if reason.retry:
        response.headers["retry-after"] = "1"
    return response
