"""What happens to a connection below the frames of the protocol."""

import asyncio
import json
from contextlib import closing

import pytest
from websockets import ClientProtocol, Frame, Opcode
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.uri import parse_uri

from takuroku_server.transport import websocket
from tests.support.server import PATIENCE, LocalServer, bearer, until


@pytest.fixture
async def raw():
    """`await raw(server)` sends an opening request, after `edit`, and gives the streams and the answer's status."""
    writers = []

    async def opened(server, edit=lambda request: request):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writers.append(writer)
        writer.write(edit(ClientProtocol(parse_uri(server.ws_url)).connect().serialize()))
        return reader, writer, int((await reader.readuntil(b"\r\n\r\n")).split()[1])

    yield opened
    for writer in writers:
        writer.close()


def masked(opcode, data, *, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


async def test_a_message_in_fragments_is_one_message_even_if_cut_within_a_character(server, held):
    gm = await held(server.wire(await server.open_table()))
    command = gm.frame("say", text="こんばんは")
    before, after = json.dumps(command, ensure_ascii=False).encode().split("ば".encode())
    fragments = (Opcode.TEXT, before + b"\xe3"), (Opcode.CONT, b""), (Opcode.CONT, b"\x81\xb0")
    gm.socket.transport.writelines([masked(*fragment, fin=False) for fragment in fragments])
    gm.socket.transport.writelines([masked(Opcode.PONG, b"between"), masked(Opcode.CONT, after)])
    assert gm.body((await gm.answer(command["id"]))["seq"])["text"] == "こんばんは"


async def test_commands_sent_all_at_once_are_all_answered_in_order(server, held):
    gm = await held(server.wire(await server.open_table()))
    commands = [gm.frame("say", text=f"{number} " + "x" * 3_000) for number in range(200)]
    gm.socket.transport.writelines([masked(Opcode.TEXT, json.dumps(command).encode()) for command in commands])
    await gm.answer(commands[-1]["id"])
    assert [body["text"] for body in gm.bodies("table.said")] == [command["text"] for command in commands]


async def test_a_command_that_comes_together_with_the_close_is_still_played(server, held):
    table = await server.open_table()
    leaving, staying = await held(server.wire(table)), await held(server.wire(table))
    goodbye = json.dumps(leaving.frame("say", text="Good night")).encode()
    leaving.socket.transport.write(masked(Opcode.TEXT, goodbye) + masked(Opcode.CLOSE, b""))
    assert (await staying.wait(lambda: staying.bodies("table.said")))[0]["text"] == "Good night"


@pytest.mark.parametrize(
    ("sent", "code"),
    [(masked(Opcode.TEXT, b"\xff"), 1007), (masked(Opcode.CONT, b"x"), 1002), (b"\x81\x02{}", 1002)],
    ids=["not UTF-8", "continues nothing", "unmasked"],
)
async def test_a_broken_frame_closes_the_socket_with_its_cause(server, held, sent, code):
    gm = await held(server.wire(await server.open_table()))
    gm.socket.transport.write(sent)
    await gm.socket.wait_closed()
    assert gm.socket.close_code == code
    await until(lambda: not server.node.sockets)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (b"GET /ws ", b"GET /ws?from=phone ", 101),
        (b"GET /ws ", b"GET /elsewhere ", 404),
        (b"Version: 13", b"Version: 8", 400),
        (b"GET ", b"POST ", 405),
        (b"\r\n\r\n", b"\r\nContent-Length: 2\r\n\r\n{}", 400),
        (b"\r\n\r\n", b"\r\nCookie: caf\xe9\r\n\r\n", 101),
        (b"\r\n\r\n", b"\r\nCookie: " + b"x" * 9_000 + b"\r\n\r\n", 431),
    ],
    ids=["query", "path", "version", "method", "body", "not ASCII", "long header"],
)
async def test_every_opening_request_gets_an_answer(server, raw, old, new, status):
    reader, _, answered = await raw(server, lambda request: request.replace(old, new))
    assert answered == status
    if status != 101:
        assert await asyncio.wait_for(reader.read(), PATIENCE)


