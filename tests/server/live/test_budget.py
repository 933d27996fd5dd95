"""How fast a table may write, and how large it may grow."""

import io
import json

import pytest
from sqlalchemy import func, select

from takuroku_events.log.entry import ENVELOPE_CHARACTERS
from takuroku_events.store import schema
from takuroku_projections.verification import verify_archive
from takuroku_server.live import allowances, budget
from takuroku_server.storage.snapshots import is_worth_keeping
from takuroku_server.storage.table_size import size_of
from tests.events.store.writers import direct
from tests.server.long_logs import add_talk
from tests.support.server import LocalServer, until

LONG = "長" * 10_000
SMALL_TABLE = {"table_bytes": 200_000}
FROZEN_BUDGETS = {f"{name}_writing_per_second": 0.001 for name in ("seat", "table", "spare")} | {
    "seat_writing_burst": 100_000,
    "table_writing_burst": 300_000,
    "spare_writing_burst": 20_000,
}


async def until_refused(wire, type="say", **fields):
    for _ in range(100):
        if (answer := await wire.command(type, **fields or {"text": LONG}))["op"] == "refused":
            return answer
    raise AssertionError("Nothing was refused.")


async def open_without_key(server, status=201):
    response = await server.request("POST", "/api/tables", json={"title": "Open", "game": "plain", "name": "GM"})
    assert response.status_code == status, response.text
    return response.json()


def archived_bytes(archive):
    entries = [line for line in map(json.loads, archive.splitlines()) if "prev" in line]
    return sum(ENVELOPE_CHARACTERS + len(entry.get("body", "").encode()) for entry in entries)


async def test_a_full_table_says_so_and_can_still_be_read_cleaned_up_and_removed(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits=SMALL_TABLE))
    table = await server.open_table()
    seat = await server.take_seat(table)
    gm, greedy = await held(server.wire(table)), await held(server.wire(seat))
    first = greedy.frame("say", text="first")
    ack = await greedy.ask(first)

    refusal = await until_refused(greedy)
    assert (refusal["code"], refusal.get("retry")) == ("table_full", None)
    assert all("table_bytes" in words and "200,000" in words for words in refusal["text"].values())
    assert (await gm.command("say", text="2d6"))["code"] == "table_full"
    await gm.send(op="pledge", hash="0" * 64)
    assert (await gm.next("refused", code="table_full")).get("id") is None
    asked = {"invite": table["invites"]["player"], "name": "Late"}
    assert (await server.request("POST", "/api/seats", json=asked)).status_code == 409
    assert await greedy.ask(first) == ack

    await gm.do("erase_message", seq=ack["seq"])
    await gm.do("remove_seat", seat=seat["seat"])
    path = f"/api/tables/{table['table']}"
    assert (await server.request("POST", f"{path}/invites", table["token"])).is_success
    assert (await server.read(table, "export", format="html")).is_success
    archive = await server.archive(table)
    assert verify_archive(io.BytesIO(archive)).ok
    assert 200_000 <= archived_bytes(archive) < 270_000
    assert (await server.request("DELETE", path, server.host_key, json={"title": "The Table"})).status_code == 204


async def test_erasing_makes_room(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits=SMALL_TABLE))
    gm = await held(server.wire(await server.open_table()))
    await until_refused(gm)
    for seq in 3, 4:
        await gm.do("erase_message", seq=seq)
    await gm.say("2d6")


async def test_a_table_is_still_full_after_a_restart_until_the_limit_is_raised(tmp_path):
    async with LocalServer(tmp_path, limits=SMALL_TABLE) as server:
        table = await server.open_table()
        async with server.wire(table) as gm:
            await until_refused(gm)
    for limit, op in (200_000, "refused"), (400_000, "ack"):
        async with LocalServer(tmp_path, limits={"table_bytes": limit}) as server, server.wire(table) as gm:
            assert (await gm.command("say", text="2d6"))["op"] == op


