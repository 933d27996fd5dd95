import asyncio
import os
import sys

import pytest

from takuroku.cli import main
from tests.support.server import server  # noqa: F401
from tests.support.services import postgres  # noqa: F401


@pytest.fixture
def takuroku(monkeypatch, capsys, tmp_path):
    """Runs the command line beside this test's servers, and gives its exit status and output."""
    for name in [name for name in os.environ if name.startswith("TAKUROKU_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TAKUROKU_DATA", str(tmp_path / "server"))
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.chdir(tmp_path)

    def exit_status():
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code

    async def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["takuroku", *map(str, arguments)])
        return await asyncio.to_thread(exit_status), "".join(capsys.readouterr())

    return run


@pytest.fixture
async def gm(server):  # noqa: F811
    """The GM's seat at a table with a player, a roll, a secret roll and some talk."""
    gm = await server.open_table()
    gm["player"] = await server.take_seat(gm)
    async with server.wire(gm) as wire:
        for text in ("2d6", "s2d6 CANARY", "こんばんは"):
            await wire.say(text)
    return gm
