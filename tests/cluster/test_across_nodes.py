"""Races and deaths at one exact moment, which the storm reaches only by luck."""

import asyncio
import io
import subprocess
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from takuroku import Client
from takuroku_events.fairness.dice import commitment_to
from takuroku_events.refusal import Refusal
from takuroku_events.store import open_store
from takuroku_projections.verification import verify_archive
from tests.cluster.balancer import Balancer
from tests.support.seating import tickets
from tests.support.server import LocalServer, ServerProcess, until

PATIENT = {"witness_seconds": 600}


@pytest.fixture
async def enter():
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
async def nodes(tmp_path, postgres, redis_server, enter):
    """Their Redis is down, so each is as slow as can be to learn what the other did."""
    redis_server.kill()
    shared = {"database": postgres.new_database(), "redis": redis_server.url, "limits": PATIENT}
    return [await enter(LocalServer(tmp_path / name, **shared)) for name in "ab"]


def offered(client, type):
    actions = [action for card in client.view["cards"].values() for action in card.get("actions", ())]
    return [action["command"] for action in actions if action["command"]["type"] == type]


async def test_a_last_point_that_is_spent_at_two_nodes_at_once_is_spent_once(nodes, enter):
    gm, aki, _ = await tickets(nodes[0], "cthulhutech")
    gm, aki = await enter(Client(replace(gm, url=nodes[1].url))), await enter(Client(aki))
    await gm.reached(await aki.send({"type": "take_ready_made", "key": "investigator"}))
    (character,) = gm.view["characters"]
    for _ in range(2):
        await aki.reached(await gm.send(next(iter(gm.view["actions"].values()))["command"]))
    head = await gm.send({"type": "set_points", "character": character, "points": 1, "reason": "The last one"})
    await aki.reached(head)

    spends = {spend["check"]: spend for spend in offered(aki, "spend_drama_point") if not spend.get("remove")}
    first, second = spends.values()
    answers = await asyncio.gather(aki.send(first), gm.send(second), return_exceptions=True)

    (refused,) = [answer for answer in answers if isinstance(answer, Refusal)]
    (acked,) = [answer for answer in answers if isinstance(answer, int)]
    await gm.reached(acked)
    assert refused.code == "not_enough_points"
    assert gm.view["characters"][character]["character"].get("points", 0) == 0


async def test_shares_given_to_a_node_that_dies_under_its_lock_still_go_into_the_roll(tmp_path, nodes, enter):
    survivor, database = nodes[0], nodes[0].settings.database
    with (
        ServerProcess(tmp_path, database=database, limit="witness_seconds=600") as doomed,
        open_store(database) as store,
    ):
        table = await doomed.open_table()
        quick, slow = await doomed.take_seat(table, "Aki"), await doomed.take_seat(table, "Ben")
        aki, ben = await enter(doomed.wire(quick, witness=True)), await enter(survivor.wire(slow, witness=True))
        ben.answers_locks = False
        gm = await enter(doomed.wire(table))
        roll = gm.frame("say", text="2d6")
        await gm.send(**roll)
        await ben.wait(lambda: ben.bodies("log.locked"))
        lock = ben.entries[-1]["seq"]
        await until(lambda: store.answers([(table["table"], lock)])[0])
    await ben.give_share(lock)

    gm = await enter(nodes[1].wire(table, after=0))
    rolled = gm.body((await gm.ask(roll))["seq"])
    assert rolled["draw"]["nonce"] == roll["nonce"]
    assert {share["seat"] for share in rolled["draw"]["shares"]} == {aki.seat, ben.seat}
    report = verify_archive(io.BytesIO(await survivor.archive(table)))
    assert (report.findings, report.counts.rolls, report.counts.witnessed) == ((), 1, 1)


@pytest.mark.parametrize("arrives", ["before its lock", "after its roll"])
async def test_a_pledge_that_also_reached_another_node_does_not_stand_again_once_spent(nodes, enter, arrives):
    table = await nodes[0].open_table()
    seat = await nodes[0].take_seat(table)
    gm, aki = await enter(nodes[0].wire(table)), await enter(nodes[0].wire(seat, witness=True))
    old_link, pledge = await enter(nodes[1].wire(seat)), commitment_to(aki.share)
    lagging = await nodes[1].node.tables.get(table["table"])

    async def deliver_the_copy():
        await old_link.send(op="pledge", hash=pledge)
        await old_link.send(op="ping")
        await old_link.next("pong")

    async with lagging.log.mutex:
        if arrives == "before its lock":
            await deliver_the_copy()
        head = await gm.say("2d6")
        await lagging.log.catch_up()
    if arrives == "after its roll":
        await deliver_the_copy()
    await until(lambda: not lagging.commands.busy)

    assert lagging.log.state.seq == head
    assert lagging.log.state.standing.pledges == {aki.seat: commitment_to(aki.share)}


async def test_the_clients_of_a_node_that_drains_resume_at_another_and_still_witness(nodes, enter):
    balancer = await enter(Balancer([node.port for node in nodes]))
    seats = [replace(ticket, url=balancer.url) for ticket in await tickets(nodes[0])]
    clients = [await enter(Client(ticket)) for ticket in seats]
    for client in clients:
        await client.witnessing()
    assert set(balancer.wires.values()) == {node.port for node in nodes}

    await nodes[0].stop()
    for client in clients:
        head = await client.say("2d6")

    for client in clients:
        await client.reached(head)
        assert client.alarms == []
    assert list(balancer.wires.values()) == [nodes[1].port] * len(clients)


def test_serve_ends_with_the_reason_if_the_secret_is_another_or_the_folder_is_in_use(tmp_path, postgres):
    database = postgres.new_database()
    with open_store(database) as store:
        store.claim_key("00" * 32)
    stranger, second = ServerProcess(tmp_path / "a", database=database), ServerProcess(tmp_path / "b")
    with second.folder.exclusive():
        for server, reason in ((stranger, "TAKUROKU_SECRET"), (second, "--data")):
            ended = subprocess.run(server.command, env=server.environment, capture_output=True, text=True, timeout=120)
            assert (ended.returncode, ended.stdout) == (2, "")
            assert reason in ended.stderr


async def test_a_dice_system_chosen_at_one_node_rolls_at_the_other(tmp_path, postgres, redis_server, enter):
    shared = {"database": postgres.new_database(), "redis": redis_server.url, "limits": PATIENT}
    nodes = [await enter(LocalServer(tmp_path / name, **shared)) for name in "ab"]
    gm, aki, _ = await tickets(nodes[0])
    keeper, player = await enter(Client(replace(gm, url=nodes[1].url))), await enter(Client(aki))
    await player.reached(await keeper.send({"type": "choose_system", "system": "SwordWorld2.5"}))
    await keeper.reached(await player.say("K20+5@10"))
    await player.reached(await keeper.say("SK20+5@10"))
    assert keeper.alarms == player.alarms == []
    archive = await nodes[0].archive({"table": gm.table, "token": gm.token})
    assert archive.count(b"KeyNo.20c[10]+5") == 2
    assert verify_archive(io.BytesIO(archive)).ok
