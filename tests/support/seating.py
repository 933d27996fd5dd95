"""A table of Python clients at a real server."""

from contextlib import AsyncExitStack, asynccontextmanager

from takuroku import Client, Lobby


async def tickets(server, game="plain", players=("Aki", "Ben")):
    lobby = Lobby(server.url)
    gm = await lobby.create_table(server.host_key, title="The Table", game=game, name="Mio")
    return [gm, *[await lobby.join(gm.invites["player"], name) for name in players]]


@asynccontextmanager
async def seated(server, game="plain", players=("Aki", "Ben"), **options):
    """The GM's client and the players', all of them witnessing."""
    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(Client(ticket, **options))
            for ticket in await tickets(server, game, players)
        ]
        for client in clients:
            await client.witnessing()
        yield clients
