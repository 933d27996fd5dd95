import pytest

from takuroku_events.log.checkpoint import Receipt, Signer
from takuroku_events.refusal import Refusal
from takuroku_events.store import open_store
from takuroku_server.upkeep.renewal import renew_after_rollback
from tests.clients.cli.upkeep.evidence import verified
from tests.support.server import SECRET, LocalServer


async def test_play_goes_on_in_postgresql_with_the_same_keys_tokens_and_seeds(takuroku, server, gm, postgres, tmp_path):
    database = postgres.new_database()
    async with server.wire(gm) as wire:
        sent = wire.frame("say", text="2d6 \0\u2028🎲")
        ack = await wire.ask(sent)
        pending = wire.frame("say", text="1d100")
    before = await server.archive(gm)
    await server.stop()
    for _ in range(2):
        assert (await takuroku("move", "--database", database))[0] == 0

    with pytest.raises(Refusal, match="another secret"):
        await LocalServer(tmp_path / "node", database=database, secret="wrong").__aenter__()
    async with LocalServer(tmp_path / "node", database=database) as node, node.wire(gm) as wire:
        assert await node.archive(gm) == before
        assert (await wire.ask(sent), (await wire.ask(pending))["op"]) == (ack, "ack")
        await node.take_seat(gm, "Ben")
        assert (await verified(node, gm)).counts.replaced_unopened == 0
    with open_store(server.folder.database) as left_behind:
        assert left_behind.restored_tables() == [gm["table"]]
    status, output = await takuroku("move", "--database", database)
    assert (status, "different logs" in output) == (2, True)


async def test_a_receipt_that_has_caused_its_renewal_causes_no_other_after_a_move(takuroku, server, gm, postgres):
    signer = Signer(SECRET)
    lost = Receipt(gm["table"], signer.key, signer.checkpoint(gm["table"], 99, "0" * 64))
    assert renew_after_rollback(server.store, lost)
    await server.stop()
    await takuroku("move", "--database", database := postgres.new_database())
    with open_store(database) as moved:
        seeds = moved.seeds(gm["table"])
        assert renew_after_rollback(moved, lost)
        assert (moved.generation(), moved.seeds(gm["table"])) == (1, seeds)


async def test_moving_again_does_not_bring_back_a_table_that_was_removed(takuroku, server, gm, postgres):
    database, kept = postgres.new_database(), await server.open_table()
    await server.stop()
    await takuroku("move", "--database", database)
    await takuroku("tables", "remove", gm["table"], "--yes", "--database", database)
    status, output = await takuroku("move", "--database", database)
    assert (status, f"removed since  {gm['table']}" in output) == (0, True)
    with open_store(database) as store:
        assert [record.id for record in store.tables()] == [kept["table"]]

    await takuroku("move", "--database", another := postgres.new_database())
    with open_store(another) as store:
        assert len(store.tables()) == 2


async def test_a_folder_that_is_being_served_is_not_moved(takuroku, server, gm, postgres):
    with server.folder.exclusive():
        status, output = await takuroku("move", "--database", postgres.new_database())
    assert (status, "Another Takuroku server is using" in output) == (2, True)
