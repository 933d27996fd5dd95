import asyncio
import random
import shutil
import stat
import zipfile
from pathlib import Path

import pytest

from takuroku_events.refusal import Refusal
from takuroku_events.store import open_store
from takuroku_server.config.data_folder import DataFolder
from takuroku_server.upkeep.backup import restore
from takuroku_server.upkeep.backup_file import pack
from tests.clients.cli.upkeep.evidence import FIRST_RELEASE, damage, example, verified
from tests.support.disks import MIB, small_disk
from tests.support.server import HOST_KEY, SECRET, LocalServer, ServerProcess, until
from tests.support.services import program


@pytest.fixture
async def backup(takuroku, gm, tmp_path):
    assert (await takuroku("backup", "--out", "backup.zip"))[0] == 0
    return tmp_path / "backup.zip"


def names_in(folder):
    return sorted(file.name for file in folder.glob("*"))


async def spend_the_seed(server, seat):
    """Roll, and return a command that a player who has seen that roll's seed might send."""
    async with server.wire(seat) as wire:
        foreseen = wire.frame("say", text="1d100")
        await wire.say("1d100")
    return foreseen


async def assert_renewed(server, seat, foreseen):
    async with server.wire(seat) as wire:
        assert (await wire.ask(foreseen))["code"] == "spent_commitment"
        await wire.say("1d100")
    assert (await verified(server, seat)).counts.replaced_unopened == 2


async def test_a_live_server_comes_back_with_its_keys_seats_and_log_but_not_its_seeds(takuroku, tmp_path):
    with ServerProcess(tmp_path, host_key=None) as old:
        old.host_key = old.folder.host_key()
        gm = await old.open_table()
        player = await old.take_seat(gm)
        before = await old.archive(gm)
        assert (await takuroku(*example("takuroku backup").split()[1:], "--data", old.folder.path))[0] == 0
        foreseen = await spend_the_seed(old, player)
    assert (await takuroku(*example("takuroku restore").split()[1:]))[0] == 0

    folder = DataFolder(tmp_path / "restored")
    private = [tmp_path / "takuroku-backup.zip", folder.database, folder.secret_file, folder.host_key_file, folder.path]
    assert [stat.S_IMODE(file.stat().st_mode) for file in private] == [0o600] * 4 + [0o700]
    with open_store(folder.database) as store:
        assert store.restored_tables() == []
    async with LocalServer(folder.path, secret=folder.secret(), host_key=folder.host_key()) as new:
        assert (await new.archive(gm)).splitlines()[:4] == before.splitlines()[:-1]
        await assert_renewed(new, player, foreseen)
        new.host_key = old.host_key
        await new.open_table()
        await new.take_seat(gm, "Ben")


async def test_a_restore_withdraws_the_pledges_and_gives_up_an_open_lock_in_public(takuroku, tmp_path):
    async with LocalServer(tmp_path / "server", limits={"witness_seconds": 600}) as old:
        gm = await old.open_table()
        async with old.wire(gm) as roller, old.wire(await old.take_seat(gm), witness=True) as witness:
            witness.answers_locks = False
            await roller.send(**roller.frame("say", text="2d6"))
            await witness.wait(lambda: witness.bodies("log.locked"))
            await takuroku("backup", "--out", "backup.zip")
            await witness.give_share(witness.entries[-1]["seq"])
            await roller.next("ack")
    await takuroku("restore", "backup.zip", "--data", "restored")
    async with LocalServer(tmp_path / "restored") as new, new.wire(gm) as roller:
        await roller.say("2d6")
        report = await verified(new, gm)
        assert ([found.code for found in report.findings], report.counts.unwitnessed) == (["lock_abandoned"], 1)
    status, output = await takuroku("check", "--data", "restored")
    assert (status, "given up" in output) == (0, True)


