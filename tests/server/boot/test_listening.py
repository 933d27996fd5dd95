"""How connections come in, and whose they are taken to be."""

import asyncio
import socket

import pytest

from takuroku_server.transport import uvicorn_internals
from tests.support.server import HOST_KEY, LocalServer


@pytest.fixture
def dual_stack(monkeypatch):
    """Like `--host ::`, it sees IPv4 peers as IPv6 addresses, but it is on loopback only."""

    def listen(host, port):
        try:
            return socket.create_server((f"::ffff:{host}", port), family=socket.AF_INET6, dualstack_ipv6=True)
        except (OSError, ValueError):
            pytest.skip("This machine has no IPv6.")

    monkeypatch.setattr("tests.support.server.listen", listen)


@pytest.mark.parametrize(("proxy", "status"), [("127.0.0.1/32", 200), ("127.0.0.0/8", 200), ("127.0.0.2/32", 429)])
async def test_behind_a_proxy_on_a_dual_stack_socket_each_visitor_has_an_address(dual_stack, tmp_path, proxy, status):
    async def tried(key, visitor):
        return (await server.request("GET", "/api/tables", key, headers={"X-Forwarded-For": visitor})).status_code

    limits = {"failures_burst": 2, "failures_per_second": 0.001}
    async with LocalServer(tmp_path, proxies=(proxy,), limits=limits) as server:
        assert [await tried("wrong", "2001:db8:1::1") for _ in range(3)] == [401, 401, 429]
        assert [await tried(HOST_KEY, visitor) for visitor in ("2001:db8:2::1", "192.0.2.1")] == [status] * 2


async def test_loopback_may_read_the_metrics_on_a_dual_stack_socket(dual_stack, tmp_path):
    async with LocalServer(tmp_path) as server:
        assert (await server.request("GET", "/metrics")).status_code == 200


async def test_as_on_windows_a_failed_accept_does_not_close_the_listener(tmp_path, monkeypatch):
    loop, failures = asyncio.get_running_loop(), [OSError(64, "The network name is no longer available")] * 3
    accept = loop.sock_accept

    async def accept_badly(listener):
        if failures:
            raise failures.pop()
        return await accept(listener)

    monkeypatch.setattr(uvicorn_internals, "_ACCEPTS_ITSELF", True)
    monkeypatch.setattr(loop, "sock_accept", accept_badly)
    async with LocalServer(tmp_path) as server, server.wire(await server.open_table()) as gm:
        await gm.say("2d6")
    assert (len(gm.bodies("table.rolled")), failures) == (1, [])
