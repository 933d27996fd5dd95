import asyncio
import io
import os
import subprocess

from rich.console import Console

from takuroku import Client
from takuroku.terminal.screen import Screen
from tests.support.seating import tickets
from tests.support.server import TAKUROKU


class Terminal:
    """A seat whose answers to questions are lined up beforehand."""

    def __init__(self, ticket):
        self.screen, self.answers = io.StringIO(), []
        self.seat = Screen(Console(file=self.screen, width=200), "en", self.ask)
        self.client = self.seat.client = Client(ticket, on_line=self.seat.show_line)

    async def ask(self, prompt):
        return self.answers.pop(0)

    async def type(self, line, *answers):
        start, self.answers = self.screen.tell(), list(answers)
        await self.seat.handle_input(line)
        assert not self.answers
        return self.screen.getvalue()[start:]

    async def do(self, label, *answers):
        listed = next(line for line in (await self.type("/do")).splitlines() if "/do" in line and label in line)
        return await self.type(" ".join(listed.split()[:2]), *answers)


async def test_a_test_is_called_rolled_and_accepted_without_typing_an_id(server):
    gm, aki, _ = map(Terminal, await tickets(server, "cthulhutech"))
    async with gm.client, aki.client:
        await aki.do("Rei Kirishima")
        await gm.client.reached(aki.client.head)
        called = await gm.do("Call a test", "１", "調査", "many", "#4", "Trace the owner", "n", "y")
        assert "Difficulty: Enter a whole number." in called
        assert "Success" in called
        assert "Trace the owner: Rei Kirishima's Research, difficulty 22" in called
        await aki.client.reached(gm.client.head)
        assert "(3D10)" in await aki.do("Roll")
        assert "stands on" in await aki.do("Accept")
        assert "Drama Points: 10" in await aki.type("/sheet")


async def test_a_form_asks_for_a_hidden_opponent_and_after_a_refusal_only_for_the_field_at_fault(server):
    gm, aki, _ = map(Terminal, await tickets(server, "cthulhutech"))
    async with gm.client, aki.client:
        await aki.do("Rei Kirishima")
        await gm.client.send({"type": "create_character", "name": "Boss", "hidden": True})
        sides = "", "", "", "２", "", "The chase"
        four_for_nobody = "y", "", "", "3", "", ""
        screen = await gm.do("Call a contest", *sides, *four_for_nobody, "y", "1", "y")
    assert "Opponent: This is needed." in screen
    assert "Boss is hidden. Sending this shows everyone the name" in screen
    assert "Has the advantage: Choose the side that gets the advantage." in screen
    assert "The chase: Contest, Rei Kirishima's Stealth +4 against Boss's Observation" in screen


async def test_two_characters_of_one_name_each_head_their_own_actions(server):
    (gm,) = map(Terminal, await tickets(server, players=()))
    async with gm.client:
        for _ in range(2):
            await gm.client.send({"type": "create_character", "name": "Guard"})
        headings = [line for line in (await gm.type("/do")).splitlines() if "/do" not in line]
    assert headings == ["The table", "Guard", "Guard", "Take a ready-made character"]


async def test_talk_goes_as_a_character_to_a_tab_or_in_a_whisper_and_never_to_a_guess(server):
    _, aki, _, _ = map(Terminal, await tickets(server, players=("Aki", "Ben", "Ben Lee")))
    async with aki.client:
        await aki.do("Garo")
        await aki.type("/as garo")
        await aki.type("/tab chat")
        assert "[Chatter] Garo the Fighter: Hello" in await aki.type("Hello")
        assert "not clear who" in await aki.type("/w Be psst")
        assert "(only Aki, Ben Lee)" in await aki.type("/w Ben Lee psst")
        assert "/quit" in await aki.type("/ww Ben psst")
        assert "put /say in front" in await aki.type("2d6+")
        assert "Garo the Fighter: 2d6+" in await aki.type("/say 2d6+")
        assert "(only Aki, Ben)" in await aki.type("/w Ben psst")
        assert "200" in await aki.type("100000d6")


async def test_the_command_takes_a_seat_once_and_keeps_a_receipt(server, tmp_path):
    (gm,) = await tickets(server, players=())
    command = [TAKUROKU, "play", f"{server.url}/#invite={gm.invites['player']}", "--name", "Aki", "--language", "en"]
    run = {"capture_output": True, "text": True, "check": True, "env": os.environ | {"XDG_STATE_HOME": str(tmp_path)}}
    visits = [
        await asyncio.to_thread(subprocess.run, command, input=typed, **run)
        for typed in ("２ｄ６＋３\n", "Back\n/quit\n")
    ]
    assert "(2D6+3) ＞" in visits[0].stdout
    assert "Aki: Back" in visits[1].stdout
    async with Client(gm) as client:
        assert len(client.view["seats"]) == 2
    assert len(list(tmp_path.rglob("*.receipt.json"))) == 1


async def test_a_note_is_written_handed_over_and_read_from_the_shelf(server):
    gm, aki, _ = map(Terminal, await tickets(server, "plain"))
    async with gm.client, aki.client:
        await gm.type("/notes")
        await gm.type("/do 1", "Letter", "Meet at the \x1b[31mmill.")
        await gm.client.send({"type": "write_note", "title": "Omens", "text": "1D1\n1:A crow"})
        assert "Letter" not in await aki.type("/notes")
        assert "/do 3  Give to chosen players" in await gm.type("/notes 1")
        assert "hands out “Letter”" in await gm.type("/do 3", "1", "n")
        assert "/notes 1  Letter" in await aki.type("/notes")
        assert "Meet at the \ufffd[31mmill." in await aki.type("/notes 1")
        assert "Omens(1) ＞ A crow" in await gm.type("/table omens")