async def test_a_copied_folder_is_renewed_too(server, gm, tmp_path):
    await server.stop()
    shutil.copytree(server.folder.path, tmp_path / "copy")
    await server.start()
    foreseen = await spend_the_seed(server, gm)
    async with LocalServer(tmp_path / "copy") as new:
        await assert_renewed(new, gm, foreseen)


@pytest.mark.parametrize("nodes_were_stopped", [True, False])
async def test_the_manuals_postgresql_recipe_renews_the_seeds(takuroku, postgres, tmp_path, nodes_were_stopped):
    async def shell(command, database):
        variables = {"PATH": str(Path(program("pg_dump", "postgresql")).parent), "TAKUROKU_DATABASE": database}
        assert await (await asyncio.create_subprocess_shell(command, env=variables)).wait() == 0

    database = postgres.new_database()
    async with LocalServer(tmp_path / "server", database=database) as old:
        gm = await old.open_table()
        await old.take_seat(gm)
        await shell(example("pg_dump"), database)
        foreseen = await spend_the_seed(old, gm)
        if not nodes_were_stopped:
            # Dropping tables under a running node can lose a deadlock to one of its reads.
            await shell(" || ".join([example("pg_restore") + " --clean"] * 3), database)
            await until(lambda: not old.store.restored_tables())
            await until(lambda: all(table.log.state.seq == 5 for table in old.node.tables))
            await assert_renewed(old, gm, foreseen)
            return
    database = postgres.new_database()
    await shell(example("pg_restore"), database)
    assert (await takuroku("check", "--database", database))[0] == 0
    async with LocalServer(tmp_path / "server", database=database) as new:
        await assert_renewed(new, gm, foreseen)


async def test_keys_from_the_environment_are_saved_and_a_missing_secret_is_said(takuroku, gm, tmp_path, monkeypatch):
    monkeypatch.setenv("TAKUROKU_SECRET", "not the one that signs this store")
    assert "not included" in (await takuroku("backup", "--out", "backup.zip"))[1]
    assert "holds no secret" in (await takuroku("restore", "backup.zip", "--data", "keyless"))[1]
    monkeypatch.setenv("TAKUROKU_SECRET", SECRET)
    monkeypatch.setenv("TAKUROKU_HOST_KEY", HOST_KEY)
    assert "not included" not in (await takuroku("backup", "--out", "backup.zip"))[1]
    await takuroku("restore", "backup.zip", "--data", "restored")
    folder = DataFolder(tmp_path / "restored")
    assert (folder.secret(), folder.host_key()) == (SECRET, HOST_KEY)


async def test_neither_command_overwrites_anything(takuroku, server, backup, tmp_path):
    notes = tmp_path / "notes" / "campaign.md"
    notes.parent.mkdir()
    notes.write_text("three years of notes")
    for target in (server.folder.path, notes.parent, notes):
        status, output = await takuroku("restore", backup, "--data", target)
        assert (status, "never overwrites" in output) == (2, True)
    for target in (notes, notes.parent, server.folder.lock_file):
        status, output = await takuroku("backup", "--out", target)
        assert (status, "left alone" in output) == (2, True)
    assert (notes.read_text(), names_in(notes.parent)) == ("three years of notes", ["campaign.md"])


@pytest.fixture
def first_release(tmp_path):
    """A data folder as 0.1.0 left it."""
    shutil.unpack_archive(FIRST_RELEASE, tmp_path / "server")
    return DataFolder(tmp_path / "server")


async def assert_left_alone(takuroku, backup, reason, *arguments):
    before = backup.read_bytes(), names_in(backup.parent)
    status, output = await takuroku("backup", "--out", backup, *arguments)
    assert (status, reason in output) == (2, True), output
    assert (backup.read_bytes(), names_in(backup.parent)) == before


