"""A game from another package plays and verifies with nothing else changed, and its absence stops nothing else."""

import json
import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from takuroku import Refusal
from takuroku.testing import Bot
from tests.support.seating import seated
from tests.support.server import TAKUROKU, ServerProcess

EXAMPLE = Path(__file__).parents[2] / "examples" / "percentile"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder for PYTHONPATH, with the example really installed in it."""
    folder = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target"]
    subprocess.run([*install, folder, EXAMPLE], check=True, capture_output=True)
    return str(folder)


def takuroku(*arguments, path=""):
    environment = os.environ | {"PYTHONPATH": path, "LC_ALL": "C", "COLUMNS": "300"}
    done = subprocess.run([TAKUROKU, *arguments], env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_its_own_tests_pass(installed):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE / "tests"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": installed}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


async def test_it_is_played_and_verified_and_without_it_the_package_is_named(installed, tmp_path):
    server, archive = ServerProcess(tmp_path), tmp_path / "session.jsonl"
    server.environment["PYTHONPATH"] = installed
    with server:
        assert "percentile" in [game["name"] for game in (await server.request("GET", "/api/games")).json()["games"]]
        other = await server.open_table()
        async with seated(server, "percentile", players=["Aki"]) as (gm, aki):
            for turn, client in enumerate([gm, aki] * 60):
                bot = Bot(random.Random(turn), client.game, client.ticket.seat)
                with suppress(Refusal):
                    await client.send(bot.move(client.view, client.head))
            seat = {"table": gm.ticket.table, "token": gm.ticket.token}
            archive.write_bytes(await server.archive(seat))
        assert not [alarm for alarm in aki.alarms if alarm.fault]
    assert b"percentile.rolled" in archive.read_bytes()
    status, output = takuroku("verify", archive, "--json", path=installed)
    assert (status, json.loads(output)["game"]) == (0, "percentile")

    del server.environment["PYTHONPATH"]
    with server:
        assert "takuroku-percentile" in (await server.read(seat, "log")).json()["message"]
        async with server.wire(other) as wire:
            await wire.say("2D6")
        tables = (await server.request("GET", "/api/tables", server.host_key)).json()["tables"]
        assert sorted("takuroku-percentile" in str(table.get("problem")) for table in tables) == [False, True]
    data = "--data", server.folder.path
    for command, expected in (("verify", archive), 2), (("check", *data), 0), (("tables", "list", *data), 0):
        status, output = takuroku(*command)
        assert (status, "takuroku-percentile" in output) == (expected, True), output
    backup, restored = tmp_path / "backup.zip", tmp_path / "restored"
    assert takuroku("backup", *data, "--out", backup)[0] == 0
    assert takuroku("restore", backup, "--data", restored)[0] == 0
    assert takuroku("check", "--data", restored, path=installed)[0] == 0


async def test_the_server_gives_the_odds_of_its_open_check(installed, tmp_path):
    server = ServerProcess(tmp_path)
    server.environment["PYTHONPATH"] = installed
    with server:
        async with server.wire(await server.open_table("percentile")) as gm:
            robin = f"c{await gm.do('take_ready_made', key='burglar')}"
            check = await gm.do("call_check", characters=[robin], skill="Climb")
            roll = {"type": "roll_check", "check": check, "character": robin, "seen": 0}
            answer = await gm.ask({"op": "forecast", "id": "odds", "command": roll})
    (forecast,) = answer["forecasts"]
    assert forecast["outcomes"] == {"critical": "1/100", "success": "59/100", "failure": "39/100", "fumble": "1/100"}


def test_a_package_that_cannot_be_loaded_is_named_and_hides_no_other_game(tmp_path):
    (info := tmp_path / "broken_game-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: broken-game\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[takuroku.games]\nbroken = no_such_module:GAME\nplain = no_such_module:GAME\n"
    )
    status, output = takuroku("roll", "2D6", "--game", "broken", path=str(tmp_path))
    assert (status, "broken-game" in output, "no_such_module" in output) == (2, True, True)
    listing = "from takuroku_rules.games import all_games; print(len(all_games()))"
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", listing], env=environment, capture_output=True).stdout == b"5\n"
