import httpx
import pytest

from takuroku import Lobby
from takuroku_events.refusal import Refusal


async def test_a_download_that_holds_less_or_breaks_off_leaves_the_earlier_archive(server, tmp_path, monkeypatch):
    async def break_off(response):
        yield b'{"format":'
        raise httpx.ReadError("The link is cut.")

    (file := tmp_path / "saved/table.jsonl").parent.mkdir()
    lobby, table = Lobby(server.url), await server.open_table()
    gm, player = await lobby.ticket(table["token"]), await lobby.join(table["invites"]["player"], "Aki")
    async with server.wire(table) as wire:
        await lobby.save_archive(gm, file)
        await wire.say("s2d6")
    await lobby.save_archive(gm, file)
    saved = await server.archive(table)
    with pytest.raises(Refusal, match="left alone"):
        await lobby.save_archive(player, file)
    monkeypatch.setattr(httpx.Response, "aiter_bytes", break_off)
    with pytest.raises(Refusal, match="The link is cut"):
        await lobby.save_archive(gm, file)
    assert [kept.read_bytes() for kept in file.parent.iterdir()] == [saved]
