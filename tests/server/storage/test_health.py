"""A node says so when its store stalls or fills, refuses play meanwhile, and can always be stopped."""

import asyncio
import json
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from io import BytesIO

import pytest

from takuroku_events.store import Store, StoreUnavailable
from takuroku_projections.verification import verify_archive
from tests.server.cluster.test_cluster import surely
from tests.support.disks import MIB, small_disk
from tests.support.server import TAKUROKU, LocalServer, ServerProcess, until
from tests.support.services import frozen

HASTY = {"store_seconds": 0.5}


@contextmanager
def held_by_another_program(file):
    with closing(sqlite3.connect(file, timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@pytest.fixture(params=["file held", "backends stopped", "postgres stopped", "standby lost"])
def stalling(request, tmp_path):
    """A server's options, and what stalls its store."""
    if request.param == "file held":
        return {}, lambda: held_by_another_program(tmp_path / "data/takuroku.sqlite3")
    postgres = request.getfixturevalue("postgres")
    url = postgres.new_database()
    stalls = {
        "backends stopped": lambda: frozen(*postgres.backends(url)),
        "postgres stopped": postgres.frozen,
        "standby lost": postgres.without_its_standby,
    }
    return {"database": url}, stalls[request.param]


async def health_of(server):
    """The status of `/readyz`, and the metric."""
    ready = await server.request("GET", "/readyz")
    return ready.status_code, "takuroku_store_up 1.0" in (await server.request("GET", "/metrics")).text


async def becomes(server, health):
    async def is_so():
        return await health_of(server) == health

    await until(is_so)


def outages(caplog):
    return [record.message for record in caplog.records if record.message.startswith("store_")]


async def test_an_overdue_commit_is_refused_reported_once_and_spends_its_seed_once(tmp_path, stalling, held, caplog):
    options, stalled = stalling
    server = await held(LocalServer(tmp_path / "data", limits=HASTY, **options))
    table = await server.open_table()
    gm, aki = await held(server.wire(table)), await held(server.wire(await server.take_seat(table)))
    await becomes(server, (200, True))
    caplog.clear()
    first, second = gm.frame("say", text="1d100"), gm.frame("say", text="1d100")
    with stalled():
        await becomes(server, (503, False))  # It finds out with nobody playing.
        for roll in first, second:
            refused = await gm.ask(roll)
            assert (refused["code"], refused["retry"]) == ("store_unavailable", True)
        assert (await server.request("GET", "/healthz")).status_code == 200
        assert outages(caplog) == ["store_down"]
    await becomes(server, (200, True))
    assert outages(caplog)[:2] == ["store_down", "store_up"]
    await aki.reach((await surely(gm, first))["seq"])
    assert (await surely(gm, second))["code"] == "spent_commitment"
    assert verify_archive(BytesIO(await server.archive(table))).counts.rolls == 1


@pytest.mark.parametrize("witness", [False, True])
async def test_a_commit_that_lands_late_is_broadcast_and_stands(tmp_path, postgres, held, witness):
    server = await held(LocalServer(tmp_path, database=postgres.new_database(), limits=HASTY))
    server.store.try_writing = lambda thorough: None  # So that it is the roll that meets the stall.
    table = await server.open_table()
    gm, aki = await held(server.wire(table)), await held(server.wire(await server.take_seat(table), witness=witness))
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'"

    async def refused_roll():
        roll = gm.frame("say", text="1d100")
        return (await gm.ask(roll))["op"] == "refused" and postgres.run(waiting) and roll

    with postgres.without_its_standby():
        await until(lambda: postgres.run("SHOW synchronous_standby_names") == [("lost",)])
        roll = await until(refused_roll)
        another_go = roll | {"id": "again", "nonce": "1" * 64}
        assert (await gm.ask(another_go))["code"] == "store_unavailable"
        async with server.wire(table) as reader:
            assert roll["nonce"] not in "".join([*reader.texts, *gm.texts, *aki.texts])
    await aki.wait(lambda: roll["nonce"] in "".join(aki.texts))
    assert (await surely(gm, another_go))["code"] == "spent_commitment"
    assert gm.body((await surely(gm, roll))["seq"])["draw"]["nonce"] == roll["nonce"]
    assert [body.get("draw", {}).get("nonce") for body in gm.bodies()].count(roll["nonce"]) == 1


async def test_a_stalled_read_is_refused(tmp_path, postgres, held):
    url = postgres.new_database()
    server = await held(LocalServer(tmp_path, database=url, limits=HASTY))
    table = await server.open_table()
    with postgres.frozen():
        with pytest.raises(StoreUnavailable):
            await server.node.services.jobs.read(table["table"], Store.tables, entries=1)
        answer = await server.read(table, "replay")
        assert (answer.status_code, answer.json()["code"]) == (503, "store_unavailable")
        async with server.wire() as newcomer:
            await newcomer.send(op="hello", token=table["token"])
            assert (await newcomer.next("closing"))["code"] == "store_unavailable"
    await becomes(server, (200, True))
    assert (await server.read(table, "replay")).status_code == 200


@pytest.mark.parametrize(
    ("stalling", "patience"),
    [("file held", 0.5), ("standby lost", 0.5), ("postgres stopped", 600)],
    indirect=["stalling"],
)
async def test_a_node_stops_while_its_store_is_stalled(tmp_path, stalling, patience):
    """With a patience that never runs out, only the bound on the stop itself ends it."""
    options, stalled = stalling
    with ServerProcess(tmp_path, limit=f"store_seconds={patience}", **options) as server:
        async with server.wire(await server.open_table()) as gm:
            with stalled():
                await gm.send(**gm.frame("say", text="1d100"))
                if patience < 1:
                    await becomes(server, (503, False))
                assert await asyncio.to_thread(server.stop) == 0
                assert (await gm.next("closing"))["code"] == "shutting_down"
    assert json.loads(server.output().splitlines()[-1])["event"] == "stopped_without_waiting"


async def test_a_stalled_redis_holds_up_neither_play_nor_a_stop(tmp_path, postgres, redis_server, held):
    shared = {"database": postgres.new_database(), "redis": redis_server.url}
    nodes = [await held(LocalServer(tmp_path / name, limits={"witness_seconds": 600}, **shared)) for name in "ab"]
    await until(lambda: all(node.node.services.pubsub.connected for node in nodes))
    table = await nodes[0].open_table()
    gm = await held(nodes[0].wire(table))
    aki = await held(nodes[1].wire(await nodes[1].take_seat(table), witness=True))
    with redis_server.frozen():
        await aki.reach(await gm.say("2d6"))
        await until(lambda: not nodes[0].node.services.pubsub.connected)
        await aki.reach(await gm.say("2d6"))
        assert await health_of(nodes[0]) == (200, True)
        await asyncio.wait_for(nodes[1].stop(), 60)
    await until(lambda: nodes[0].node.services.pubsub.connected)
    assert verify_archive(BytesIO(await nodes[0].archive(table))).counts.witnessed == 2


async def test_a_full_disk_is_reported_survives_a_restart_and_is_cured_by_removing_a_table(held, caplog):
    with small_disk(8 * MIB) as disk:
        async with LocalServer(disk.root / "data", limits={"rate_factor": 1000}) as server:
            large, small = await server.open_table(), await server.open_table()
            async with server.wire(large) as gm:
                while (answer := await gm.command("say", text="月" * 2000))["op"] == "ack":
                    pass
            assert (answer["code"], "disk is full" in answer["message"]) == ("store_unavailable", True)
            assert (await health_of(server), disk.free > MIB // 2) == ((503, False), True)
            assert outages(caplog) == ["store_down"]

            await server.stop()
            disk.fill()
            await server.start()
            await becomes(server, (503, False))
            async with server.wire(small) as gm:
                asked = {"title": "The Table"}
                removal = await server.request("DELETE", f"/api/tables/{large['table']}", server.host_key, json=asked)
                assert (removal.status_code, disk.free > 4 * MIB) == (204, True)
                await gm.say("2d6")
            await becomes(server, (200, True))
            assert outages(caplog) == ["store_down", "store_down", "store_up"]


async def test_a_disk_that_filled_while_the_server_was_dead_is_cured_from_the_command_line(tmp_path):
    server = ServerProcess(tmp_path, limit="rate_factor=1000")
    with small_disk(16 * MIB) as disk:
        server.folder.path.symlink_to(disk.folder("data"))
        with server:
            large, small = await server.open_table(), await server.open_table()
            async with server.wire(large) as gm:
                for _ in range(400):
                    await gm.say("月" * 2000)
        disk.fill()
        removing = [TAKUROKU, "tables", "remove", large["table"], "--yes", "--data", server.folder.path]
        ended = await asyncio.to_thread(subprocess.run, removing, capture_output=True, text=True)
        assert (ended.returncode, ended.stderr, disk.free > 2 * MIB) == (0, "", True)
        with server:
            async with server.wire(small) as gm:
                await gm.say("2d6")
