"""A client that comes back with its view is sent only what changed."""

import pytest

from takuroku.client import Client
from takuroku.lobby import Ticket
from tests.support.patches import merge_patch


def latest_resume(wire):
    return [frame["resume"] for frame in wire.frames if "resume" in frame][-1]


def view_of(wire):
    view = wire.welcome["view"]
    for frame in wire.frames:
        view = merge_patch(view, frame.get("view", {})) if frame["op"] == "entries" else view
    return view


async def test_the_patch_leads_to_the_view_that_a_new_client_gets_and_holds_no_secret(server, held):
    table = await server.open_table("cthulhutech")
    gm, seat = await held(server.wire(table)), await server.take_seat(table)
    async with server.wire(seat) as before:
        rin = await before.do("create_character", name="Rin", sheet={"resources": {"HP": {"value": 9}}})
        after = await before.say("Back in a moment")
    async with server.wire(seat, after=after, resume=latest_resume(before)) as level:
        assert level.welcome["patch"] == {}
        assert not {"game", "view"} & level.welcome.keys()

    await gm.do("create_character", name="CANARY", hidden=True)
    await gm.say(":HP-2", character=f"c{rin}")
    await gm.do("call_test", characters=[f"c{rin}"], skill="Observation")
    async with server.wire(seat, after=after, resume=latest_resume(before)) as back, server.wire(seat) as new:
        assert merge_patch(view_of(before), back.welcome["patch"]) == merge_patch({}, new.welcome["view"])
        assert "CANARY" not in "".join(back.texts)


@pytest.mark.parametrize("part", [0, 1, 2], ids=["another entry", "another history", "another release"])
@pytest.mark.parametrize("other", ["1", "0", "9" * 50, "²", ""])
async def test_a_view_that_the_server_cannot_vouch_for_is_sent_whole(server, part, other):
    table = await server.open_table()
    async with server.wire(table) as before:
        parts = latest_resume(before).split(".")
        await before.do("create_character", name="Rin")
    parts[part] = other
    async with server.wire(table, resume=".".join(parts)) as back:
        assert (len(back.welcome["view"]["characters"]), "patch" in back.welcome) == (1, False)


async def test_a_seat_whose_role_has_changed_gets_a_whole_view(server, held):
    table = await server.open_table()
    gm, seat = await held(server.wire(table)), await server.take_seat(table)
    async with server.wire(seat) as before:
        resume = latest_resume(before)
    await gm.do("change_role", seat=seat["seat"], role="spectator")
    async with server.wire(seat, resume=resume) as back:
        assert back.welcome["view"]["actions"] == {}


async def test_the_python_client_resumes_to_the_right_view(server, held):
    table = await server.open_table()
    gm, seat = await held(server.wire(table)), await server.take_seat(table)
    async with Client(Ticket(server.url, seat["table"], seat["seat"], seat["token"]), witness=False) as client:
        game = client.game
        client._socket.transport.abort()
        await client.reached(await gm.do("create_character", name="Rin"))
        await client.until(lambda: client.is_connected)
        assert client.game is game
        assert client.view == merge_patch({}, (await held(server.wire(seat))).welcome["view"])


async def test_a_client_may_ask_for_fewer_recent_entries(server):
    table = await server.open_table()
    async with server.wire(table) as gm:
        head = [await gm.say("x" * 1_000) for _ in range(5)][-1]
    async with server.wire(table, recent_bytes=5_000) as brief:
        assert [entry["seq"] for entry in brief.entries] == [head - 1, head]