async def test_a_roll_that_was_locked_is_finished_although_the_table_filled_meanwhile(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits=SMALL_TABLE | {"witness_seconds": 60}))
    table = await server.open_table()
    gm, witness = await held(server.wire(table)), await held(server.wire(await server.take_seat(table), witness=True))
    witness.answers_locks = False
    await gm.send(**(roll := gm.frame("say", text="2d6")))
    await witness.wait(lambda: witness.bodies("log.locked"))
    lock = witness.entries[-1]["seq"]
    while archived_bytes(await server.archive(table)) < 200_000:
        await witness.say(LONG)
    await witness.give_share(lock)
    assert (await gm.answer(roll["id"]))["op"] == "ack"
    assert (await gm.command("say", text="2d6"))["code"] == "table_full"


async def test_commands_that_wait_for_a_lock_are_bounded_and_a_quiet_seats_still_gets_in(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits={"waiting_bytes": 100_000, "witness_seconds": 60}))
    table = await server.open_table()
    gm, greedy = await held(server.wire(table)), await held(server.wire(await server.take_seat(table), witness=True))
    quiet = await held(server.wire(await server.take_seat(table, "Ben")))
    greedy.answers_locks = False
    await gm.send(**gm.frame("say", text="2d6"))
    await greedy.wait(lambda: greedy.bodies("log.locked"))
    lock = greedy.entries[-1]["seq"]
    frames = [greedy.frame("create_character", name="Big", palette="x" * 30_000) for _ in range(6)]
    for frame in frames:
        await greedy.send(**frame)
    assert "waiting_bytes" in (await greedy.answer(frames[-1]["id"]))["message"]
    await quiet.send(**(modest := quiet.frame("create_character", name="Small")))
    await quiet.send(op="ping")
    await quiet.next("pong")
    await greedy.give_share(lock)
    assert [(await greedy.answer(frame["id"]))["op"] for frame in frames[:-1]] == ["ack"] * 4 + ["refused"]
    assert (await quiet.answer(modest["id"]))["op"] == (await greedy.ask(frames[-1]))["op"] == "ack"


async def test_large_entries_get_snapshots_of_their_own(server, held):
    table = await server.open_table()
    gm = await held(server.wire(table))
    for _ in range(3):
        await gm.say("x50 200D10000")

    def snapshots():
        with direct(server.folder.database) as connection:
            return connection.scalar(select(func.count()).select_from(schema.snapshots))

    await until(snapshots)
    assert (await server.read(table, "moments/5")).is_success


async def test_greedy_seats_spend_their_own_budget_then_the_tables_and_never_a_quiet_seats(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits=FROZEN_BUDGETS))
    table, limits = await server.open_table(), []
    for number in range(4):
        greedy = await held(server.wire(await server.take_seat(table, f"P{number}")))
        refusal = await until_refused(greedy)
        assert (refusal["code"], refusal["retry"]) == ("rate_limit", True)
        limits.append(refusal["message"])
    assert "seat_writing_per_second" in limits[0]
    assert "table_writing_per_second" in limits[-1]
    gm = await held(server.wire(table))
    for _ in range(10):
        await gm.say("2d6")
    assert archived_bytes(await server.archive(table)) < 700_000


async def test_new_seats_do_not_bring_a_table_more_than_twice_its_budget(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits=FROZEN_BUDGETS))
    table = await server.open_table()
    for seat in [await server.take_seat(table, f"P{number}") for number in range(20)]:
        async with server.wire(seat) as greedy:
            await until_refused(greedy)
    assert archived_bytes(await server.archive(table)) < 2 * (300_000 + 61_000)
    gm = await held(server.wire(table))
    await gm.do("remove_seat", seat=seat["seat"])


async def test_one_addresses_tables_share_their_space_across_nodes_and_the_hosts_do_not(
    tmp_path, held, postgres, monkeypatch
):
    monkeypatch.setattr(allowances, "RECOUNT_SECONDS", 0)
    options = {"database": postgres.new_database(), "open": True, "limits": SMALL_TABLE}
    one, other = [await held(LocalServer(tmp_path / name, **options)) for name in "ab"]
    filled, sibling, hosts = await open_without_key(one), await open_without_key(other), await other.open_table()
    quiet = await held(other.wire(sibling))
    await quiet.say("2d6")
    await until_refused(await held(one.wire(filled)))

    assert "from this address" in (await quiet.command("say", text="2d6"))["message"]
    assert (await open_without_key(other, 409))["code"] == "table_full"
    await (await held(other.wire(hosts))).say("2d6")
    await one.request("DELETE", f"/api/tables/{filled['table']}", one.host_key, json={"title": "Open"})
    await quiet.say("2d6")