@pytest.mark.parametrize("lost", ["secret", "takuroku.sqlite3"])
async def test_every_command_names_a_lost_file_and_the_backup_stays(takuroku, first_release, tmp_path, lost):
    backup = shutil.copy(FIRST_RELEASE, tmp_path / "backup.zip")
    (file := first_release.path / lost).unlink()
    await assert_left_alone(takuroku, backup, str(file))
    commands = [("check",), ("backup", "--out", "new.zip")]
    if lost != "secret":
        commands += [("rebuild",), ("tables", "list"), ("import", FIRST_RELEASE.with_name("plain.jsonl"))]
    for command in commands:
        status, output = await takuroku(*command)
        assert (status > 0, str(file) in output, file.exists()) == (True, True, False), command


async def test_a_wrong_secret_or_a_lost_host_key_does_not_replace_the_right_one(takuroku, first_release, tmp_path):
    backup, secret = shutil.copy(FIRST_RELEASE, tmp_path / "backup.zip"), first_release.secret()
    first_release.secret_file.write_text("as a start of the first release made it anew")
    await assert_left_alone(takuroku, backup, "is not the secret that signs")
    assert (await takuroku("check"))[0] == 1
    first_release.secret_file.write_text(secret)
    first_release.host_key_file.unlink()
    await assert_left_alone(takuroku, backup, "holds `host-key`")


async def test_a_backup_does_not_change_the_store_and_replaces_one_of_the_first_release(takuroku, first_release):
    before = first_release.database.read_bytes(), names_in(first_release.path)
    assert (await takuroku("backup", "--out", shutil.copy(FIRST_RELEASE, "backup.zip")))[0] == 0
    assert (first_release.database.read_bytes(), names_in(first_release.path)) == before


@pytest.mark.parametrize(("secret", "reason"), [(SECRET, "holds the table"), ("another", "another server")])
async def test_an_empty_or_another_store_does_not_replace_a_backup(takuroku, backup, tmp_path, secret, reason):
    async with LocalServer(tmp_path / "other", secret=secret) as other:
        await assert_left_alone(takuroku, backup, reason, "--data", other.folder.path)
        await other.open_table()
        await assert_left_alone(takuroku, backup, reason, "--data", other.folder.path)


async def test_an_older_store_does_not_replace_a_backup_even_once_it_has_grown(takuroku, server, gm, backup, tmp_path):
    await takuroku("restore", backup, "--data", "older")
    async with server.wire(gm) as wire:
        for _ in range(5):
            await wire.say("later")
    assert (await takuroku("backup", "--out", backup))[0] == 0
    await assert_left_alone(takuroku, backup, "holds entries of the table", "--data", "older")
    async with LocalServer(tmp_path / "older") as older, older.wire(gm) as wire:
        for _ in range(10):
            await wire.say("otherwise")
    await assert_left_alone(takuroku, backup, "holds entries of the table", "--data", "older")


async def test_a_damaged_table_is_saved_but_never_over_a_sound_copy(takuroku, server, gm, backup):
    damage(server, "UPDATE entries SET body = replace(body, '2d6', '3d6') WHERE seq = 4")
    await assert_left_alone(takuroku, backup, "holds a sound copy")
    for _ in range(2):
        status, output = await takuroku("backup", "--out", "damaged.zip")
        assert (status, f"{gm['table']} is damaged" in output) == (1, True)


async def test_what_was_written_is_read_back_before_it_replaces_anything(takuroku, backup, monkeypatch):
    def pack_and_lose_a_block(folder):
        file = pack(folder)
        with file.open("r+b") as content:
            content.seek(1000)
            content.write(bytes(512))
        return file

    monkeypatch.setattr("takuroku_server.upkeep.backup.pack", pack_and_lose_a_block)
    await assert_left_alone(takuroku, backup, "damaged")


