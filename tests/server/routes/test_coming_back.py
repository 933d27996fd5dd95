"""Asking for a seat back."""

import asyncio
import io

import pytest

from takuroku_projections.verification import verify_archive
from tests.support.server import LocalServer


@pytest.fixture
async def table(server):
    return await server.open_table()


async def ask(server, table, seat, invite="player"):
    return await server.request("POST", "/api/seat-request", table["invites"][invite], json={"seat": seat["seat"]})


async def status(server, asked):
    return (await server.request("GET", "/api/seat-request", asked["token"])).json()["status"]


async def shown_to(gm, count):
    """The requests that the GM's socket has been sent, by their codes, once there are `count`."""

    def latest():
        return next((frame["requests"] for frame in reversed(gm.frames) if frame["op"] == "seat_requests"), [])

    await gm.wait(lambda: len(latest()) == count)
    return {request["code"]: request for request in latest()}


async def reply(server, gm, request, method="POST"):
    return await server.request(method, f"/api/tables/{gm['table']}/seat-requests/{request['id']}", gm["token"])


async def test_of_two_who_ask_for_one_seat_only_the_one_whose_code_is_approved_gets_it(server, table, held):
    aki = await server.take_seat(table)
    gm, old = await held(server.wire(table)), await held(server.wire(aki, witness=True))
    await gm.say("/w Aki The key is under the mat.")
    other, own = [answer.json() for answer in await asyncio.gather(ask(server, table, aki), ask(server, table, aki))]
    requests = await shown_to(gm, 2)
    assert requests.keys() == {other["code"], own["code"]}
    assert own.keys() == {"token", "code"}
    assert await status(server, own) == "waiting"
    assert (await server.read(aki | own, "log")).status_code == 401
    assert (await server.read(aki, "log")).status_code == 200

    assert (await reply(server, table, requests[own["code"]])).status_code == 204

    assert (await status(server, own), await status(server, other)) == ("approved", "ended")
    assert (await reply(server, table, requests[other["code"]])).json()["code"] == "unknown_request"
    assert (await old.next("closing"))["code"] == "link_replaced"
    assert not [frame for frame in old.frames if frame["op"] == "seat_requests"]
    assert [(await server.read(aki | who, "log")).status_code for who in (aki, other, own)] == [401, 401, 200]
    back = await held(server.wire(own, witness=True))
    assert "under the mat" in "".join(back.texts)
    assert "Mio gives Aki's seat back" in "".join(gm.texts)
    await back.say("2d6")
    await gm.say("2d6")
    await shown_to(gm, 0)
    assert verify_archive(io.BytesIO(await server.archive(table))).findings == ()


async def test_coming_back_after_a_restart_leaves_the_proof_as_strong_as_it_was(server, table, held):
    aki = await server.take_seat(table)
    async with server.wire(aki, witness=True):
        await server.stop()
    await server.start()
    gm, asked = await held(server.wire(table)), (await ask(server, table, aki)).json()
    await reply(server, table, (await shown_to(gm, 1))[asked["code"]])
    await held(server.wire(asked, witness=True))
    await gm.say("2d6")
    assert [share["seat"] for share in gm.bodies("table.rolled")[0]["draw"]["shares"]] == [aki["seat"]]
    assert verify_archive(io.BytesIO(await server.archive(table))).level == "sound"


async def test_approvals_that_cross_give_the_seat_once(server, table, held):
    aki, gm = await server.take_seat(table), await held(server.wire(table))
    asked = [(await ask(server, table, aki)).json() for _ in range(2)]
    requests = [*(await shown_to(gm, 2)).values()] * 2
    answers = await asyncio.gather(*(reply(server, table, request) for request in requests))
    assert sorted(answer.status_code for answer in answers) == [204, 404, 404, 404]
    assert sorted([await status(server, each) for each in asked]) == ["approved", "ended"]


async def test_an_invite_leads_back_only_to_seats_that_are_no_higher_than_its_own(server, table):
    wen, aki = await server.take_seat(table, "Wen", "spectator"), await server.take_seat(table)
    gone = await server.take_seat(table, "Gone")
    async with server.wire(table) as gm:
        await gm.do("remove_seat", seat=gone["seat"])
    for invite, allowed in {"player": {"Aki": aki, "Wen": wen}, "spectator": {"Wen": wen}}.items():
        listed = (await server.request("GET", "/api/invite/seats", table["invites"][invite])).json()["seats"]
        assert listed == [{"seat": seat["seat"], "name": name} for name, seat in allowed.items()]
        for seat in table, aki, wen, gone, {"seat": "s99"}:
            assert (await ask(server, table, seat, invite)).status_code == (201 if seat in allowed.values() else 403)


@pytest.mark.parametrize(
    ("role", "promotion"), [("spectator", {"type": "change_role", "role": "player"}), ("player", {"type": "hand_over"})]
)
async def test_a_request_is_void_once_its_seat_is_promoted(server, table, held, role, promotion):
    seat, gm = await server.take_seat(table, role=role), await held(server.wire(table))
    asked = (await ask(server, table, seat, role)).json()
    (request,) = (await shown_to(gm, 1)).values()
    await gm.do(seat=seat["seat"], **promotion)
    assert (await reply(server, seat if role == "player" else table, request)).json()["code"] == "unknown_request"
    assert await status(server, asked) == "ended"


