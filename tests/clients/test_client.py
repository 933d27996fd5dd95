import asyncio
import json
import re
import shutil
from pathlib import Path

import pytest

from takuroku import Client, Lobby, Refusal
from takuroku.lobby import Link
from takuroku.testing import refused
from takuroku_projections.verification import verify_archive
from takuroku_rules.table.seats import HandOver, RemoveSeat
from tests.support.seating import seated, tickets
from tests.support.server import LocalServer
from tests.support.services import free_port

MANUAL = (Path(__file__).parents[2] / "docs/python-client.md").read_text("utf-8")


async def verified(server, client, tmp_path):
    await Lobby(server.url).save_archive(client.ticket, tmp_path / "archive.jsonl")
    with (tmp_path / "archive.jsonl").open("rb") as file:
        return verify_archive(file, [client.receipt])


async def test_clients_witness_each_others_rolls_with_nothing_to_do_and_keep_a_receipt(server, tmp_path):
    async with seated(server) as clients:
        for client in clients * 2:
            head = await client.say("2D6")
        head = await clients[1].say("S2D6")
        await clients[2].until(lambda: clients[2].receipt.checkpoint.seq >= head)
        report = await verified(server, clients[2], tmp_path)
    assert (report.ok, report.counts.witnessed, report.counts.receipts) == (True, 7, 1)
    assert [client.alarms for client in clients] == [[], [], []]


async def test_a_check_is_played_from_the_actions_that_the_view_offers(server):
    async with seated(server, "cthulhutech") as (gm, aki, _):
        await gm.reached(await aki.send({"type": "take_ready_made", "key": "investigator"}))
        await aki.reached(await gm.send(gm.view["actions"]["call_test"]["command"]))
        (card,) = aki.view["cards"].values()
        roll = card["actions"][0]["command"]
        (forecast,) = await aki.forecast(roll)
        await aki.send(roll)
        (card,) = aki.view["cards"].values()
        assert card["sides"][0]["outcome"] in forecast["outcomes"]
        await aki.send(card["actions"][0]["command"])
        assert aki.view["cards"] == {}


async def test_a_refusal_is_raised_in_both_languages_and_the_client_goes_on(server):
    async with seated(server) as (_, aki, _):
        with refused("limit") as caught:
            await aki.say("100000d6")
        assert "200" in caught.value.text.ja
        assert await aki.say("1d6")


async def test_commands_sent_while_the_server_is_killed_are_each_applied_once(server_process):
    gm, aki = await tickets(server_process, players=["Aki"])
    heard = []
    async with Client(gm, after=0, on_entry=heard.append) as watching, Client(aki) as rolling:
        rolls = asyncio.gather(*(rolling.say(f"2D6 number {n}") for n in range(40)))
        await watching.reached(20)
        await asyncio.to_thread(server_process.restart)
        await watching.reached(max(await rolls))
    bodies = [json.loads(entry.body) for entry in heard]
    assert [body["terms"]["text"] for body in bodies if "draw" in body] == [f"2D6 number {n}" for n in range(40)]
    assert [entry.seq for entry in heard] == list(range(1, len(heard) + 1))
    assert not any(alarm.fault for alarm in (*watching.alarms, *rolling.alarms))


async def test_a_client_loads_its_view_anew_when_its_role_changes_and_stops_when_its_seat_is_removed(server):
    async with seated(server) as (gm, aki, ben):
        await gm.send({"type": "create_character", "name": "Ghoul", "hidden": True})
        await gm.send(HandOver(aki.ticket.seat))
        await aki.until(lambda: aki.view["characters"])
        await gm.until(lambda: not gm.view["characters"])
        await ben.reached(await aki.say("Goodbye, Ben"))
        await aki.send(RemoveSeat(ben.ticket.seat))
        with refused("seat_removed"):
            await ben.until(lambda: False)


async def test_a_returning_client_says_that_its_history_is_gone_and_keeps_the_proof(tmp_path):
    async with LocalServer(tmp_path / "now") as server:
        (gm,) = await tickets(server, players=())
        await server.stop()
        shutil.copytree(tmp_path / "now", tmp_path / "then")
        await server.start()
        async with Client(gm, witness=False) as client:
            head = await client.say("1D100 a bad roll")
            await client.until(lambda: client.receipt.checkpoint.seq == head)
    rewound = LocalServer(tmp_path / "then")
    rewound.port = server.port
    async with rewound, Client(gm, receipt=client.receipt) as returned:
        assert [(alarm.code, alarm.fault) for alarm in returned.alarms] == [("restored", False)]
        assert returned.old_receipts == [client.receipt]
        assert not (await verified(rewound, client, tmp_path)).ok
        await returned.until(lambda: returned.receipt)
        assert (await verified(rewound, returned, tmp_path)).ok


async def test_two_devices_of_one_seat_do_not_fight_over_its_pledge(server):
    entries = []
    async with seated(server) as (gm, aki, _), Client(aki.ticket, after=0, on_entry=entries.append) as phone:
        await phone.witnessing()
        for _ in range(3):
            await phone.reached(await gm.say("1D6"))
        bodies = [json.loads(entry.body) for entry in entries]
    assert sum(body["type"] == "log.pledged" for body in bodies) == 4
    assert [len(body["draw"]["shares"]) for body in bodies if "draw" in body] == [2, 2, 2]


async def test_a_wrong_token_or_an_absent_server_is_a_clear_refusal(server):
    (gm,) = await tickets(server, players=())
    with refused("bad_token"):
        async with Client(type(gm)(gm.url, gm.table, gm.seat, "wrong")):
            pass
    with refused("unreachable"):
        await Lobby(f"http://127.0.0.1:{free_port()}").join("invite", "Aki")


def test_a_link_gives_the_server_and_its_secret():
    assert Link.read(" https://example.org/#invite=abc\n") == Link("https://example.org", invite="abc")
    for link in "https://example.org/", "example", "http://[#seat=a":
        with pytest.raises(Refusal, match="after the #"):
            Link.read(link)


async def test_the_manuals_example_runs(server, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    program = {}
    exec(example, program)
    assert await program["play"](server.url, server.host_key) == []
    assert "'outcomes'" in capsys.readouterr().out


async def test_a_roll_whose_wait_was_cancelled_is_still_checked_and_holds_back_the_next(server):
    def give_up_at_the_lock(entry):
        if "log.locked" in entry.body:
            first.cancel()

    gm_ticket, aki_ticket = await tickets(server, players=["Aki"])
    async with Client(gm_ticket, on_entry=give_up_at_the_lock) as gm, Client(aki_ticket) as aki:
        await gm.witnessing()
        first = asyncio.create_task(aki.say("2D6 first"))
        await asyncio.wait([first])
        await aki.say("2D6 second")
    assert first.cancelled()
    assert aki.alarms == []
