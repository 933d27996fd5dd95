"""A store that goes back in time with no sign of it, as when a disk or a machine is rolled back."""

import asyncio
import io
import shutil
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec
import pytest

from takuroku import Client, Ticket
from takuroku_events.log.checkpoint import Receipt, Signer
from takuroku_events.store import TableRecord
from takuroku_projections.verification import verify_archive
from tests.server.live.test_witnesses import FOR_EVER, locked
from tests.support.server import SECRET, TAKUROKU, LocalServer
from tests.support.services import program


class Disk:
    """A server whose files can be put back in place, so that nothing about them is new."""

    def __init__(self, folder):
        self.server = LocalServer(folder, limits=FOR_EVER)

    @asynccontextmanager
    async def stopped(self):
        await self.server.stop()
        yield
        await self.server.start()

    async def snapshot(self):
        async with self.stopped():
            return {file: file.read_bytes() for file in self.server.folder.path.iterdir() if file.is_file()}

    async def roll_back(self, snapshot):
        async with self.stopped():
            for file in set(filter(Path.is_file, self.server.folder.path.iterdir())) - snapshot.keys():
                file.unlink()
            for file, content in snapshot.items():
                file.write_bytes(content)


@pytest.fixture
async def disk(tmp_path, held):
    disk = Disk(tmp_path / "server")
    await held(disk.server)
    return disk


async def roll(server, seat):
    """The seed that a roll reveals, and a receipt for it."""
    async with server.wire(seat) as wire:
        seed = wire.body(await wire.say("1d100"))["draw"]["seed"]
    async with server.wire(seat) as wire:
        signed = next(frame["checkpoint"] for frame in wire.frames if frame["op"] == "checkpoint")
    return seed, {"table": seat["table"], "key": wire.welcome["key"], "checkpoint": signed}


async def come_back(server, seat, receipt):
    async with server.wire(seat, receipt=receipt, after=receipt["checkpoint"]["seq"]) as wire:
        return wire.welcome


def seeds(server, *seats):
    return [server.store.seeds(seat["table"]) for seat in seats]


async def test_with_no_word_of_the_rollback_a_revealed_seed_comes_again(disk):
    table = await disk.server.open_table()
    before = await disk.snapshot()
    seen, _ = await roll(disk.server, table)
    await disk.roll_back(before)
    assert (await roll(disk.server, table))[0] == seen


@pytest.mark.parametrize("played_on", [0, 5])
async def test_one_receipt_renews_every_table_before_its_client_is_answered(disk, played_on):
    server = disk.server
    first, second = await server.open_table(), await server.open_table()
    before = await disk.snapshot()
    (seen, receipt), (seen_there, _) = await roll(server, first), await roll(server, second)
    await disk.roll_back(before)
    async with server.wire(first) as wire:
        for _ in range(played_on):
            await wire.say("so the log is longer than the receipt")

    await come_back(server, first, receipt)

    assert not {seen, seen_there} & {seed for table in seeds(server, first, second) for seed in table.values()}
    assert (await roll(server, second))[0] != seen_there
    assert verify_archive(io.BytesIO(await server.archive(second))).ok


async def test_the_receipt_of_a_seat_that_the_rollback_took_away_counts_too(disk):
    table = await disk.server.open_table()
    before = await disk.snapshot()
    aki = await disk.server.take_seat(table)
    (seen, _), (_, receipt) = await roll(disk.server, table), await roll(disk.server, aki)
    await disk.roll_back(before)
    async with disk.server.wire() as wire:
        await wire.send(op="hello", token=aki["token"], receipt=receipt)
        assert (await wire.next("closing"))["code"] == "bad_token"
    assert (await roll(disk.server, table))[0] != seen


async def test_old_receipts_cannot_renew_again_or_end_a_lock(disk, held):
    server = disk.server
    table, other = await server.open_table(), await server.open_table()
    aki = await server.take_seat(table)
    before = await disk.snapshot()
    lost = [(seat, (await roll(server, seat))[1]) for seat in (table, aki, other, table, aki, table)]
    await disk.roll_back(before)
    await asyncio.gather(*(come_back(server, *each) for each in lost))
    gm, witness = await held(server.wire(table)), await held(server.wire(aki, witness=True))
    assert len(gm.bodies("log.commitment_renewed")) == 2

    frame, lock = await locked(gm, witness)
    renewed = seeds(server, table, other)
    for seat, receipt in lost:
        await come_back(server, seat, receipt)
        async with server.wire(seat, receipt=receipt | {"checkpoint": receipt["checkpoint"] | {"generation": 7}}):
            assert seeds(server, table, other) == renewed
    await witness.give_share(lock)
    assert gm.body((await gm.answer(frame["id"]))["seq"])["unlock"] == {"seq": lock}
    assert server.store.generation() == 1


@pytest.mark.parametrize("to_the_same_snapshot", [True, False])
async def test_a_second_rollback_is_renewed_too(disk, to_the_same_snapshot):
    server = disk.server
    table = await server.open_table()
    snapshot = await disk.snapshot()
    revealed = []
    for _ in range(3):
        seed, receipt = await roll(server, table)
        revealed.append(seed)
        await disk.roll_back(snapshot)
        await come_back(server, table, receipt)
        assert not set(revealed) & set(seeds(server, table)[0].values())
        snapshot = snapshot if to_the_same_snapshot else await disk.snapshot()


