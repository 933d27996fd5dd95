"""What a start refuses: weak keys for a new store, and a store or a secret that has gone missing."""

import secrets
import shutil
from pathlib import Path

import pytest

from takuroku_events.log.checkpoint import Signer
from takuroku_events.store import open_store
from takuroku_server.boot import launch
from takuroku_server.config.data_folder import DataFolder
from takuroku_server.node.node import ready_store
from tests.clients.cli.upkeep.conftest import takuroku  # noqa: F401
from tests.clients.cli.upkeep.evidence import FIRST_RELEASE

STRONG = secrets.token_hex(32)


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / "server")


@pytest.fixture
def start(takuroku, monkeypatch):  # noqa: F811
    """`takuroku serve`, which stops as soon as it has started."""

    def serve(settings, listener, started):
        ready_store(settings).close()
        started()

    async def run(*arguments, **variables):
        with monkeypatch.context() as patch:
            patch.setattr(launch, "serve", serve)
            for name, value in variables.items():
                patch.setenv(f"TAKUROKU_{name.upper()}", value)
            return await takuroku("serve", "--port", 0, *arguments)

    return run


def files_in(folder):
    return {file: file.read_bytes() for file in folder.path.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("name", "key"),
    [("secret", "a"), ("secret", STRONG[:31]), ("secret", "ab" * 32), ("host_key", "1"), ("host_key", "1" * 40)],
    ids=["short", "nearly", "repeated", "short-host-key", "repeated-host-key"],
)
async def test_a_new_store_refuses_a_weak_key_and_makes_nothing(start, folder, name, key):
    status, output = await start(**{name: key})
    assert (status, f"TAKUROKU_{name.upper()} is easy to guess" in output, folder.path.exists()) == (2, True, False)
    assert (await start(**{name: STRONG}))[0] == 0


async def test_the_greeting_is_in_one_language(start):
    english, japanese = (await start())[1], (await start("--language", "ja"))[1]
    assert ("is running" in english, "起動しました" in english) == (True, False)
    assert ("is running" in japanese, "起動しました" in japanese) == (False, True)


async def test_a_new_postgresql_store_refuses_a_weak_secret(start, postgres):
    database = postgres.new_database()
    assert (await start("--database", database, secret="a"))[0] == 2
    assert (await start("--database", database, secret=STRONG))[0] == 0


async def test_a_store_that_has_weak_keys_still_opens_with_a_warning(start, folder):
    folder.create()
    with open_store(folder.database) as store:
        store.claim_key(Signer("a").key)
    status, output = await start(secret="a", host_key="1")
    assert (status, output.count("is easy to guess")) == (0, 2)


@pytest.mark.parametrize("made_by", ["this release", "the first release"])
@pytest.mark.parametrize(
    ("lost", "named"),
    [("secret", "secret"), ("takuroku.sqlite3", "takuroku.sqlite3"), ("takuroku.sqlite3*", "takuroku.sqlite3")],
)
@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_bytes(b"")], ids=["deleted", "emptied"])
async def test_a_start_names_a_lost_file_and_changes_nothing(start, folder, made_by, lost, named, lose):
    if made_by == "this release":
        await start()
    else:
        shutil.unpack_archive(FIRST_RELEASE, folder.path)
    for file in list(folder.path.glob(lost)):
        lose(file)
    before = files_in(folder)
    status, output = await start()
    assert (status, str(folder.path / named) in output, files_in(folder)) == (2, True, before)


async def test_a_lost_store_is_missed_also_when_the_keys_come_from_the_environment(start, folder):
    await start(secret=STRONG, host_key=STRONG)
    folder.database.unlink()
    assert (await start(secret=STRONG, host_key=STRONG))[0] == 2


async def test_no_secret_is_made_for_a_postgresql_store_that_has_one(start, takuroku, folder, postgres):  # noqa: F811
    database = postgres.new_database()
    await start("--database", database)
    folder.secret_file.unlink()
    status, output = await start("--database", database)
    assert (status, str(folder.secret_file) in output, folder.secret_file.exists()) == (2, True, False)
    assert (await takuroku("check", "--database", database))[0] == 1


@pytest.mark.parametrize("keys", [{}, {"secret": STRONG}], ids=["secret-in-folder", "secret-given"])
async def test_a_postgresql_database_that_was_served_and_is_now_empty_is_refused(start, folder, postgres, keys):
    database = postgres.new_database()
    await start("--database", database, **keys)
    name = database.rpartition("/")[2]
    postgres.run(f"DROP DATABASE {name}")
    postgres.run(f"CREATE DATABASE {name} OWNER takuroku")
    status, output = await start("--database", database, **keys)
    assert (status, "is now empty" in output) == (2, True)
    assert postgres.run("SELECT * FROM pg_tables WHERE schemaname = 'public'", name) == []
    assert (await start("--database", postgres.new_database(), **keys))[0] == 0
    assert f"delete {folder.record_of(database)}" in output
    folder.record_of(database).unlink()
    assert (await start("--database", database, **keys))[0] == 0


async def test_a_node_that_is_given_its_secret_starts_with_no_folder_to_write_in(start, postgres, tmp_path):
    (tmp_path / "file").touch()
    database = postgres.new_database()
    assert (await start("--database", database, "--data", tmp_path / "file" / "data", secret=STRONG))[0] == 0


async def test_a_folder_that_was_moved_is_neither_served_nor_backed_up_by_mistake(start, takuroku, folder, postgres):  # noqa: F811
    database = postgres.new_database()
    await start()
    await takuroku("move", "--database", database)
    for status, output in (await start(), await takuroku("backup", "--out", "nightly.zip")):
        assert (status, "moved to PostgreSQL" in output, str(folder.moved_file) in output) == (2, True, True)
    assert (await start("--database", database))[0] == 0
    folder.moved_file.unlink()
    assert (await start())[0] == 0


async def test_a_first_start_that_fails_can_be_tried_again(start, server, tmp_path):
    assert (await start("--data", tmp_path / "new", "--port", server.port))[0] == 2
    assert (await start("--data", tmp_path / "new"))[0] == 0
