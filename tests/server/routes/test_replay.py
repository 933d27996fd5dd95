"""The read routes, and downloads. What they say is tested with the projections; here, who gets what."""

import io
import json

import pytest

from takuroku_projections.exports import FORMATS
from takuroku_projections.verification import verify_archive
from takuroku_projections.verification.archive_log import ArchiveLog
from takuroku_server.upkeep.importing import import_table
from tests.support.server import LocalServer


@pytest.fixture
async def played(server):
    """A GM and a player, after an open roll and a secret one."""
    table = await server.open_table()
    player = await server.take_seat(table)
    async with server.wire(table) as gm:
        await gm.do("start_session", title="The First Night")
        await gm.do("create_character", name="英雄", owner=player["seat"])
        facts = {"character": gm.bodies()[-1]["character"]["id"], "roll": await gm.say("2d6>=7 Climb")}
        return {"gm": table, "player": player, "secret": await gm.say("s2d6 CANARY") - 1} | facts


async def test_each_route_answers_with_its_projection(server, played):
    async def read(path, **query):
        return (await server.read(played["player"], path, **query)).raise_for_status().json()

    roll = played["roll"]
    page = await read("log", after=roll - 1, limit=1)
    assert [page["anchor"]["seq"], page["entries"][0]["seq"], page["lines"][0]["seq"]] == [roll - 1, roll, roll]
    assert (await read("replay", after=roll - 1, limit=1))["entries"] == page["entries"]
    assert (await read("sessions"))["sessions"][0]["title"] == "The First Night"
    assert (await read("moments/3"))["view"]["characters"] == {}
    assert played["character"] in (await read(f"moments/{roll}"))["view"]["characters"]
    assert (await read(f"why/{roll}"))["seq"] == roll
    assert [line["seq"] for line in (await read("search", q="climb", kind=""))["lines"]] == [roll]
    assert (await read(f"history/{played['character']}"))["name"] == "英雄"
    assert (await read("statistics", session=1))["rolls"] == 1


async def test_a_secret_is_found_by_the_gm_and_not_by_a_player(server, played):
    for path, query in [
        ("log", {}),
        ("replay", {}),
        ("search", {"q": "canary"}),
        (f"why/{played['secret']}", {}),
        ("archive", {}),
    ]:
        assert "CANARY" in (await server.read(played["gm"], path, **query)).text
        assert "CANARY" not in (await server.read(played["player"], path, **query)).text


@pytest.mark.parametrize("format", FORMATS)
async def test_an_export_has_secrets_only_on_request_and_only_its_seats(server, played, format):
    async def exported(seat, **query):
        response = (await server.read(played[seat], "export", format=format, **query)).raise_for_status()
        assert response.headers["content-disposition"].startswith("attachment")
        assert "Climb" in response.text
        return response.text

    assert "CANARY" in await exported("gm", secrets="true")
    assert "CANARY" not in await exported("gm") + await exported("player", secrets="true")


@pytest.mark.parametrize(
    "path",
    [
        "log?after=-1",
        "log?limit=1001",
        "moments/x",
        "moments/-1",
        f"moments/{10**30}",
        "why/1",
        "search?kind=nonsense",
        "history/%00",
        "statistics?session=9",
        "export",
        "export?format=pdf",
        "export?format=csv&language=fr",
        "characters/nobody",
    ],
)
async def test_a_bad_question_gets_a_refusal(server, played, path):
    refused = await server.request("GET", f"/api/tables/{played['gm']['table']}/{path}", played["gm"]["token"])
    assert refused.status_code in (400, 404)
    assert refused.json().keys() >= {"code", "message", "text"}


async def test_a_character_goes_out_as_a_file_and_comes_back_as_a_draft(server, played):
    player = played["player"]
    file = await server.read(player, f"characters/{played['character']}", format="ccfolia")
    path = f"/api/tables/{player['table']}/characters/read"
    (draft,) = (await server.request("POST", path, player["token"], content=file.content)).json()["drafts"]
    assert draft["command"]["name"] == "英雄"
    assert (await server.request("POST", path, player["token"], content=b"")).json()["code"] == "empty_file"


async def test_an_erasure_during_a_download_does_not_spoil_the_archive(server, held, monkeypatch):
    table = await server.open_table()
    gm = await held(server.wire(table))
    pasted, read = await gm.say("CANARY"), server.node.services.jobs.read

    async def erase_then_read(*job, **options):
        monkeypatch.undo()
        await gm.do("erase_message", seq=pasted)
        return await read(*job, **options)

    monkeypatch.setattr(server.node.services.jobs, "read", erase_then_read)
    assert verify_archive(io.BytesIO(await server.archive(table))).ok


async def test_an_imported_table_is_read_only_and_keeps_its_own_signature(server, played, tmp_path, held):
    archive = await server.archive(played["gm"])
    other = await held(LocalServer(tmp_path / "other", secret="another secret"))
    with ArchiveLog(io.BytesIO(archive)) as log:
        tokens = import_table(other.store, log)
    viewer, onlooker = ({"table": played["gm"]["table"], "token": tokens[role]} for role in ("gm", "spectator"))

    wire = await held(other.wire(viewer))

    header, *_, end = map(json.loads, archive.splitlines())
    assert (wire.welcome["read_only"], wire.welcome["key"]) == (True, header["key"])
    assert wire.welcome["view"]["session_actions"] == []
    assert {"op": "checkpoint"} | end in wire.frames
    assert (await wire.command("say", text="hello"))["code"] == "read_only"
    assert (await other.read(viewer, "invites")).json()["code"] == "read_only"
    assert await other.archive(viewer) == archive
    assert b"CANARY" not in await other.archive(onlooker)


@pytest.mark.parametrize("path", ["archive", "export?format=story", "export?format=csv"])
async def test_a_download_is_compressed_for_just_the_clients_that_can_take_it(server, played, path):
    url = f"/api/tables/{played['gm']['table']}/{path}"
    plain, declined, packed = [
        await server.request("GET", url, played["gm"]["token"], headers={"accept-encoding": accepted})
        for accepted in ("identity", "gzip;q=0.0, identity", "br, gzip;q=0.5")
    ]
    assert "The First Night" in plain.text
    assert packed.content == plain.content
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded == len(plain.content)
    assert declined.num_bytes_downloaded == len(plain.content)
    rest = await server.request("GET", url, played["gm"]["token"], headers={"range": "bytes=100-"})
    assert (rest.status_code, rest.content) == (206, plain.content[100:])


async def test_an_export_takes_its_choices_and_is_named_after_the_table(server, played):
    async with server.wire(played["gm"]) as gm:
        await gm.do("rename_table", title='霧の "塔"/2')
        await gm.do("say", text="ASIDE", tab="chatter")
        await gm.do("say", text="PLAN", tab="gm")

    async def story(**query):
        return await server.read(played["gm"], "export", format="story", language="en", **query)

    answer = await story(session=[1], tab=["main", "chatter", "gm"], open=["rolls"], time_zone="Asia/Tokyo")
    assert [word in answer.text for word in ("Climb", "ASIDE", "CANARY", "PLAN")] == [True, True, True, False]
    assert answer.headers["content-disposition"] == (
        'attachment; filename="_ _ 2, session 1 - The First Night.html"; '
        "filename*=UTF-8''%E9%9C%A7%E3%81%AE%20%E5%A1%94%202%2C%20session%201%20-%20The%20First%20Night.html"
    )
    for wrong in {"tab": "nowhere"}, {"open": "diaries"}, {"time_zone": "Mars"}, {"table_lines": "some"}:
        assert (await story(**wrong)).status_code == 400
