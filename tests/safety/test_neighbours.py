"""What keeps one client from taking the node. `neighbours.py` measures how well it works."""

import asyncio
import json
from contextlib import suppress
from threading import Event

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from takuroku_events.fairness.dice import new_secret
from takuroku_server.guards.cpu_share import CpuShare
from takuroku_server.jobs.runner import FEW_ENTRIES
from tests.server.long_logs import add_talk
from tests.support.server import PATIENCE, LocalServer, bearer, until


@pytest.mark.timeout(600)
async def test_a_convention_behind_one_address_plays_at_100_tables_of_6_on_the_defaults(server_process, held):
    """Nothing is retried, so any refusal fails it."""
    client = await held(httpx.AsyncClient(base_url=server_process.url, verify=False, trust_env=False, timeout=PATIENCE))

    async def post(path, token=None, **fields):
        headers = {"Connection": "close"} | (bearer(token) if token else {})
        return (await client.post(path, json=fields, headers=headers)).raise_for_status().json()

    async def sit(seat):
        socket = await held(connect(server_process.ws_url, proxy=None, max_queue=None, open_timeout=PATIENCE))
        await socket.send(json.dumps({"op": "hello", "token": seat["token"]}))
        return socket, json.loads(await socket.recv())["commitment"]

    async def open_table():
        gm = await post("/api/tables", server_process.host_key, title="Hall", game="plain", name="GM")
        players = [await post("/api/seats", invite=gm["invites"]["player"], name=f"P{n}") for n in range(5)]
        return [await sit(seat) for seat in (gm, *players)]

    async def roll(socket, commitment):
        command = {"op": "command", "id": "1", "type": "say", "text": "2d6"}
        await socket.send(json.dumps(command | {"nonce": new_secret(), "commitment": commitment}))
        while (frame := json.loads(await socket.recv())).get("id") != "1":
            pass
        return frame["op"]

    tables = await asyncio.gather(*(open_table() for _ in range(100)))
    assert await asyncio.gather(*(roll(*seat) for table in tables for seat in table)) == ["ack"] * 600
    assert "takuroku_sockets 600.0" in (await client.get("/metrics")).text


def test_a_table_owes_time_only_past_its_burst_and_only_for_its_own_work():
    cpu = CpuShare(share=0.001, burst=10)
    cpu.charge("busy", 9)
    assert cpu.delay("busy") == 0
    cpu.charge("busy", 2)
    cpu.forget_idle()
    assert (cpu.delay("busy"), cpu.delay("quiet")) == (pytest.approx(1_000, abs=PATIENCE), 0)


def test_charges_too_small_to_count_alone_add_up():
    cpu = CpuShare(share=0.001, burst=1)
    for _ in range(4_000):
        cpu.charge("busy", 0.0005)
    assert cpu.delay("busy") == pytest.approx(1_000, abs=PATIENCE)


def test_a_burst_is_spent_no_faster_than_the_peak_share():
    cpu = CpuShare(share=0.001, burst=10, peak=CpuShare(share=0.002, burst=1))
    cpu.charge("busy", 3)
    assert cpu.delay("busy") == pytest.approx(1_000, abs=PATIENCE)


@pytest.mark.parametrize(("waited", "charged"), [(1, 1), (3, 3), (1_000, 8)], ids=["idle", "busy", "stopped"])
def test_work_on_the_event_loop_costs_the_time_that_it_held_others_up(monkeypatch, waited, charged):
    cpu, charges = CpuShare(share=1, burst=1), []
    monkeypatch.setattr(cpu, "charge", lambda table, seconds: charges.append(seconds))
    monkeypatch.setattr("takuroku_server.guards.cpu_share.thread_time", iter([0, 1]).__next__)
    monkeypatch.setattr("takuroku_server.guards.cpu_share.monotonic", iter([0, waited]).__next__)
    cpu.run("table", int)
    assert charges == [charged]


