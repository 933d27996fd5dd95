"""Several nodes on one PostgreSQL, with and without Redis."""

import asyncio
import io
import re

import psutil
import pytest
from redis.asyncio import Redis

from takuroku_events.refusal import Refusal
from takuroku_events.store import StoreUnavailable
from takuroku_events.store.errors import UNREACHABLE
from takuroku_projections.verification import verify_archive
from tests.support.server import SECRET, LocalServer, ServerProcess, until

PATIENT = {"witness_seconds": 600}


@pytest.fixture
def start_nodes(tmp_path, postgres, held):
    async def start(redis=None, **limits):
        options = {"database": postgres.new_database(), "redis": redis and redis.url, "limits": PATIENT | limits}
        nodes = await asyncio.gather(*(held(LocalServer(tmp_path / name, **options)) for name in "ab"))
        if redis:
            await connected(nodes)
        return nodes

    return start


async def connected(nodes, expected=True):
    await until(lambda: all(node.node.services.pubsub.connected == expected for node in nodes))


async def seated_apart(nodes, held, **options):
    table = await nodes[0].open_table()
    player = await nodes[1].take_seat(table)
    return table, await held(nodes[0].wire(table, **options)), await held(nodes[1].wire(player, **options))


async def counts_of(node, table):
    report = verify_archive(io.BytesIO(await node.archive(table)))
    assert report.findings == ()
    return report.counts


async def surely(wire, frame):
    """Resend until there is an answer that stands."""

    async def answered():
        answer = await wire.ask(frame)
        return not answer.get("retry") and answer

    return await until(answered)


@pytest.mark.parametrize("witness", [False, True])
async def test_racing_nodes_make_one_chain_with_each_command_once(start_nodes, redis_server, held, witness):
    nodes = await start_nodes(redis_server)
    table, *wires = await seated_apart(nodes, held, after=0, witness=witness)

    async def play(wire):
        return [await wire.say(text) for _ in range(10) for text in ("2d6", "talk")]

    acks = [seq for seqs in await asyncio.gather(*map(play, wires)) for seq in seqs]

    for wire in wires:
        await wire.reach(max(acks))
    assert wires[0].entries == wires[1].entries
    counts = await counts_of(nodes[1], table)
    assert (len(set(acks)), counts.rolls, counts.witnessed) == (40, 20, 20 * witness)


async def test_the_node_that_made_a_lock_ends_it_without_a_race(start_nodes, redis_server, held, monkeypatch):
    monkeypatch.setattr("takuroku_server.live.round.HEAD_START_SECONDS", 600)
    nodes = await start_nodes(redis_server)
    table, gm, aki = await seated_apart(nodes, held, witness=True)
    asked_to_unlock, commit = [], nodes[1].store._commit

    def watched(appends, **how):
        asked_to_unlock.extend(append for append in appends if append.unlock)
        return commit(appends, **how)

    monkeypatch.setattr(nodes[1].store, "_commit", watched)
    await aki.reach(await gm.say("2d6"))
    assert (asked_to_unlock, (await counts_of(nodes[1], table)).witnessed) == ([], 1)


async def test_seats_that_roll_without_end_on_one_node_do_not_shut_out_another(start_nodes, redis_server, held):
    nodes = await start_nodes(redis_server, rate_factor=100)
    table, gm, aki = await seated_apart(nodes, held, witness=True)
    ben = await held(nodes[0].wire(await nodes[0].take_seat(table, "Ben"), witness=True))
    enough = asyncio.Event()

    async def keep_rolling(wire):
        while not enough.is_set():
            await wire.say("2d6")

    async with asyncio.TaskGroup() as rolling:
        for wire in gm, ben:
            rolling.create_task(keep_rolling(wire))
        for _ in range(5):
            await aki.say("1d6")
        enough.set()
    assert (await counts_of(nodes[1], table)).not_fully_witnessed == 0