async def test_one_addresses_tables_share_their_writing_and_their_processor_time(tmp_path, held):
    server = await held(LocalServer(tmp_path, open=True, limits=FROZEN_BUDGETS))
    tables = [await open_without_key(server) for _ in range(4)]
    refusals = [await until_refused(await held(server.wire(table))) for table in tables]
    assert "table_writing_per_second" in refusals[-1]["message"]
    hosts = await server.open_table()
    await (await held(server.wire(hosts))).say(LONG)

    cpu, records = server.node.services.cpu, [server.store.table(table["table"]) for table in (*tables, hosts)]
    cpu.charge(records[0].allowance, 1_000)
    assert [cpu.delay(record.allowance) > 0 for record in records] == [True] * 4 + [False]


async def test_what_every_join_is_sent_has_a_limit_and_can_be_made_smaller(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits={"state_bytes": 100_000}))
    table = await server.open_table()
    gm = await held(server.wire(table))
    assert "state_bytes" in (await until_refused(gm, "create_character", name="Big", palette=LONG))["message"]
    characters = (await held(server.wire(table))).welcome["view"]["characters"]
    assert len(characters) == 3
    await gm.say(LONG)
    await gm.do("remove_character", character=min(characters))
    await gm.do("create_character", name="Big", palette=LONG)


async def test_one_addresses_tables_share_their_memory(tmp_path, held):
    limits = {"state_bytes_per_opener": 50_000, "idle_table_seconds": 0.05}
    server = await held(LocalServer(tmp_path, open=True, limits=limits))
    first, second = await open_without_key(server), await open_without_key(server)
    for table in first, second:
        await until(lambda: not len(server.node.tables))
        async with server.wire(table) as gm:
            await gm.do("create_character", name="Big", palette=LONG)
            assert "state_bytes_per_opener" in (await gm.command("create_character", name="B", palette=LONG))["message"]
    await held(server.wire(second))
    assert "state_bytes_per_opener" in (await server.read(first, "log")).json()["message"]


async def test_a_thread_has_a_limit_past_which_the_gm_can_still_rule(tmp_path, held, monkeypatch):
    monkeypatch.setattr(budget, "_THREAD_CHECK_BYTES", 1)
    server = await held(LocalServer(tmp_path, limits={"thread_bytes": 20_000}))
    table = await server.open_table()
    gm, player = await held(server.wire(table)), await held(server.wire(await server.take_seat(table)))
    roll = await gm.say("2d6")
    while (answer := await player.command("challenge", seq=roll, reason="長" * 1_000))["op"] == "ack":
        await gm.do("uphold", seq=roll)
    assert "thread_bytes" in answer["message"]
    await gm.do("void", seq=roll, reason="Enough")


async def test_a_long_logs_size_is_counted_once_and_again_after_an_erasure(server, monkeypatch):
    table = await server.open_table()
    add_talk(server.store, table, 2_500)
    async with server.wire(table) as gm:
        await gm.say("counts")
        head = await gm.do("erase_message", seq=1_500)
    size = archived_bytes(await server.archive(table))
    assert size_of(server.store, table["table"], head) == size

    counted, count = [], server.store.size
    monkeypatch.setattr(server.store, "size", lambda *span: counted.append(span[1:]) or count(*span))
    assert (size_of(server.store, table["table"], head), counted) == (size, [(2_000, head)])


@pytest.mark.parametrize("size", [1_000, 100_000, 3_000_000])
def test_snapshots_take_no_more_space_than_the_shortest_entries_between_them(size):
    entries = 1_000_000
    kept = sum(is_worth_keeping(seq, size) for seq in range(200, entries, 200))
    assert 0 < kept * size <= entries * ENVELOPE_CHARACTERS