async def test_tables_that_wait_for_one_share_go_on_one_at_a_time():
    cpu, owed = CpuShare(share=0.1, burst=0.001), []

    async def work():
        await cpu.throttle("opener")
        owed.append(cpu.delay("opener"))
        cpu.charge("opener", 0.005)

    await asyncio.gather(*(work() for _ in range(8)))
    assert max(owed) < 0.025, "one began while the time of the one before it was still owed"


async def test_a_table_past_its_share_of_the_processor_waits_while_another_plays(server, held, monkeypatch):
    cpu, resting, rested = server.node.services.cpu, [], asyncio.Event()
    costly = await server.open_table()
    busy, quiet = await held(server.wire(costly)), await held(server.wire(await server.open_table()))
    charged = []
    monkeypatch.setattr(cpu, "charge", lambda table, seconds: charged.append((table, seconds)))
    await busy.say("x100 100D10000")
    assert {table for table, seconds in charged if seconds > 0} == {costly["table"]}

    await busy.do("erase_message", seq=await busy.say("oops"))
    assert (costly["table"], 0.1) in charged

    async def rest(table):
        if table == costly["table"]:
            resting.append(table)
            await rested.wait()

    monkeypatch.setattr(cpu, "throttle", rest)
    waiting = asyncio.create_task(busy.say("2d6"))
    await until(lambda: resting)
    await quiet.say("2d6")
    assert not waiting.done()
    rested.set()
    await waiting


async def test_long_reads_and_incessant_short_ones_leave_the_nodes_own_process(tmp_path, held, monkeypatch):
    server = await held(LocalServer(tmp_path, job_processes=True))
    long, short, quiet = [await server.open_table() for _ in range(3)]
    add_talk(server.store, long, FEW_ENTRIES)
    jobs, sent_away = server.node.services.jobs, []

    async def compute(table, job, lane="quick"):
        sent_away.append(table)
        return await asyncio.to_thread(job.args[1], server.store)

    monkeypatch.setattr(jobs, "compute", compute)
    jobs.cpu.charge(short["table"], 100)
    for seat in long, short, quiet:
        assert (await server.read(seat, "archive")).is_success
    assert sent_away == [long["table"], short["table"]]


async def test_one_table_exports_one_file_at_a_time_and_past_its_places_is_refused(tmp_path, held, monkeypatch):
    server = await held(LocalServer(tmp_path, limits={"downloads_per_table": 3}))
    greedy, quiet = await server.open_table(), await server.open_table()
    begun, finish, scan = [], Event(), server.store.scan

    def endless(table, *bounds):
        if table == greedy["table"]:
            begun.append(table)
            finish.wait(PATIENCE)
        return scan(table, *bounds)

    await server.archive(greedy)
    monkeypatch.setattr(server.store, "scan", endless)
    downloads = [asyncio.create_task(server.archive(greedy)) for _ in range(3)]
    try:
        await until(lambda: len(server.node.downloads) == 3 and begun)
        assert "downloads_per_table" in (await server.read(greedy, "archive")).json()["message"]
        async with server.wire(quiet) as wire:
            await wire.say("2d6")
        await server.archive(quiet)
        assert len(begun) == 1
    finally:
        finish.set()
        await asyncio.gather(*downloads)


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost: loc", b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\nGET"])
async def test_a_connection_that_never_finishes_its_headers_is_closed(tmp_path, held, sent):
    server = await held(LocalServer(tmp_path, limits={"header_seconds": 0.05}))
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(sent)
    with suppress(ConnectionResetError):
        await asyncio.wait_for(reader.read(), PATIENCE)
    assert reader.at_eof() or reader.exception()
    writer.close()


async def test_a_socket_that_keeps_pinging_is_cut_off(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits={"pings_per_minute": 3}))
    wire = await held(server.wire(await server.open_table()))
    for _ in range(3):
        await (await wire.socket.ping())
    with pytest.raises(ConnectionClosed):
        await (await wire.socket.ping())
