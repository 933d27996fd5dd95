"""Asking what a command would do, over a real socket."""

import pytest

from takuroku import Client
from takuroku_events.log.audience import GM_ONLY, Audience
from takuroku_events.refusal import Refusal
from tests.support.seating import tickets


def say(text, **how):
    return {"type": "say", "text": text} | how


async def test_a_preview_says_who_would_read_a_line_and_whether_it_would_roll_and_writes_nothing(server):
    gm, aki, _ = await tickets(server)
    async with Client(gm, witness=False) as client:
        head = client.head
        asked = say("Hello"), say("2D6"), say("S2D6"), say("/w Aki 1D6"), say("A note", tab="gm")
        found = [await client.preview(command) for command in asked]
        assert [(each.to, each.draws) for each in found] == [
            (None, False),
            (None, True),
            (Audience((gm.seat,), gm=True), True),
            (Audience((gm.seat, aki.seat)), True),
            (GM_ONLY, False),
        ]
        assert ([line.said for line in found[0].lines], found[0].seen) == (["Hello"], head)
        assert await client.say("Hello") == head + 1


async def test_it_is_refused_as_the_command_would_be_and_shows_nothing_that_its_sender_cannot_read(server):
    gm, aki, _ = await tickets(server)
    async with Client(gm) as keeper, Client(aki) as player:
        note = await keeper.say("CANARY", tab="gm")
        assert (await keeper.preview({"type": "reveal", "seq": note})).lines[0].said == "CANARY"
        for command, code, speech in (
            ({"type": "reveal", "seq": note}, "unknown_entry", False),
            (say("2d6+"), "bad_notation", True),
            (say("/w Nobody hi"), "bad_whisper", False),
        ):
            for ask in player.preview, player.send:
                with pytest.raises(Refusal) as caught:
                    await ask(command)
                assert (caught.value.code, caught.value.speech) == (code, speech)
