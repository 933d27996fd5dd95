"""Bots at a table, each with a real client, and what each of them was told."""

import asyncio
import time
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from typing import NamedTuple

from takuroku import Client, Lobby
from takuroku.testing import Bot
from takuroku_events.refusal import Refusal
from tests.support.seating import tickets

TALK = 0.5
"""The share of moves that are plain talk, which goes on while a roll is locked."""
ERASURE = 0.2
"""The share of the GM's moves that erase a recent line, whose writer may not have had its ack yet."""


class Ack(NamedTuple):
    seq: int
    hash: str
    """Of the entry at `seq`. After a restore, another entry may have that number."""
    command: dict
    at: float


class Sitter:
    def __init__(self, ticket):
        self.ticket = ticket
        self.client = Client(ticket, after=0, on_entry=self._saw, on_alarm=lambda _: None)
        self.shown = []
        """The `seq` and hash of every entry, in the order that they came."""
        self._latest = {}
        self.acks, self.refusals = [], []

    def _saw(self, entry):
        self.shown.append((entry.seq, entry.hash))
        self._latest[entry.seq] = entry.hash

    async def play(self, random, goes_on, pause):
        """The last command is waited for, so that every one has an answer."""
        client = self.client
        bot = Bot(random, client.game, self.ticket.seat)
        while goes_on():
            if bot.is_gm(client.view) and random.random() < ERASURE:
                command = {"type": "erase_message", "seq": max(1, client.head - random.randrange(3))}
            elif random.random() < TALK:
                command = {"type": "say", "text": f"Line {len(self.acks)}."}
            else:
                command = bot.move(client.view, client.head)
            try:
                seq = await client.send(command)
                self.acks.append(Ack(seq, self._latest.get(seq), command, time.monotonic()))
            except Refusal as refusal:
                self.refusals.append(refusal.code)
            await asyncio.sleep(random.uniform(0, 2 * pause))

    def describe(self):
        client = self.client
        signed = client.receipt and client.receipt.checkpoint.seq
        findings = ", ".join(f"{alarm.code} at {alarm.seq}" for alarm in client.alarms) or "nothing"
        link = "connected" if client.is_connected else "not connected"
        return f"{self.ticket.table}/{self.ticket.seat}: {link}, head {client.head}, receipt {signed}, found {findings}"


class Party:
    """A GM and two players, who all play at once, and a spectator."""

    def __init__(self, game, seats):
        self.game, self.table = game, seats[0].table
        self.sitters = [Sitter(ticket) for ticket in seats]
        self.players = self.sitters[:-1]

    @property
    def acked(self):
        return sum(len(player.acks) for player in self.players)

    async def play(self, seed, goes_on, pause):
        self.began_at = max(sitter.client.head for sitter in self.sitters)
        async with asyncio.TaskGroup() as playing:
            for place, player in enumerate(self.players):
                playing.create_task(player.play(Random(f"{seed} {place}"), goes_on, pause))


@asynccontextmanager
async def party(rig, game):
    seats = await tickets(rig, game)
    seated = Party(game, [*seats, await Lobby(rig.url).join(seats[0].invites["spectator"], "Wen")])
    async with AsyncExitStack() as stack:
        for sitter in seated.sitters:
            await stack.enter_async_context(sitter.client)
        for player in seated.players:
            await player.client.witnessing()
        yield seated