@pytest.mark.parametrize(("proxies", "is_let_in"), [((), False), (("127.0.0.1",), True)])
async def test_a_sockets_forwarded_address_is_believed_only_from_a_proxy(tmp_path, held, proxies, is_let_in):
    limits = {"requests_burst": 1, "requests_per_second": 0.001}
    server = await held(LocalServer(tmp_path, proxies=proxies, limits=limits))

    def connect_from(address):
        return held(connect(server.ws_url, additional_headers={"X-Forwarded-For": address}, proxy=None))

    await connect_from("192.0.2.1")
    if is_let_in:
        await connect_from("192.0.2.2")
    with pytest.raises(InvalidStatus) as refused:
        await connect_from("192.0.2.2")
    response = refused.value.response
    assert (response.status_code, json.loads(response.body)["code"]) == (429, "rate_limit")


async def test_a_peer_that_answers_pings_stays_and_one_that_has_vanished_is_dropped(server, held, raw, monkeypatch):
    monkeypatch.setattr(websocket, "KEEPALIVE_SECONDS", 2)
    table = await server.open_table()
    present = await held(server.wire(table))
    reader, writer, _ = await raw(server)
    writer.write(masked(Opcode.TEXT, json.dumps({"op": "hello", "token": table["token"]}).encode()))
    assert (await asyncio.wait_for(reader.read(), PATIENCE)).endswith(b"keepalive ping timeout")
    await until(lambda: len(server.node.sockets) == 1)
    await present.say("Still here")


async def test_a_peer_that_ignores_the_close_is_dropped(server, raw, monkeypatch):
    monkeypatch.setattr(websocket, "CLOSING_SECONDS", 0.05)
    reader, writer, _ = await raw(server)
    writer.write(masked(Opcode.TEXT, b'{"op": "hello", "token": "wrong"}'))
    assert (await asyncio.wait_for(reader.read(), PATIENCE)).endswith(b"bad_token")


async def test_pings_are_still_counted_once_the_server_has_said_goodbye(tmp_path, held, raw, monkeypatch):
    monkeypatch.setattr(websocket, "CLOSING_SECONDS", 600)
    reader, writer, _ = await raw(await held(LocalServer(tmp_path, limits={"pings_per_minute": 3})))
    writer.write(masked(Opcode.TEXT, b'{"op": "hello", "token": "wrong"}'))
    await reader.readuntil(b"\x03\xf0bad_token")
    writer.write(masked(Opcode.PING, b"") * 4)
    assert await asyncio.wait_for(reader.read(), PATIENCE) == b""


async def test_endless_empty_fragments_count_as_pings(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits={"pings_per_minute": 3}))
    gm = await held(server.wire(await server.open_table()))
    gm.socket.transport.write(masked(Opcode.TEXT, b"{", fin=False) + masked(Opcode.CONT, b"", fin=False) * 4)
    await gm.socket.wait_closed()
    assert gm.socket.close_code == 1006


async def test_a_socket_that_has_not_said_hello_is_told_when_the_server_stops(server, held):
    silent = await held(connect(server.ws_url, proxy=None))
    await server.stop()
    with pytest.raises(ConnectionClosed, match="1012"):
        await silent.recv()


async def test_the_deadline_for_headers_ends_neither_a_slow_request_nor_a_socket(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits={"header_seconds": 2}))
    gm = await held(server.wire(await server.open_table()))
    body = b'{"title": "Slow", "game": "plain", "name": "Mio"}'
    head = {"Host": "localhost", "Content-Length": len(body)} | bearer(server.host_key)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    with closing(writer):
        writer.write(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\nPOST /api/tables HTTP/1.1\r\n")
        writer.write("".join(f"{name}: {value}\r\n" for name, value in head.items()).encode() + b"\r\n")
        await asyncio.sleep(2.5)
        writer.write(body)
        assert b"201 Created" in await asyncio.wait_for(reader.read(), PATIENCE)
    await gm.say("Still here")