async def test_erasing_removing_and_restoring_do_not_stop_the_nightly_backup(takuroku, server, gm, backup):
    other = await server.open_table()
    async with server.wire(gm) as wire:
        await wire.do("erase_message", seq=7)
    assert (await takuroku("backup", "--out", backup))[0] == 0
    await takuroku("tables", "remove", other["table"], "--yes")
    assert (await takuroku("backup", "--out", backup))[0] == 0
    await takuroku("restore", backup, "--data", "restored")
    assert (await takuroku("backup", "--out", backup, "--data", "restored"))[0] == 0


async def test_a_folder_that_has_lost_its_store_takes_a_backup_with_its_own_keys(takuroku, first_release):
    await takuroku("check")
    first_release.database.unlink()
    secret = first_release.secret()
    for file, text in ((first_release.secret_file, "another server's"), (first_release.journal, "the latest play")):
        file.write_text(text)
        status, output = await takuroku("restore", FIRST_RELEASE)
        assert (status, f"holds {file.name}." in output, file.read_text()) == (2, True, text)
        first_release.secret_file.write_text(secret)
    first_release.journal.unlink()
    assert (await takuroku("restore", FIRST_RELEASE))[0] == (await takuroku("check"))[0] == 0


async def test_an_empty_postgresql_database_is_not_taken_for_a_sound_store(takuroku, postgres):
    database = postgres.new_database()
    for _ in range(2):
        status, output = await takuroku("check", "--database", database)
        assert (status, "missing or empty" in output) == (2, True)


async def test_a_backup_is_never_made_of_the_wrong_store(takuroku, gm, tmp_path, monkeypatch):
    status, output = await takuroku("backup", "--data", "typo", "--out", "backup.zip")
    assert (status, "no Takuroku store in typo" in output) == (2, True)
    monkeypatch.setenv("TAKUROKU_DATABASE", "postgresql://unused")
    status, output = await takuroku("backup", "--out", "backup.zip")
    assert (status, "pg_dump" in output, names_in(tmp_path)) == (2, True, ["server"])


async def test_a_backup_that_was_unpacked_and_zipped_again_as_a_folder_restores(takuroku, backup, tmp_path):
    shutil.unpack_archive(backup, tmp_path / "my backup")
    again = shutil.make_archive("again", "zip", tmp_path, "my backup")
    assert (await takuroku("restore", again, "--data", "restored"))[0] == 0
    assert (await takuroku("check", "--data", "restored"))[0] == 0


@pytest.mark.parametrize("content", [{}, {"other.txt": "x"}, {"takuroku.sqlite3": ""}, {"takuroku.sqlite3": "x" * 999}])
async def test_another_zip_is_refused_and_leaves_nothing(takuroku, tmp_path, content):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as other:
        for name, text in content.items():
            other.writestr(name, text)
    assert ((await takuroku("restore", "other.zip"))[0], names_in(tmp_path / "server")) == (2, [])


def test_a_mangled_backup_is_refused_or_restores_whole(backup, tmp_path):
    chance, whole, refused = random.Random(1), backup.read_bytes(), 0
    for attempt in range(150):
        # The zip's own bookkeeping is at its two ends.
        place = chance.choice(
            [chance.randrange(len(whole)), chance.randrange(50), len(whole) - chance.randrange(1, 90)]
        )
        backup.write_bytes(whole[:place] + chance.choice([b"", chance.randbytes(1) + whole[place + 1 :]]))
        folder = DataFolder(tmp_path / str(attempt))
        try:
            assert restore(backup, folder).tables == 1
        except Refusal:
            assert names_in(folder.path) == []
            refused += 1
    assert refused > 75


async def test_a_backup_to_a_full_disk_names_that_disk_and_keeps_the_earlier_one(takuroku, gm):
    with small_disk(8 * MIB) as disk:
        out = disk.root / "nightly.zip"
        await takuroku("backup", "--out", out)
        earlier = out.read_bytes()
        disk.fill()
        status, output = await takuroku("backup", "--out", out)
        assert (status, f"{disk.root} has fewer" in output, out.read_bytes()) == (2, True, earlier)