async def test_one_command_sent_to_two_nodes_at_once_is_applied_once(start_nodes, held):
    nodes = await start_nodes()
    table = await nodes[0].open_table()
    wires = [await held(node.wire(table)) for node in nodes]
    for seq in range(3, 8):
        frame = wires[0].frame("say", text="2d6")
        assert [ack["seq"] for ack in await asyncio.gather(*(wire.ask(frame) for wire in wires))] == [seq, seq]
        assert wires[0].entries[-1] == wires[1].entries[-1]


async def test_a_node_that_has_not_heard_the_news_refuses_nothing_for_that(start_nodes, held):
    _, gm, aki = await seated_apart(await start_nodes(), held)
    await gm.do("create_character", name="Hero", owner=aki.seat)
    await aki.say("I am here", character=gm.bodies()[-1]["character"]["id"])


async def test_a_lost_last_message_heals(start_nodes, redis_server, held, monkeypatch):
    nodes = await start_nodes(redis_server)
    _, gm, aki = await seated_apart(nodes, held)
    monkeypatch.setattr(nodes[0].node.services.pubsub, "moved", lambda table, seq: None)
    await aki.reach(await gm.say("unannounced"))
    assert aki.bodies()[-1]["text"] == "unannounced"


async def test_witnessed_play_goes_on_with_redis_down_and_news_resumes_by_itself(start_nodes, redis_server, held):
    nodes = await start_nodes(redis_server)
    table, gm, aki = await seated_apart(nodes, held, witness=True)
    await gm.next("presence", online=[gm.seat, aki.seat])

    redis_server.kill()
    await connected(nodes, False)
    await gm.say("2d6")
    await aki.say("2d6")
    assert (await counts_of(nodes[0], table)).witnessed == 2
    assert (await nodes[0].request("GET", "/readyz")).status_code == 200

    redis_server.start()
    await connected(nodes)
    await aki.send(op="typing")
    await gm.next("typing", seat=aki.seat)


async def test_redis_is_told_no_secret_and_keeps_nothing(start_nodes, redis_server, held):
    redis = await held(Redis.from_url(redis_server.url))
    overheard = await held(redis.pubsub())
    await overheard.psubscribe("*")
    table, gm, aki = await seated_apart(await start_nodes(redis_server), held, witness=True)
    share, seq = aki.share, await gm.say("s2d6 CANARY")

    heard = ""
    while f'"{table["table"]}":{seq}' not in heard or "spent" not in heard:
        heard += str((await overheard.get_message(timeout=None))["data"])
    assert not any(secret in heard for secret in ("CANARY", share, table["token"], SECRET, "127.0.0.1"))
    assert await redis.dbsize() == 0


async def test_a_rate_is_shared_between_nodes(start_nodes, redis_server):
    nodes = await start_nodes(redis_server, exports_burst=1, exports_per_second=0.001)
    table = await nodes[0].open_table()
    await nodes[0].archive(table)
    await until(lambda: nodes[1].node.services.rates.exports._full_at)
    assert (await nodes[1].read(table, "archive")).status_code == 429


async def test_removing_a_seat_or_a_table_closes_its_sockets_on_every_node(start_nodes, redis_server, held):
    nodes = await start_nodes(redis_server)
    table, gm, aki = await seated_apart(nodes, held)
    await gm.do("remove_seat", seat=aki.seat)
    assert (await aki.next("closing"))["code"] == "seat_removed"
    await nodes[1].request("DELETE", f"/api/tables/{table['table']}", nodes[1].host_key, json={"title": "The Table"})
    assert (await gm.next("closing"))["code"] == "table_removed"


