import asyncio
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from takuroku_events.refusal import Refusal
from takuroku_server.config.limits import Limits
from takuroku_server.guards.rates import Rates
from tests.support.server import LocalServer, until


@pytest.fixture
def limited(tmp_path, held):
    return lambda open=False, **limits: held(LocalServer(tmp_path, open=open, limits=limits))


def seldom(rate, burst):
    return {f"{rate}_per_second": 0.001, f"{rate}_burst": burst}


async def test_a_burst_of_a_few_hundred_commands_is_taken_in_order(server, held):
    gm = await held(server.wire(await server.open_table()))
    frames = [gm.frame("say", text=f"line {number}") for number in range(300)]
    for frame in frames:
        await gm.send(**frame)
    await gm.answer(frames[-1]["id"])
    assert [body["text"] for body in gm.bodies("table.said")] == [frame["text"] for frame in frames]


def test_the_defaults_let_one_address_open_a_convention():
    rates = Rates(Limits())
    for rate, count in (rates.tables, 100), (rates.seats, 600), (rates.requests, 600 * 20):
        for _ in range(count):
            rate.take("the venue")
    assert Limits().sockets_per_address >= 600 * 2


async def test_a_flood_is_refused_by_name_and_other_seats_play_on(limited, held):
    server = await limited(**seldom("commands", 3))
    table = await server.open_table()
    gm, aki = await held(server.wire(table)), await held(server.wire(await server.take_seat(table)))
    answers = [await aki.command("say", text="spam") for _ in range(4)]
    assert [answer["op"] for answer in answers] == ["ack", "ack", "ack", "refused"]
    assert (answers[-1]["code"], answers[-1]["retry"]) == ("rate_limit", True)
    assert "commands_per_second" in answers[-1]["message"]
    await gm.say("2d6")


async def test_huge_rolls_spend_their_seats_budget_for_writing(limited, held):
    server = await limited(**seldom("seat_writing", 5_000), **seldom("spare_writing", 5_000))
    gm = await held(server.wire(await server.open_table()))
    for _ in "budget", "spare":
        await gm.say("200d100+200d100+200d100+200d100")
    assert (await gm.command("say", text="more"))["code"] == "rate_limit"


async def test_a_witness_past_its_rate_is_still_heard(limited, held):
    server = await limited(witness_seconds=600, **seldom("commands", 1))
    table = await server.open_table()
    aki = await held(server.wire(await server.take_seat(table), witness=True))
    gm = await held(server.wire(table))
    assert gm.body(await gm.say("2d6"))["draw"]["shares"][0]["seat"] == aki.seat


async def test_a_frame_too_large_is_refused_and_one_far_too_large_ends_the_socket(limited, held):
    server = await limited(frame_bytes=2_000)
    gm = await held(server.wire(await server.open_table()))
    await gm.socket.send('{"op": "command", "id": "big", "type": "say", "text": "%s"}' % ("長" * 700))
    assert "2,000 bytes" in (await gm.answer("big"))["message"]
    await gm.send(op="ping", padding="x" * 5_000)
    await gm.socket.wait_closed()
    assert gm.socket.close_code == 1009


async def test_a_socket_that_says_nothing_is_closed(limited):
    async with (await limited(hello_seconds=0.05)).wire() as silent:
        assert "hello_seconds" in (await silent.next("closing"))["message"]


@pytest.mark.parametrize("limit", ["sockets", "sockets_per_address", "sockets_per_seat"])
async def test_one_socket_too_many_is_turned_away_until_another_closes(limited, limit):
    server = await limited(**{limit: 1})
    table = await server.open_table()
    async with server.wire(table), server.wire() as second:
        with suppress(ConnectionClosed):
            await second.send(op="hello", token=table["token"])
        assert f"({limit})" in (await second.next("closing", retry=True))["message"]
    await until(lambda: len(server.node.sockets) == 0)
    async with server.wire(table) as third:
        await third.say("in")


async def test_wrong_tokens_do_not_lock_out_the_right_ones_at_the_same_address(limited):
    server = await limited(**seldom("failures", 2))
    table = await server.open_table()
    assert [(await server.request("GET", "/api/seat", "wrong")).status_code for _ in range(3)] == [401, 401, 429]
    assert (await server.request("GET", "/api/seat", table["token"])).status_code == 200


async def test_guessing_at_the_host_key_stops_even_the_right_guess(limited):
    server = await limited(**seldom("failures", 2))
    guesses = [await server.request("GET", "/api/tables", key) for key in ("a", "b", server.host_key)]
    assert [guess.status_code for guess in guesses] == [401, 401, 429]


async def test_exports_seats_and_keyless_tables_have_rates(limited):
    server = await limited(open=True, **seldom("exports", 1) | seldom("seats", 1) | seldom("tables", 1))
    table = await server.open_table()
    for name, method, path, body in [
        ("exports", "GET", f"/api/tables/{table['table']}/archive", None),
        ("seats", "POST", "/api/seats", {"invite": table["invites"]["player"], "name": "Aki"}),
        ("tables", "POST", "/api/tables", {"title": "T", "game": "plain", "name": "Mio"}),
    ]:
        first, second = [await server.request(method, path, table["token"], json=body) for _ in range(2)]
        assert (first.is_success, second.status_code) == (True, 429)
        assert f"{name}_per_second" in second.json()["message"]
    await server.open_table()


async def test_a_request_that_never_ends_is_refused(limited):
    server = await limited(upload_seconds=0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"POST /api/seats HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{")
    assert b"408" in await reader.readline()
    writer.close()


def test_limits_are_set_by_name_and_a_mistake_is_named():
    assert Limits.parse(["rate_factor=10", "nesting=20"]) == Limits(rate_factor=10, nesting=20)
    for mistake in "speed=1", "nesting=0", "nesting", "rate_factor=nan":
        with pytest.raises(Refusal, match=mistake.partition("=")[0]):
            Limits.parse([mistake])
