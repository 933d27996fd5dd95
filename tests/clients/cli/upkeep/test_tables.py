import io
import sys

from takuroku_server.upkeep import recovery
from tests.clients.cli.upkeep.evidence import tokens_in, verified
from tests.support.server import LocalServer


async def test_tables_are_listed(takuroku, server):
    assert await takuroku("tables", "list") == (0, "There are no tables yet.\n")
    gm = await server.open_table("cthulhutech", "[bold]深淵")
    assert (await takuroku("tables", "list"))[1].startswith(
        f"{gm['table']}  cthulhutech  “[bold]深淵”  GM: Mio  2 entries"
    )
    async with server.wire(gm) as wire:
        for _ in range(10):
            await wire.say("あ" * 10_000)
    # Each entry holds its text twice: as it was typed, and as it was posted.
    assert "12 entries (0.6 MB)" in (await takuroku("tables", "list"))[1]


async def test_the_seat_of_whoever_is_now_the_gm_is_recovered_on_a_running_server(takuroku, server, gm):
    async with server.wire(gm) as first:
        await first.do("hand_over", seat=gm["player"]["seat"])
    async with server.wire(gm["player"]) as lost:
        [token] = tokens_in((await takuroku("tables", "recover", gm["table"]))[1])
        assert (await lost.next("closing"))["code"] == "link_replaced"
    assert (await server.read(gm["player"], "archive")).status_code == 401
    async with server.wire({"token": token}) as found:
        assert (found.seat, found.welcome["role"]) == (gm["player"]["seat"], "gm")
        await found.say("2d6")
    await verified(server, gm)


async def test_a_seat_is_not_recovered_in_the_middle_of_a_locked_roll(takuroku, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "ATTEMPTS", 2)
    async with LocalServer(tmp_path / "server", limits={"witness_seconds": 600}) as server:
        gm = await server.open_table()
        async with server.wire(gm) as roller, server.wire(await server.take_seat(gm), witness=True) as witness:
            witness.answers_locks = False
            await roller.send(**roller.frame("say", text="2d6"))
            await witness.wait(lambda: witness.bodies("log.locked"))
            status, output = await takuroku("tables", "recover", gm["table"])
            assert (status, "middle of a roll" in output) == (2, True)
            await witness.give_share(witness.entries[-1]["seq"])
            await roller.next("ack")


async def test_a_table_is_removed_only_on_purpose(takuroku, server, gm, monkeypatch):
    other = await server.open_table()
    async with server.wire(gm) as wire:
        monkeypatch.setattr(sys, "stdin", io.StringIO("\ny\n"))
        status, output = await takuroku("tables", "remove", gm["table"])
        assert (status, "The Table" in output, len(server.store.tables())) == (1, True, 2)
        assert (await takuroku("tables", "remove", gm["table"]))[0] == 0
        assert (await wire.next("closing"))["code"] == "table_removed"
    assert [record.id for record in server.store.tables()] == [other["table"]]
    status, output = await takuroku("tables", "remove", gm["table"], "--yes")
    assert (status, "There is no table" in output) == (2, True)
