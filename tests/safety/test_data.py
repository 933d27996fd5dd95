"""Erasure, a full disk and a newer store, on a whole server."""

import sqlite3
import subprocess
import zlib
from contextlib import closing
from io import BytesIO

import psutil
import psycopg
import pytest

from takuroku_events.store import open_store, schema
from takuroku_projections.exports import FORMATS
from takuroku_projections.verification import verify_archive
from takuroku_server.storage.snapshots import SNAPSHOT_EVERY
from tests.server.long_logs import add_talk
from tests.support.server import TAKUROKU, LocalServer, ServerProcess, until

PASTED = "PASTED-BY-MISTAKE"


def stored_bytes(server):
    """Every byte of the embedded store's files, or every row of the database, and each snapshot unpacked."""
    if server.settings.shared:
        with psycopg.connect(server.settings.database) as database:
            rows = [database.execute(f"SELECT * FROM {name}").fetchall() for name in schema.metadata.tables]
            snapshots = database.execute("SELECT state FROM snapshots").fetchall()
        held = repr(rows).encode()
    else:
        # Read by another process: closing a file here would drop the locks that SQLite holds on it.
        held = subprocess.run(["cat", *server.folder.path.iterdir()], capture_output=True, check=True).stdout
        with closing(sqlite3.connect(server.folder.database)) as database:
            snapshots = database.execute("SELECT state FROM snapshots").fetchall()
    return held + b"".join(zlib.decompress(state) for (state,) in snapshots)


async def everything_read(server, seat, seq):
    answers = [await server.read(seat, "export", format=format, secrets="true") for format in FORMATS]
    answers += [await server.read(seat, path) for path in ("log", "replay", "search", f"moments/{seq}")]
    async with server.wire(seat, after=0) as wire:
        return "".join([*wire.texts, *(answer.raise_for_status().text for answer in answers)])


@pytest.mark.parametrize("store", ["SQLite", "PostgreSQL"])
async def test_an_erased_message_leaves_no_copy_and_the_log_still_verifies(request, tmp_path, held, store):
    options = {"database": request.getfixturevalue("postgres").new_database()} if store != "SQLite" else {}
    server = await held(LocalServer(tmp_path, **options))
    table = await server.open_table()
    seats = [table, await server.take_seat(table), await server.take_seat(table, "Wen", "spectator")]
    gm, aki = await held(server.wire(table, witness=True)), await held(server.wire(seats[1]))
    await gm.do("start_session")
    public, long = await aki.say(f"{PASTED} in the open"), await aki.say(f"{PASTED} " * 500)
    whisper, kept = [await aki.say(f"{PASTED} whispered {n}", whisper=[gm.seat]) for n in (1, 2)]
    for seq in public, whisper:
        await aki.do("amend_message", seq=seq, text=f"{PASTED} amended")
    await gm.do("reveal", seq=whisper)
    await aki.do("amend_message", seq=whisper, text=f"{PASTED} amended in the open")
    await aki.do("retract_message", seq=long)
    await aki.say("2d6")
    head = add_talk(server.store, table, SNAPSHOT_EVERY)
    assert PASTED in await everything_read(server, seats[2], head)
    assert PASTED.encode() in stored_bytes(server)

    for wire, seq in (aki, public), (gm, long), (gm, whisper), (aki, kept):
        await wire.do("erase_message", seq=seq)

    await until(lambda: PASTED.encode() not in stored_bytes(server))
    for seat in seats:
        assert PASTED not in await everything_read(server, seat, head)
        report = verify_archive(BytesIO(await server.archive(seat)))
        assert (report.ok, report.findings) == (True, ())


async def test_a_full_disk_refuses_commands_lets_people_read_and_loses_nothing(server_process):
    """The kernel refuses to let the server's files grow."""
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("This system cannot limit a running process.")
    process, table = psutil.Process(server_process.process.pid), await server_process.open_table()
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    async with server_process.wire(table) as gm:
        process.rlimit(psutil.RLIMIT_FSIZE, (600_000, usual[1]))
        acked = 0
        while (answer := await gm.ask(frame := gm.frame("say", text="2d6")))["op"] == "ack":
            acked += 1
        assert (answer["code"], answer["retry"], "disk" in answer["message"]) == ("store_unavailable", True, True)
        async with server_process.wire(table, after=0) as reader:
            assert reader.entries == gm.entries
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert (await gm.ask(frame))["op"] == "ack"
    server_process.kill()
    with open_store(server_process.folder.database) as store:
        assert store.faults() == []
    server_process.start()
    report = verify_archive(BytesIO(await server_process.archive(table)))
    assert (report.findings, report.counts.rolls) == ((), acked + 1)


def test_a_store_from_a_newer_release_is_refused_and_left_as_it_is(tmp_path):
    server = ServerProcess(tmp_path)
    server.folder.create()
    server.folder.secret()
    open_store(server.folder.database).close()
    with closing(sqlite3.connect(server.folder.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = server.folder.database.read_bytes()
    for command in server.command, [TAKUROKU, "check", "--data", server.folder.path]:
        ended = subprocess.run(command, env=server.environment, capture_output=True, text=True, timeout=120)
        assert (ended.returncode, "newer" in ended.stderr, "Traceback" in ended.stderr) == (2, True, False)
    assert server.folder.database.read_bytes() == before