async def test_receipts_that_prove_no_rollback_change_nothing(disk):
    server, signer = disk.server, Signer(SECRET)
    table, removed = await server.open_table(), await server.open_table()
    (_, held_by_the_log), (_, of_removed) = await roll(server, table), await roll(server, removed)
    await server.node.tables.remove(removed["table"])
    # As when the archive of a table that was played here is imported, and ends before the receipt.
    server.store.adopt(TableRecord("imported", "plain", signer.key, signer.checkpoint("imported", 0, "")), [], [])
    stranger = Signer("another server's secret")
    others = [
        Receipt("imported", signer.key, signer.checkpoint("imported", 9, "0" * 64)),
        Receipt(table["table"], stranger.key, stranger.checkpoint(table["table"], 99, "0" * 64)),
    ]
    before = seeds(server, table)
    for receipt in held_by_the_log, of_removed, *msgspec.to_builtins(others):
        async with server.wire(table, receipt=receipt):
            assert (seeds(server, table), server.store.generation()) == (before, 0)


async def test_a_bare_head_replaces_the_seeds_once_after_the_lock_and_alarms_nobody(disk, held):
    server = disk.server
    table = await server.open_table()
    aki, ben = await server.take_seat(table), await server.take_seat(table, "Ben")
    bystander = await held(Client(Ticket(server.url, **ben)))
    await bystander.witnessing()
    gm, witness = await held(server.wire(table)), await held(server.wire(aki, witness=True))
    frame, lock = await locked(gm, witness)
    before = seeds(server, table)[0]

    await held(server.wire(aki, after=10**6))
    await witness.give_share(lock)

    draw = gm.body((await gm.answer(frame["id"]))["seq"])["draw"]
    assert (draw["seed"], len(draw["shares"])) == (before[gm.seat], 2)
    await gm.wait(lambda: gm.bodies("log.commitment_renewed"))
    assert not set(before.values()) & set(seeds(server, table)[0].values())
    await held(server.wire(aki, after=10**6))
    await bystander.reached(await gm.say("2d6"))
    assert bystander.alarms == []
    report = verify_archive(io.BytesIO(await server.archive(table)))
    assert (report.findings, report.counts.witnessed, report.counts.replaced_unopened) == ((), 2, 3)


async def test_the_command_renews_a_running_server_and_later_receipts_add_nothing(disk):
    server = disk.server
    table = await server.open_table()
    before = await disk.snapshot()
    seen, receipt = await roll(server, table)
    await disk.roll_back(before)

    command = [TAKUROKU, "renew", "--data", server.folder.path, "--language", "en"]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, check=True)

    renewed = seeds(server, table)
    assert "(tables: 1)" in done.stdout
    assert seen not in renewed[0].values()
    await come_back(server, table, receipt)
    assert seeds(server, table) == renewed


async def test_a_running_client_explains_a_rollback_once_and_witnesses_again(disk, held):
    server = disk.server
    table = await server.open_table()
    aki = await held(Client(Ticket(server.url, **await server.take_seat(table))))
    await aki.witnessing()
    before = await disk.snapshot()
    await aki.witnessing()
    seen, receipt = await roll(server, table)
    await aki.until(lambda: aki.receipt.checkpoint.seq >= receipt["checkpoint"]["seq"])
    proof = aki.receipt

    await disk.roll_back(before)
    await aki.until(lambda: aki.alarms)
    await aki.witnessing()
    seed, receipt = await roll(server, table)
    await aki.reached(receipt["checkpoint"]["seq"])

    assert seed != seen
    assert [(alarm.code, alarm.level) for alarm in aki.alarms] == [("restored", "weaker")]
    assert aki.old_receipts == [proof]
    archive = await server.archive(table)
    assert verify_archive(io.BytesIO(archive), [aki.receipt]).counts.witnessed == 1
    assert not verify_archive(io.BytesIO(archive), [proof]).ok


async def test_after_a_base_backup_a_receipt_at_one_node_renews_the_tables_of_another(tmp_path, postgres, held):
    database = postgres.new_database()
    nodes = [LocalServer(tmp_path / name, database=database) for name in "ab"]
    for node in nodes:
        await held(node)
    first, second = await nodes[0].open_table(), await nodes[1].open_table()
    where = ["-h", "127.0.0.1", "-p", str(postgres.port), "-U", "postgres"]
    backup = [program("pg_basebackup", "postgresql"), *where, "-D", "base", "--checkpoint=fast", "--no-sync"]
    await asyncio.to_thread(subprocess.run, backup, cwd=postgres.folder, user=postgres.user, check=True)
    (seen, receipt), (seen_there, _) = await roll(nodes[0], first), await roll(nodes[1], second)
    for node in nodes:
        await node.stop()
    postgres.stop()
    shutil.rmtree(postgres.folder / "data")
    (postgres.folder / "base").rename(postgres.folder / "data")
    postgres.start()
    for node in nodes:
        await node.start()
    waiting = await held(nodes[1].wire(second))
    assert seen_there in seeds(nodes[1], second)[0].values()

    await come_back(nodes[0], first, receipt)

    while (answer := await waiting.command("say", text="1d100"))["op"] != "ack":
        assert answer["code"] == "spent_commitment"
    assert waiting.body(answer["seq"])["draw"]["seed"] != seen_there
    assert (await roll(nodes[1], first))[0] != seen
