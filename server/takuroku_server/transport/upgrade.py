"""Passes a websocket's opening request to the application as ASGI, so that it is checked like any other."""

from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from starlette.types import ASGIApp, Message, Scope
from websockets import CloseCode, Headers, Request, Response

from takuroku_server.transport.websocket import Websocket

_SOCKET = "takuroku.websocket"


def websocket_in(scope: Scope) -> Websocket:
    """The socket to write frames to. ASGI's `send` only answers the handshake."""
    socket: Websocket = scope[_SOCKET]
    return socket


async def serve_upgrade(app: ASGIApp, socket: Websocket, request: Request) -> None:
    peer = socket.transport.get_extra_info("peername")
    scope = {
        "type": "websocket",
        "path": unquote(request.path.partition("?")[0]),
        "headers": [(name.lower().encode(), value.encode("latin-1")) for name, value in request.headers.raw_items()],
        "client": peer and peer[:2],
        _SOCKET: socket,
    }
    try:
        await app(scope, socket.receive, partial(_answer, socket, request, {}))
        socket.close(CloseCode.NORMAL_CLOSURE)
        await socket.lost.wait()
    finally:
        socket.close(CloseCode.SERVICE_RESTART)
        socket.transport.abort()


async def _answer(socket: Websocket, request: Request, refusal: dict[str, Any], message: Message) -> None:
    match message["type"]:
        case "websocket.accept":
            socket.accept(request)
        case "websocket.http.response.start":
            refusal |= message
        case "websocket.http.response.body":
            status = HTTPStatus(refusal["status"])
            headers = Headers(
                [(name.decode(), value.decode()) for name, value in refusal["headers"]], connection="close"
            )
            socket.respond(Response(status, status.phrase, headers, message["body"]))
