import asyncio

import pytest


@pytest.fixture
async def table(server):
    return await server.open_table()


async def test_an_invite_says_where_it_leads_and_gives_a_seat_of_its_role(server, table):
    invite = (await server.request("GET", "/api/invite", table["invites"]["spectator"])).json()
    assert (invite["table"], invite["title"], invite["role"]) == (table["table"], "The Table", "spectator")
    taken = await server.take_seat(table, "Wen", "spectator")
    seat = (await server.request("GET", "/api/seat", taken["token"])).json()
    assert (seat["seat"], seat["name"], seat["role"]) == (taken["seat"], "Wen", "spectator")


async def test_a_bad_name_is_refused_with_the_field_at_fault(server, table):
    refusal = (
        await server.request("POST", "/api/seats", json={"invite": table["invites"]["player"], "name": ""})
    ).json()
    assert (refusal["field"], refusal["message"]) == ("name", "This cannot be empty.")


async def test_seats_taken_at_once_each_get_their_own_token(server, table):
    taken = await asyncio.gather(*(server.take_seat(table, f"P{number}") for number in range(8)))
    for number, seat in enumerate(taken):
        shown = (await server.request("GET", "/api/seat", seat["token"])).json()
        assert (shown["seat"], shown["name"]) == (seat["seat"], f"P{number}")


async def test_an_invite_is_no_token_and_a_token_is_no_invite(server, table):
    assert (await server.request("GET", "/api/seat", table["invites"]["player"])).status_code == 401
    refused = await server.request("POST", "/api/seats", json={"invite": table["token"], "name": "Eve"})
    assert (refused.status_code, refused.json()["code"]) == (401, "bad_invite")


async def test_the_store_holds_no_token_or_invite(server, table):
    await server.stop()
    content = b"".join(file.read_bytes() for file in server.folder.path.iterdir())
    assert table["table"].encode() in content
    assert not any(secret.encode() in content for secret in (table["token"], *table["invites"].values()))


async def test_the_gm_can_fetch_the_invites_again_and_renew_them(server, table):
    path, player = f"/api/tables/{table['table']}/invites", await server.take_seat(table)
    assert (await server.read(table, "invites")).json() == table["invites"]
    assert (await server.read(player, "invites")).status_code == 403

    renewed = (await server.request("POST", path, table["token"])).json()

    assert (await server.request("GET", "/api/invite", table["invites"]["player"])).status_code == 401
    assert (await server.take_seat({"invites": renewed}, "Ben"))["table"] == table["table"]


async def test_a_new_link_closes_the_sockets_of_the_old_one(server, table, held):
    player = await server.take_seat(table)
    old, path = await held(server.wire(player)), f"/api/tables/{table['table']}/seats/{player['seat']}/link"
    assert (await server.request("POST", path, player["token"])).status_code == 403

    link = (await server.request("POST", path, table["token"])).json()

    assert (await old.next("closing"))["code"] == "link_replaced"
    assert (await server.read(player, "log")).status_code == 401
    await (await held(server.wire(link))).say("2d6")


async def test_the_host_recovers_a_lost_gm_seat(server, table, held):
    path = f"/api/tables/{table['table']}/seats/{table['seat']}/link"
    assert (await server.request("POST", path, "wrong")).status_code == 401
    link = (await server.request("POST", path, server.host_key)).json()
    assert (await held(server.wire(link))).welcome["role"] == "gm"


async def test_a_seat_of_another_table_is_turned_away(server, table):
    stranger = await server.open_table() | {"table": table["table"]}
    assert (await server.read(stranger, "archive")).json()["code"] == "wrong_table"
