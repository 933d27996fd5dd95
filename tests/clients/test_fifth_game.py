"""A game that lives in one folder plays, forecasts and verifies with nothing else changed."""

import io
import random
from contextlib import suppress

import pytest

from takuroku import Refusal
from takuroku_projections.verification import verify_archive
from takuroku_rules.games import PACKAGES, game_named
from tests.support.bots import Bot
from tests.support.seating import seated


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(PACKAGES, "coin_toss", "tests.rules.coin_toss")


async def test_it_is_played_through_a_real_server_and_its_archive_verifies(server):
    async with seated(server, "coin_toss", players=["Aki"]) as (gm, aki):
        await gm.reached(await aki.send({"type": "take_ready_made", "key": "gambler"}))
        (gambler,) = aki.view["characters"]
        while not aki.view["characters"][gambler]["character"].get("points"):
            await aki.reached(await gm.send(gm.view["actions"][0]["command"]))
            toss = next(iter(aki.view["cards"].values()))["actions"][0]["command"]
            assert (await aki.forecast(toss))[0]["outcomes"] == {"success": "1/2", "failure": "1/2"}
            await aki.send(toss)
        for client in [gm, aki] * 20:
            with suppress(Refusal):
                await client.send(
                    Bot(random.Random(client.head), client.game, client.ticket.seat).move(client.view, client.head)
                )
        archive = await server.archive({"table": gm.ticket.table, "token": gm.ticket.token})
    report = verify_archive(io.BytesIO(archive))
    assert (report.ok, report.game, aki.alarms) == (True, "coin_toss", [])


def test_an_event_of_an_older_shape_is_upcast_on_reading():
    event = game_named("coin_toss").vocabulary.event('{"type": "coin_toss.called_for", "thread": 9, "who": "c5"}')
    assert (event.__struct_config__.tag, event.character) == ("coin_toss.called", "c5")
