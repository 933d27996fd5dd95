import json
import subprocess

import pytest

from takuroku import Lobby
from takuroku.cli.live.demo_players import play_scene
from takuroku_projections.verification import verify_archive
from takuroku_rules.games import all_games
from tests.clients.cli.upkeep.conftest import takuroku  # noqa: F401
from tests.support.server import TAKUROKU


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
async def test_each_games_scene_has_six_rolls_that_are_all_witnessed_and_verify(server, game, tmp_path):
    lines = []
    alarms = await play_scene(Lobby(server.url), server.host_key, game, "ja", tmp_path / "scene.jsonl", lines.append)
    with (tmp_path / "scene.jsonl").open("rb") as file:
        report = verify_archive(file)
    assert (report.ok, report.counts.passed, alarms) == (True, report.counts.entries, [])
    assert report.counts.witnessed == report.counts.rolls >= 6
    assert sum(line.kind == "roll" for line in lines) >= 6


def test_the_command_prints_the_scene_and_saves_the_archive(tmp_path):
    out = tmp_path / "scene.jsonl"
    done = subprocess.run(
        [TAKUROKU, "demo", "--game", "plain", "--out", out, "--language", "en"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "Something stirs under the bridge" in done.stdout
    assert done.stderr == ""
    assert json.loads(out.read_text("utf-8").split("\n")[0])["format"] == "takuroku/1"


async def test_a_demo_replaces_an_earlier_demo_but_no_real_tables_archive(takuroku, server, tmp_path):  # noqa: F811
    await play_scene(Lobby(server.url), server.host_key, all_games()[0], "ja", tmp_path / "demo.jsonl", id)
    assert (await takuroku("demo", "--game", "plain", "--out", "demo.jsonl"))[0] == 0
    (campaign := tmp_path / "campaign.jsonl").write_bytes(archive := await server.archive(await server.open_table()))
    status, output = await takuroku("demo", "--game", "plain", "--out", campaign)
    assert (status, "left alone" in output, campaign.read_bytes()) == (2, True, archive)


def test_an_unknown_game_is_unusable_input():
    done = subprocess.run([TAKUROKU, "demo", "--game", "chess"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cthulhutech" in done.stderr
