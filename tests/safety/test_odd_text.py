"""Odd text gets the same result on both stores. tests/page/test_odd_text.py holds the page to the same."""

import json
from io import BytesIO

import pytest

from takuroku_events.refusal import Refusal
from takuroku_projections.exports import FORMATS
from takuroku_projections.verification import verify_archive
from tests.safety.odd_text import KEPT, LONE_SURROGATE, NAMES, NOT_NAMES
from tests.safety.permissions import ROUTES
from tests.safety.samples import furnished, sample_request
from tests.support.seating import seated
from tests.support.server import LocalServer


@pytest.fixture(params=["SQLite", "PostgreSQL"])
async def server(request, tmp_path):
    options = {"database": request.getfixturevalue("postgres").new_database()} if request.param != "SQLite" else {}
    async with LocalServer(tmp_path, **options) as running:
        yield running


async def test_messages_ids_and_names_come_back_exactly_after_a_restart(server):
    table = await server.open_table()
    async with server.wire(table) as gm:
        frames = [gm.frame("say", text=text, id=text) for text in KEPT]
        acks = [await gm.ask(frame) for frame in frames]
        for name in NAMES:
            await gm.do("create_character", name=name, memo=KEPT[0])
    await server.stop()
    await server.start()

    async with server.wire(table) as gm:
        assert [body["text"] for body in gm.bodies("table.said")] == KEPT
        assert [shown["character"]["name"] for shown in gm.welcome["view"]["characters"].values()] == NAMES
        assert [await gm.ask(frame) for frame in frames] == acks
    for text in KEPT:
        assert text in [line.get("said") for line in (await server.read(table, "search", q=text)).json()["lines"]]
    assert all([(await server.read(table, "export", format=format)).is_success for format in FORMATS])
    assert verify_archive(BytesIO(await server.archive(table))).ok


async def test_a_name_that_could_disturb_its_neighbours_and_a_lone_surrogate_are_refused(server):
    table = await server.open_table()
    async with server.wire(table) as gm:
        for name in [*NOT_NAMES, LONE_SURROGATE]:
            content = json.dumps({"invite": table["invites"]["player"], "name": name})
            joined = await server.request("POST", "/api/seats", content=content)
            renamed = await gm.command("rename_seat", name=name)
            assert joined.json()["code"] == renamed["code"] == ("limit" if len(name) > 100 else "malformed")
        assert (await gm.command("say", text=LONE_SURROGATE))["code"] == "malformed"
        assert await gm.say("next") == 3


async def test_a_nul_in_a_token_or_a_path_is_refused_like_any_other_wrong_one(server):
    gm, places = await furnished(server)
    async with server.wire() as wire:
        await wire.send(op="hello", token="a\0b")
        assert (await wire.next("closing"))["code"] == "bad_token"
    for name, allowed in ROUTES.items():
        for place in [place for place in places if f"{{{place}}}" in name]:
            method, path, options = sample_request(name, places | {place: "a%00b"}, "")
            response = await server.request(
                method, path, server.host_key if "host" in allowed else gm["token"], **options
            )
            assert response.status_code in (400, 403, 404), (name, place)


async def test_the_python_client_sends_and_checks_the_same(server):
    async with seated(server, players=NAMES[:1], on_line=(lines := []).append) as (gm, player):
        for text in KEPT:
            await player.say(text)
            await gm.reached(await player.say(f"2d6 {text}"))
        for command in {"type": "say", "text": LONE_SURROGATE}, {"type": "rename_seat", "name": NOT_NAMES[2]}:
            with pytest.raises(Refusal) as caught:
                await player.send(command)
            assert caught.value.code == "malformed"
        assert gm.alarms == player.alarms == []
    assert {line.said for line in lines if line.kind == "talk"} == set(KEPT)
