"""Bots at a table, each with a real client, and what each of them was told."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random

from takuroku import Client, Lobby
from takuroku_events.refusal import Refusal
from tests.support.bots import Bot
from tests.support.seating import tickets

TALK = 0.5
"""The share of moves that are plain talk, which goes on while a roll is locked."""


class Sitter:
    def __init__(self, ticket):
        self.ticket, self.hashes = ticket, []
        self.client = Client(
            ticket, after=0, on_entry=lambda entry: self.hashes.append(entry.hash), on_alarm=lambda _: None
        )
        self.acks = []
        """Each accepted command, with the `seq` that its ack named."""
        self.refusals = []

    async def play(self, random, goes_on):
        """The last command is waited for, so that every one has an answer."""
        client = self.client
        bot = Bot(random, client.game, self.ticket.seat)
        while goes_on():
            numbered = {"type": "say", "text": f"Line {len(self.acks)}."}
            command = numbered if random.random() < TALK else bot.move(client.view, client.head)
            try:
                self.acks.append((await client.send(command), command))
            except Refusal as refusal:
                self.refusals.append(refusal.code)
                await asyncio.sleep(0)


class Party:
    """A GM and two players, who all play at once, and a spectator."""

    def __init__(self, game, seats):
        self.game, self.table = game, seats[0].table
        self.sitters = [Sitter(ticket) for ticket in seats]
        self.players = self.sitters[:-1]

    @property
    def acked(self):
        return sum(len(player.acks) for player in self.players)

    async def play(self, seed, goes_on):
        self.began_at = max(sitter.client.head for sitter in self.sitters)
        async with asyncio.TaskGroup() as playing:
            for place, player in enumerate(self.players):
                playing.create_task(player.play(Random(f"{seed} {place}"), goes_on))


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
