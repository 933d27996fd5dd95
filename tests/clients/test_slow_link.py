import asyncio
from contextlib import ExitStack
from random import Random

import pytest

from benchmarks.load.slow_link import slow_link
from takuroku import link, lobby
from takuroku.client import Client
from takuroku.lobby import Ticket
from takuroku_server.routes.downloads import _Download
from takuroku_server.transport import websocket
from tests.support.pictures import opened, picture_file
from tests.support.server import PATIENCE, until


async def test_neither_end_gives_up_on_a_frame_that_takes_longer_than_their_patience(server, monkeypatch):
    table = await server.open_table()
    async with server.wire(table) as gm:
        for number in range(2):
            await gm.do("create_character", name="Rin", palette=Random(number).randbytes(15_000).hex())
    monkeypatch.setattr(websocket, "KEEPALIVE_SECONDS", 1)
    monkeypatch.setattr(link, "PING_SECONDS", 0.2)
    monkeypatch.setattr(link, "SILENT_SECONDS", 2)
    async with slow_link(server.port, 0, bits_per_second=80_000) as port, asyncio.timeout(PATIENCE):
        ticket = Ticket(f"http://127.0.0.1:{port}", table["table"], table["seat"], table["token"])
        async with Client(ticket) as client:
            socket = client._socket
            await client.say("Here at last")
            assert client._socket is socket


async def test_an_upload_may_take_longer_than_an_ordinary_request_is_given(server, monkeypatch):
    table = await server.open_table()
    monkeypatch.setattr(lobby, "TIMEOUT_SECONDS", 2)
    async with slow_link(server.port, 0, bits_per_second=80_000) as port, asyncio.timeout(PATIENCE):
        far = lobby.Lobby(f"http://127.0.0.1:{port}")
        ticket = Ticket(far.url, table["table"], table["seat"], table["token"])
        picture = await far.upload_picture(ticket, picture_file(size=(100, 100)))
    async with server.wire(table) as gm:
        await gm.do("set_scene", picture=picture)
    assert opened((await server.read(table, f"pictures/{picture}")).content).size == (100, 100)


async def test_a_file_goes_up_for_as_long_as_it_keeps_moving(monkeypatch):
    """The file is far larger than the system's buffers, and its reader is slow until the client's time would be up."""
    monkeypatch.setattr(lobby, "FILE_SECONDS", 2)
    size = 64 * 2**20

    async def read_slowly(reader, writer):
        assert f"content-length: {size}".encode() in (await reader.readuntil(b"\r\n\r\n")).lower()
        for step in range(32):
            await reader.readexactly(size // 32)
            await asyncio.sleep(0.1 if step < 24 else 0)
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\ntrue")
        writer.close()

    async with await asyncio.start_server(read_slowly, "127.0.0.1", 0) as stand_in:
        far = lobby.Lobby(f"http://127.0.0.1:{stand_in.sockets[0].getsockname()[1]}")
        assert await far.ask("POST", "/", None, bytes(size)) is True


@pytest.mark.parametrize(("pause", "is_whole"), [(0.1, True), (PATIENCE, False)])
async def test_only_a_download_that_stands_still_is_cut_off(tmp_path, pause, is_whole):
    file, got = tmp_path / "download", bytearray()
    file.write_bytes(bytes(25 * _Download.chunk_size))

    async def send(message):
        await asyncio.sleep(pause)
        got.extend(message.get("body", b""))

    download = _Download(file, "log.txt", "text/plain", ExitStack(), seconds=2)
    await download({"type": "http", "method": "GET", "headers": []}, asyncio.Event().wait, send)
    assert (got == file.read_bytes()) == is_whole


async def test_a_link_on_which_nothing_arrives_is_replaced(server, monkeypatch):
    monkeypatch.setattr(link, "SILENT_SECONDS", 0.5)
    table = await server.open_table()
    async with Client(Ticket(server.url, table["table"], table["seat"], table["token"])) as client:
        stalled = client._socket
        stalled.transport.pause_reading()
        await until(lambda: client._socket not in (stalled, None))