async def test_with_postgres_down_commands_may_be_retried_and_none_is_acknowledged(start_nodes, postgres, held):
    nodes = await start_nodes()
    table, gm, aki = await seated_apart(nodes, held, witness=True)
    roll = gm.frame("say", text="2d6")

    await asyncio.to_thread(postgres.stop)
    refused = await gm.ask(roll)
    assert (refused["code"], refused["retry"]) == ("store_unavailable", True)
    assert [(await nodes[0].request("GET", path)).status_code for path in ("/healthz", "/readyz")] == [200, 503]

    await asyncio.to_thread(postgres.start)
    await aki.reach((await surely(gm, roll))["seq"])
    assert (await counts_of(nodes[1], table)).rolls == 1


@pytest.mark.parametrize("part", ["lock", "unlock"])
async def test_a_commit_whose_answer_was_lost_is_not_applied_twice(start_nodes, held, monkeypatch, part):
    node, other = await start_nodes()
    table, gm, _ = await seated_apart([node, node], held, witness=True)
    commit, lost = node.store._commit, []

    def commit_unheard(appends, **how):
        results = commit(appends, **how)
        if not lost and any(getattr(append, part) for append in appends):
            lost.append(results)
            raise StoreUnavailable(UNREACHABLE)
        return results

    monkeypatch.setattr(node.store, "_commit", commit_unheard)
    roll = gm.frame("say", text="2d6")
    assert gm.body((await surely(gm, roll))["seq"])["draw"]["nonce"] == roll["nonce"]
    await gm.say("2d6")
    assert (len(lost), (await counts_of(other, table)).witnessed) == (1, 2)


async def test_a_draining_node_finishes_its_locked_roll(start_nodes, held):
    nodes = await start_nodes()
    _, gm, aki = await seated_apart(nodes, held, witness=True)
    aki.answers_locks = False
    await gm.send(**(roll := gm.frame("say", text="2d6")))
    await aki.wait(lambda: aki.bodies("log.locked"))

    stopping = asyncio.create_task(nodes[0].stop())
    await until(lambda: nodes[0].node.draining)
    assert (await gm.command("say", text="too late"))["code"] == "shutting_down"
    await aki.give_share(aki.entries[-1]["seq"])

    assert (await gm.answer(roll["id"]))["op"] == "ack"
    assert (await gm.next("closing"))["code"] == "shutting_down"
    await stopping


async def test_a_lock_left_by_a_dead_node_is_ended_by_one_with_nobody_at_the_table(tmp_path, postgres, held):
    database = postgres.new_database()
    survivor = await held(LocalServer(tmp_path / "b", database=database, limits={"witness_seconds": 0.05}))
    with ServerProcess(tmp_path, database=database, limit="witness_seconds=600") as doomed:
        table, gm, aki = await seated_apart([doomed, doomed], held, witness=True)
        aki.answers_locks = False
        await gm.send(**gm.frame("say", text="2d6"))
        await aki.wait(lambda: aki.bodies("log.locked"))
    await until(lambda: not survivor.store.locked_tables())
    assert (await counts_of(survivor, table)).not_fully_witnessed == 1


async def test_a_node_with_another_secret_does_not_start(start_nodes, tmp_path):
    database = (await start_nodes())[0].settings.database
    with pytest.raises(Refusal, match="TAKUROKU_SECRET"):
        await LocalServer(tmp_path / "c", database=database, secret="another").__aenter__()


async def test_workers_share_a_port_and_one_that_dies_is_replaced(tmp_path, postgres, redis_server, held):
    with ServerProcess(tmp_path, "--workers", "2", database=postgres.new_database(), redis=redis_server.url) as server:

        def serving():
            return [int(pid) for pid in re.findall(r'"pid":(\d+),"event":"serving"', server.output())]

        await until(lambda: len(serving()) == 2)
        psutil.Process(serving()[0]).kill()
        await until(lambda: len(serving()) == 3)
        _, gm, aki = await seated_apart([server, server], held, witness=True)
        await aki.reach(await gm.say("2d6"))
        assert server.stop() == 0
    assert (await gm.next("closing"))["code"] == "shutting_down"
    assert not any(map(psutil.pid_exists, serving()))
    assert server.host_key not in server.output()