@pytest.mark.parametrize("how", ["declined", "withdrawn", "invites renewed", "new link", "seat removed"])
async def test_a_request_that_has_ended_cannot_be_approved(server, table, held, how):
    aki, gm = await server.take_seat(table), await held(server.wire(table))
    asked, path = (await ask(server, table, aki)).json(), f"/api/tables/{table['table']}"
    (request,) = (await shown_to(gm, 1)).values()
    await {
        "declined": lambda: reply(server, table, request, "DELETE"),
        "withdrawn": lambda: server.request("DELETE", "/api/seat-request", asked["token"]),
        "invites renewed": lambda: server.request("POST", f"{path}/invites", table["token"]),
        "new link": lambda: server.request("POST", f"{path}/seats/{aki['seat']}/link", table["token"]),
        "seat removed": lambda: gm.do("remove_seat", seat=aki["seat"]),
    }[how]()
    assert (await reply(server, table, request)).status_code == 404
    assert await status(server, asked) == "ended"


async def test_the_gm_of_another_table_cannot_answer_a_request(server, table, held):
    aki, other = await server.take_seat(table), await server.open_table()
    await server.take_seat(other)
    gm, asked = await held(server.wire(table)), (await ask(server, table, aki)).json()
    (request,) = (await shown_to(gm, 1)).values()
    assert [(await reply(server, other, request, method)).status_code for method in ("POST", "DELETE")] == [404, 404]
    assert await status(server, asked) == "waiting"


async def test_requests_are_bounded_for_each_invite_and_expire(tmp_path, held, monkeypatch):
    server = await held(LocalServer(tmp_path, limits={"seat_requests_per_invite": 2}))
    table = await server.open_table()
    wen, gm = await server.take_seat(table, "Wen", "spectator"), await held(server.wire(table))
    answers = [await ask(server, table, wen, invite) for invite in ("spectator", "spectator", "spectator", "player")]
    assert [answer.status_code for answer in answers] == [201, 201, 413, 201]
    request, *_ = (await shown_to(gm, 3)).values()

    monkeypatch.setattr("takuroku_server.node.seat_requests.time", lambda: 2**40)

    assert await status(server, answers[0].json()) == "ended"
    assert (await reply(server, table, request)).status_code == 404
    await shown_to(gm, 0)
    assert (await ask(server, table, wen, "spectator")).status_code == 201


async def test_a_request_waits_through_a_restart_for_a_gm_who_comes_later_to_another_node(tmp_path, postgres, held):
    database = postgres.new_database()
    first, second = [await held(LocalServer(tmp_path / name, database=database)) for name in "ab"]
    table = await first.open_table()
    aki = await first.take_seat(table)
    asked = (await ask(first, table, aki)).json()
    await first.stop()
    await first.start()
    old, gm = await held(first.wire(aki)), await held(second.wire(table))

    await reply(second, table, (await shown_to(gm, 1))[asked["code"]])

    assert await status(first, asked) == "approved"
    assert (await old.next("closing"))["code"] == "link_replaced"
    assert (await held(first.wire(asked))).seat == aki["seat"]


async def test_a_revoked_token_learns_what_became_of_its_seat(server, table):
    aki, ben = await server.take_seat(table), await server.take_seat(table, "Ben")
    path = f"/api/tables/{table['table']}"
    await server.request("POST", f"{path}/seats/{aki['seat']}/link", table["token"])
    async with server.wire(table) as gm:
        await gm.do("remove_seat", seat=ben["seat"])

    async def reasons():
        return [(await server.read(seat, "former-seat")).json()["code"] for seat in (aki, ben, aki | {"token": "x"})]

    assert await reasons() == ["link_replaced", "seat_removed", "bad_token"]
    await server.request("DELETE", path, server.host_key, json={"title": "The Table"})
    assert await reasons() == ["table_removed"] * 3
    assert server.store.former_seat(table["table"], aki["token"]) is None


async def test_unread_lines_are_those_of_others_that_the_seat_may_read(server, held):
    table = await server.open_table("cthulhutech")
    aki, _ = await server.take_seat(table), await server.take_seat(table, "Ben")
    gm, player = await held(server.wire(table)), await held(server.wire(aki))
    character = f"c{await player.do('take_ready_made', key='investigator', language='en')}"
    read = dict.fromkeys(("main", "info"), await gm.say("Read already."))

    async def unread():
        path = f"/api/tables/{table['table']}/unread"
        return (await server.request("POST", path, aki["token"], json={"read": read})).json()

    await gm.say("/w Ben Not for Aki.")
    await gm.say("A note.", tab="gm")
    await player.say("My own.")
    assert await unread() == {"lines": 0, "my_turn": False}
    await gm.say("/w Aki For Aki.")
    await gm.say("A clue.", tab="info")
    assert await unread() == {"lines": 2, "my_turn": False}
    await gm.do("call_test", characters=[character], skill="Observation", difficulty=12)
    assert await unread() == {"lines": 3, "my_turn": True}


async def test_the_store_is_not_asked_for_requests_while_no_gm_could_be_told(server, table, held, monkeypatch):
    aki = await server.take_seat(table)
    await held(server.wire(aki))
    asked = (await ask(server, table, aki)).json()
    with monkeypatch.context() as patch:
        patch.setattr(server.store, "seat_requests", lambda *_: pytest.fail("The store was asked."))
        await server.node.seat_requests.tell_every_gm()
    assert (await shown_to(await held(server.wire(table)), 1)).keys() == {asked["code"]}
