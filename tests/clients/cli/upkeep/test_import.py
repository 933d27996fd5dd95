import pytest

from takuroku.testing import AKI, Table, played
from takuroku_rules.games import PACKAGES
from takuroku_rules.table.chat.message_edits import RetractMessage
from takuroku_rules.table.chat.say import Say
from tests.clients.cli.upkeep.evidence import example, tokens_in


@pytest.mark.parametrize("game", PACKAGES)
async def test_any_games_archive_is_kept_with_its_own_key_and_checkpoint(takuroku, server, tmp_path, game):
    table = played(game, seed=1, count=60)
    (tmp_path / "session.jsonl").write_bytes(table.archive())
    status, output = await takuroku(*example("takuroku import").split()[1:])
    assert (status, output.count("https://trpg.example/#seat=")) == (0, 2)
    public = [entry if entry.audience == "all" else entry.sealed() for entry in table.entries()]
    assert await server.archive({"table": table.id, "token": tokens_in(output)[0]}) == table.archive(entries=public)
    assert [(await takuroku(command))[0] for command in ("check", "rebuild")] == [0, 0]


async def test_an_imported_table_is_read_only_and_its_links_can_be_renewed(takuroku, server, gm, tmp_path):
    (tmp_path / "session.jsonl").write_bytes(await server.archive(gm))
    status, output = await takuroku("import", "session.jsonl")
    assert (status, "already in this store" in output) == (2, True)
    await takuroku("tables", "remove", gm["table"], "--yes")
    await server.stop()
    await server.start()

    spectator, keeper = (gm | {"token": token} for token in tokens_in((await takuroku("import", "session.jsonl"))[1]))
    assert [b"CANARY" in await server.archive(seat) for seat in (spectator, keeper)] == [False, True]
    async with server.wire(keeper) as wire:
        assert (wire.welcome["read_only"], (await wire.command("say", text="2d6"))["op"]) == (True, "refused")
    assert "imported, read-only" in (await takuroku("tables", "list"))[1]
    renewed = gm | {"token": tokens_in((await takuroku("tables", "recover", gm["table"]))[1])[1]}
    assert [(await server.read(seat, "archive")).status_code for seat in (keeper, renewed)] == [401, 200]


async def test_an_archive_that_does_not_verify_leaves_no_trace(takuroku, tmp_path):
    whole = Table().archive()
    for content, expected in ((whole.replace(b"Aki", b"Eve"), 1), (whole[:-200], 1), (b"<html>", 2), (b"", 2)):
        (tmp_path / "session.jsonl").write_bytes(content)
        assert (await takuroku("import", "session.jsonl"))[0] == expected
    assert not (tmp_path / "server").exists()


async def test_a_table_id_that_no_url_could_hold_is_refused(takuroku, tmp_path, monkeypatch):
    monkeypatch.setattr(Table, "id", "../\0")
    (tmp_path / "session.jsonl").write_bytes(Table().archive())
    status, output = await takuroku("import", "session.jsonl")
    assert (status, "table id cannot be used" in output) == (2, True)


async def test_a_copy_for_publishing_that_lacks_words_is_refused_with_what_to_import_instead(takuroku, tmp_path):
    table = Table()
    table.do(AKI, RetractMessage(table.do(AKI, Say("090-1234"))[0].seq))
    (tmp_path / "own.jsonl").write_bytes(table.archive())
    await takuroku("export", "own.jsonl", "--format", "archive", "--out", "public.jsonl")
    assert (await takuroku("verify", "public.jsonl"))[0] == 0
    status, output = await takuroku("import", "public.jsonl")
    assert (status, "a seat's own archive" in " ".join(output.split())) == (2, True)
