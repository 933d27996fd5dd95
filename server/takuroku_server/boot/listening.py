"""Opens the listening socket, and serves a node on it with uvicorn."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_network

import uvicorn

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_server.config.settings import Settings
from takuroku_server.node.node import Node, running_node
from takuroku_server.routes.app import App
from takuroku_server.transport.uvicorn_internals import Server, http_protocol, websocket_protocol

_BACKLOG = 4096
_UNANSWERED_MS = 60_000
_UNSENT_BYTES = 128 * 1024
_CANNOT_LISTEN = Text(
    "{host} のポート {port} で待ち受けできません（{cause}）。--host か --port で別の場所を指定してください。",
    "Cannot listen on {host}, port {port} ({cause}). Choose another place with --host or --port.",
)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as problem:
        raise Refusal("cannot_listen", _CANNOT_LISTEN.fill(host=host, port=port, cause=problem)) from None
    # Accepted sockets inherit these options. Without the timeout, one whose peer never reads could never close.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNANSWERED_MS)
    # Otherwise the system holds megabytes for each peer that does not read, which no limit of ours counts.
    if hasattr(socket, "TCP_NOTSENT_LOWAT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
    return listener


@asynccontextmanager
async def serving(settings: Settings, listener: socket.socket) -> AsyncIterator[Node]:
    """Serve until the block ends, then drain."""
    async with running_node(settings) as node:
        server = Server(_config(node, settings))
        running = asyncio.create_task(server.serve_on(listener))
        try:
            yield node
        finally:
            await node.drain()
            server.should_exit = True
            await running


def _config(node: Node, settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        App(node),
        interface="asgi3",
        lifespan="off",
        http=http_protocol(settings.limits.header_seconds),
        ws=websocket_protocol(settings.limits, node.services.tasks),
        proxy_headers=bool(settings.proxies),
        forwarded_allow_ips=_with_mapped(settings.proxies),
        server_header=False,
        access_log=False,
        log_config=None,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=3,
    )


def _with_mapped(proxies: tuple[str, ...]) -> list[str]:
    """A socket on `::` sees an IPv4 peer such as 10.0.0.2 as ::ffff:10.0.0.2."""
    networks = [network for network in map(ip_network, proxies) if network.version == 4]
    return [*proxies, *(f"::ffff:{network.network_address}/{96 + network.prefixlen}" for network in networks)]
