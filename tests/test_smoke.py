"""A short way through every dependency. CI also runs it on the lowest releases, with scripts/test-lowest."""

import asyncio
import subprocess
import tomllib
from pathlib import Path

from takuroku import Client, Lobby
from tests.support.server import HOST_KEY, TAKUROKU, ServerProcess, until
from tests.support.services import postgres, redis_server  # noqa: F401


async def run(*arguments, cwd):
    options = {"cwd": cwd, "capture_output": True, "text": True}
    done = await asyncio.to_thread(subprocess.run, [TAKUROKU, *map(str, arguments)], **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def roll_and_save(server, file):
    lobby = Lobby(server.url)
    gm = await lobby.create_table(HOST_KEY, title="Smoke", game="cthulhutech", name="Mio")
    async with Client(gm) as roller, Client(await lobby.join(gm.invites["player"], "Aki")) as witness:
        await witness.witnessing()
        seq = await roller.say("2d6>=7")
    await lobby.save_archive(gm, file)
    return {"table": gm.table, "token": gm.token}, seq


def test_every_dependency_has_a_lower_bound():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    assert [needed for needed in project["dependencies"] if ">=" not in needed] == []


async def test_serve_behind_a_proxy_roll_back_up_and_verify(tmp_path):
    async def tried(key, visitor):
        return (await server.request("GET", "/api/tables", key, headers={"X-Forwarded-For": visitor})).status_code

    with ServerProcess(tmp_path, "--proxy", "127.0.0.1", limit="failures_burst=1 failures_per_second=0.001") as server:
        gm, seq = await roll_and_save(server, tmp_path / "table.jsonl")
        assert (await server.read(gm, f"why/{seq}")).is_success  # In a job process.
        assert "takuroku_sockets" in (await server.request("GET", "/metrics", HOST_KEY)).text
        assert [await tried("wrong", "192.0.2.1"), await tried("wrong", "192.0.2.1")] == [401, 429]
        assert await tried(HOST_KEY, "192.0.2.2") == 200
        await run("backup", "--data", server.folder.path, "--out", "backup.zip", cwd=tmp_path)
        assert server.stop() == 0
    await run("restore", "backup.zip", "--data", "restored", cwd=tmp_path)
    assert "Smoke" in await run("verify", "table.jsonl", cwd=tmp_path)
    await run("export", "table.jsonl", "--format", "html", "--out", "table.html", cwd=tmp_path)
    assert "odds" in await run("--help", cwd=tmp_path)


async def test_roll_on_postgresql_with_redis(tmp_path, postgres, redis_server):  # noqa: F811
    with ServerProcess(tmp_path, database=postgres.new_database(), redis=redis_server.url) as server:
        await until(lambda: "redis_up" in server.output())
        await roll_and_save(server, tmp_path / "table.jsonl")
        assert server.stop() == 0
    assert "Smoke" in await run("verify", "table.jsonl", cwd=tmp_path)
