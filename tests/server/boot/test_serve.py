"""`takuroku serve`, as a process."""

import io
import json
import re
import subprocess

import httpx
import psutil
import pytest

from takuroku_events.refusal import Refusal
from takuroku_projections.verification import verify_archive
from takuroku_server.boot.launch import ServeOptions, launch
from takuroku_server.boot.temporary_server import temporary_server
from tests.support.server import ServerProcess, bearer, until


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_an_evening_survives_a_kill_and_ends_with_a_drain(tmp_path, held):
    with ServerProcess(tmp_path, host_key=None) as server:
        (server.host_key,) = re.findall(rf"{server.url}/#host=(\w+)", await until(server.output))
        table = await server.open_table()
        gm = await held(server.wire(table))
        roll = gm.frame("say", text="2d6>=7")
        ack = await gm.ask(roll)
        await gm.say("s2d6 CANARY")

        # This is a job for another process, which must pass a refusal back and must not outlive the server.
        assert (await server.read(table, f"why/{ack['seq']}")).json()["seq"] == ack["seq"]
        assert (await server.read(table, "why/999")).json()["code"] == "unknown_entry"
        helpers = psutil.Process(server.process.pid).children()
        assert helpers

        second = subprocess.run([*server.command, "--port", "0"], capture_output=True, text=True)  # noqa: ASYNC221
        assert (second.returncode, "is using the data folder" in second.stderr) == (2, True)

        server.restart()

        await until(lambda: all(map(has_ended, helpers)))
        back = await held(server.wire(table, after=0))
        assert (back.entries, back.welcome["key"]) == (gm.entries, gm.welcome["key"])
        assert await back.ask(roll) == ack
        await back.say("2d6")
        assert verify_archive(io.BytesIO(await server.archive(table))).ok

        assert server.stop() == 0

    assert (await back.next("closing", retry=True))["code"] == "shutting_down"
    events = [json.loads(line)["event"] for line in server.output().splitlines() if line.startswith("{")]
    assert events == ["serving", "table_opened", "serving", "draining", "stopped"]
    assert not any(secret in server.output() for secret in ("CANARY", table["token"], server.folder.secret()))


@pytest.mark.parametrize(
    ("choice", "code"),
    [
        ({"workers": 2}, "one_worker"),
        ({"proxies": ["*"]}, "bad_proxy"),
        ({"domains": ["*.example"]}, "bad_domain"),
        ({"limits": ["speed=1"]}, "bad_limit"),
    ],
)
def test_a_choice_that_cannot_work_is_refused(tmp_path, choice, code):
    usual = {"host": "127.0.0.1", "port": 0, "data": tmp_path, "database": None, "redis": None, "workers": 1}
    with pytest.raises(Refusal) as caught:
        launch(ServeOptions(**usual | {"open": False, "domains": [], "proxies": [], "limits": []} | choice))
    assert caught.value.code == code


async def test_a_port_that_is_taken_is_named(server, tmp_path):
    with pytest.raises(Refusal, match=f"port {server.port}"):
        launch(ServeOptions("127.0.0.1", server.port, tmp_path / "second", None, None, 1, False, [], [], []))


async def test_a_throwaway_server_serves_until_its_block_ends():
    async with httpx.AsyncClient(trust_env=False) as client:
        async with temporary_server() as server:
            listed = await client.get(f"{server.url}/api/tables", headers=bearer(server.host_key))
        assert listed.json() == {"tables": []}
        with pytest.raises(httpx.TransportError):
            await client.get(f"{server.url}/healthz")
