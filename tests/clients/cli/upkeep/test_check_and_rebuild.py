import pytest

from takuroku_events.store import Append
from takuroku_rules.games import game_named
from takuroku_server.storage.snapshots import SNAPSHOT_EVERY, TableState, snapshot_of, state_at
from tests.clients.cli.upkeep.evidence import damage
from tests.support.server import LocalServer


async def test_a_sound_store_passes_in_either_language(takuroku, gm):
    assert await takuroku("check") == (
        0,
        f"OK  {gm['table']}  “The Table”  7 entries\nTables checked: 1. Damaged: 0.\n",
    )
    assert "壊れているのは0件" in (await takuroku("check", "--language", "ja"))[1]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("UPDATE entries SET body = replace(body, '2d6', '3d6') WHERE seq = 4", "Entry 4: Its body does not match"),
        ("UPDATE entries SET body = CAST(x'ff' AS TEXT) WHERE seq = 4", "Entry 4: It cannot be read"),
        ("UPDATE entries SET hash = x'00' WHERE seq = 4", "Entry 4: It cannot be read"),
        ("UPDATE entries SET readers = '{' WHERE seq = 5", "Entry 5: It cannot be read"),
        ("""UPDATE entries SET readers = '{"seats":["s2"]}' WHERE seq = 5""", "Entry 5: The readers or the thread"),
        ("UPDATE entries SET body = NULL, salt = NULL WHERE seq = 7", "Entry 7: It is public, but its body is gone"),
        ("UPDATE entries SET body = NULL, salt = NULL WHERE seq = 5", "Entry 5: It is stored without its body"),
        ("DELETE FROM entries WHERE seq = 4", "Entry 4: This entry is missing"),
        ("DELETE FROM entries WHERE seq > 4", "Entry 4: A stored seed does not match"),
    ],
)
async def test_a_damaged_entry_is_named_and_the_other_tables_are_still_checked(takuroku, server, gm, change, complaint):
    others = [await server.open_table() for _ in range(2)]
    damage(server, f"{change} AND table_id = '{gm['table']}'")
    status, output = await takuroku("check")
    assert (status, f"FAILED  {gm['table']}" in output, complaint in output) == (1, True, True), output
    assert all(f"OK  {other['table']}" in output for other in others)
    assert (await takuroku("tables", "list"))[0] == 0


async def test_a_file_with_broken_pages_fails(takuroku, server, gm):
    await server.stop()
    content = server.folder.database.read_bytes()
    page = content.index(b"CANARY") // 4096 * 4096
    server.folder.database.write_bytes(content[:page] + b"\xff" * 4096 + content[page + 4096 :])
    status, output = await takuroku("check")
    assert (status, f"FAILED  {gm['table']}" in output) == (1, True), output
    assert (await takuroku("backup", "--out", "backup.zip"))[0] == 2


@pytest.mark.parametrize("command", [["check"], ["rebuild"], ["tables", "list"]])
async def test_a_mistyped_folder_is_not_taken_for_an_empty_store(takuroku, tmp_path, command):
    assert ((await takuroku(*command, "--data", "typo"))[0], (tmp_path / "typo").exists()) == (2, False)


async def test_rebuilding_gives_the_same_state_and_mends_a_wrong_snapshot(takuroku, tmp_path):
    game = game_named("plain")
    async with LocalServer(tmp_path / "server", limits={"rate_factor": 1000}) as server:
        gm = await server.open_table()
        store, table = server.store, gm["table"]
        async with server.wire(gm) as wire:
            for number in range(SNAPSHOT_EVERY):
                await wire.do("rename_table", title=f"Night {number}")
        before = state_at(store, game, table)
        status, output = await takuroku("rebuild")
        assert (status, "202 entries give the same state" in output) == (0, True)
        assert store.snapshot(table, snapshot_of(game, before).version).seq == SNAPSHOT_EVERY

        store.commit([Append(table, snapshot=snapshot_of(game, TableState(standing=before.standing)))])
        assert state_at(store, game, table) != before
        status, output = await takuroku("rebuild")
        assert (status, "MENDED" in output, state_at(store, game, table)) == (1, True, before)

        damage(server, "UPDATE entries SET body = '{' WHERE seq = 9")
        status, output = await takuroku("rebuild")
        assert (status, "damaged at #9" in output, state_at(store, game, table)) == (1, True, before)
