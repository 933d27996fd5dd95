"""The gate that every request passes, the page, and what operators ask."""

import json
import logging

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from takuroku_server.guards.origins import network_of
from takuroku_server.runtime.json_logging import JsonLines
from tests.support.server import LocalServer


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("localhost:8600", None, 200),
        ("192.168.1.5:8600", "http://192.168.1.5:8600", 200),
        ("[::1]:8600", "http://[::1]:8600", 200),
        ("trpg.example", "https://trpg.example", 200),
        ("127.0.0.1:8600", "https://trpg.example", 200),
        ("xn--2kr.example", None, 200),
        ("rebound.example:8600", "http://rebound.example:8600", 421),
        ("trpg.example.other.example", None, 421),
        ("[", None, 421),
        ("localhost:8600", "http://localhost:9999", 403),
        ("trpg.example", "https://other.example", 403),
        ("trpg.example", "null", 403),
    ],
)
async def test_host_and_origin_are_checked(tmp_path, held, host, origin, status):
    server = await held(LocalServer(tmp_path, domains=("trpg.example", "https://卓.example/")))
    headers = {"Host": host} | ({"Origin": origin} if origin else {})
    assert (await server.request("GET", "/api/games", headers=headers)).status_code == status
    assert (await server.request("GET", "/healthz", headers=headers)).status_code == 200


async def test_another_sites_page_gets_no_websocket(server):
    with pytest.raises(InvalidStatus, match="403"):
        await connect(server.ws_url, origin="https://other.example", proxy=None)
    async with connect(server.ws_url, origin=server.url, proxy=None):
        pass


@pytest.mark.parametrize(("proxies", "second"), [((), 429), (("10.0.0.0/8",), 429), (("127.0.0.1",), 200)])
async def test_a_forwarded_address_is_believed_only_from_a_configured_proxy(tmp_path, held, proxies, second):
    limits = {"requests_burst": 1, "requests_per_second": 0.001}
    server = await held(LocalServer(tmp_path, proxies=proxies, limits=limits))
    asked = [
        await server.request("GET", "/api/games", headers={"X-Forwarded-For": f"192.0.2.{last}"}) for last in (1, 2)
    ]
    assert [response.status_code for response in asked] == [200, second]


def test_one_ipv6_network_counts_as_one_address():
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:0:1::1")
    assert network_of("::ffff:192.0.2.1") == network_of("192.0.2.1") != network_of("::ffff:192.0.2.2")


async def test_the_page_is_compressed_validated_and_fenced_in(server):
    page = await server.request("GET", "/")
    assert (page.headers["content-type"], page.headers["content-encoding"]) == ("text/html; charset=utf-8", "gzip")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert (await server.request("GET", "/", headers={"If-None-Match": page.headers["etag"]})).status_code == 304
    assert (await server.request("GET", "/page.js")).headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "/nothing", 404), ("GET", "/..%2Fapp.py", 404), ("GET", "/api/x", 404), ("PUT", "/api/tables", 405)],
)
async def test_what_is_not_there_is_refused_in_json_and_never_cached(server, method, path, status):
    refused = await server.request(method, path)
    assert (refused.status_code, refused.headers["cache-control"]) == (status, "no-store")
    assert refused.json()["message"]


async def test_metrics_are_for_this_machine_or_for_a_key(tmp_path, held):
    server = await held(LocalServer(tmp_path, metrics_key="the monitor's"))
    await (await held(server.wire(await server.open_table()))).say("2d6")
    lines = (await server.request("GET", "/metrics")).text.splitlines()
    assert {"takuroku_sockets 1.0", "takuroku_command_seconds_count 1.0"} <= set(lines)

    proxied = {"X-Forwarded-For": "192.0.2.1"}
    assert (await server.request("GET", "/metrics", headers=proxied)).status_code == 401
    assert (await server.request("GET", "/metrics", "the monitor's", headers=proxied)).status_code == 200


async def test_a_fault_in_the_rules_is_refused_and_logged_without_what_was_sent(server, held, monkeypatch, caplog):
    def broken(game, knowledge, seat, command, context):
        raise ValueError(command)

    gm = await held(server.wire(await server.open_table()))
    with monkeypatch.context() as patched:
        patched.setattr("takuroku_server.live.decisions.decide", broken)
        assert (await gm.command("say", text="CANARY"))["code"] == "server_fault"
    await gm.say("2d6")

    (line,) = [JsonLines().format(record) for record in caplog.records if record.levelno == logging.ERROR]
    assert json.loads(line).items() >= {"event": "command_failed", "error": "ValueError"}.items()
    assert "CANARY" not in line
