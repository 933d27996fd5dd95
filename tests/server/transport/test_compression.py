import asyncio
import json
import zlib

import pytest
from websockets import Frame, Opcode
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory

from takuroku_server.live.packing import PART_CHARACTERS
from takuroku_server.transport import websocket
from tests.support.server import PATIENCE, Wire

LONG = "長い話。" * 2_000


def count_bytes(wire):
    """The size of each read from now on."""
    sizes, receive = [], wire.socket.protocol.receive_data
    wire.socket.protocol.receive_data = lambda data: (sizes.append(len(data)), receive(data))
    return sizes


def deflated(data):
    packer = zlib.compressobj(wbits=-15)
    frame = Frame(Opcode.TEXT, (packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH))[:-4]).serialize(mask=True)
    return bytes([frame[0] | 0x40]) + frame[1:]


async def test_a_large_frame_is_compressed_for_just_the_sockets_that_can_take_it(server, held):
    table = await server.open_table()
    narrow = {"extensions": [ClientPerMessageDeflateFactory(server_max_window_bits=9)]}
    offers = {}, {"compression": None}, narrow
    wires = [Wire(await held(connect(server.ws_url, proxy=None, **offer))) for offer in offers]
    for wire in wires:
        await wire.hello(table["token"])
    sizes = [count_bytes(wire) for wire in wires]
    seq = await wires[0].say(LONG)
    for wire in wires:
        await wire.reach(seq)
        assert wire.body(seq)["text"] == LONG
        await wire.close()
    assert [sum(read) < 3_000 for read in sizes] == [True, False, False]


@pytest.mark.parametrize(
    ("hidden", "by_gm", "is_compressed"), [(False, False, True), (True, False, False), (True, True, True)]
)
async def test_no_player_can_have_the_gms_secrets_compressed(server, held, hidden, by_gm, is_compressed):
    table = await server.open_table("cthulhutech")
    gm, aki = (
        await held(server.wire(table, compression="deflate")),
        await held(server.wire(await server.take_seat(table))),
    )
    await gm.do("create_character", name="The traitor", hidden=hidden)
    sizes, seen = count_bytes(gm), len(gm.texts)
    await gm.reach(await (gm if by_gm else aki).do("create_character", name="The t"))
    sent = "".join(gm.texts[seen:])
    assert "The traitor" in sent
    assert (sum(sizes) < len(sent.encode())) == is_compressed


async def test_a_very_large_frame_comes_in_parts_to_a_client_that_asks(server, held):
    table = await server.open_table()
    whole, parted = await held(server.wire(table)), await held(server.wire(table, compression="deflate", parts=True))
    seq = await whole.do("create_character", name="Rin", palette='𠮷"\\' * 10_000)
    await parted.next("part", last=True)
    parts = [frame["text"] for frame in parted.frames if frame["op"] == "part"]
    assert len(parts) > 1
    assert max(map(len, parts)) <= PART_CHARACTERS
    assert json.loads("".join(parts)) == await whole.next("entries", entries=[whole.entries[seq - 1]])


async def test_a_frame_that_may_not_be_compressed_comes_in_smaller_parts(server, held):
    table = await server.open_table()
    gm = await held(server.wire(table, compression="deflate", parts=True))
    aki = await held(server.wire(await server.take_seat(table)))
    await gm.do("create_character", name="The traitor", hidden=True)
    seen = len(gm.frames)
    await aki.do("create_character", name="Rin", memo=LONG[:5_000])
    await gm.wait(lambda: any(frame.get("last") for frame in gm.frames[seen:]))
    assert max(len(frame["text"]) for frame in gm.frames[seen:] if frame["op"] == "part") == 4_000


@pytest.mark.parametrize(
    ("frame", "code"),
    [(deflated(b" " * 2**21), 1009), (b"\xc1\x82\0\0\0\0\xff\xff", 1002), (deflated(b"\xff"), 1007)],
    ids=["too large", "not deflate", "not UTF-8"],
)
async def test_a_bad_compressed_message_closes_the_socket_before_the_next_is_inflated(server, monkeypatch, frame, code):
    calls, inflate = [], websocket.inflated
    monkeypatch.setattr(websocket, "inflated", lambda *given: (calls.append(1), inflate(*given))[1])
    async with connect(server.ws_url, proxy=None) as socket:
        socket.transport.write(frame * 20)
        with pytest.raises(ConnectionClosed) as closed:
            await asyncio.wait_for(socket.recv(), PATIENCE)
    assert (closed.value.rcvd.code, len(calls)) == (code, 1)
