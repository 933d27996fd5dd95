"""Scripted players, who play a game's demo scene over real websockets."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

from takuroku.client import Client
from takuroku.lobby import Lobby, Ticket
from takuroku_events.log.entry import Entry
from takuroku_events.log.findings import Finding
from takuroku_events.text import Language
from takuroku_rules.core.game import Game
from takuroku_rules.core.knowledge import evolve
from takuroku_rules.core.scene import CAST, Actor, Stage
from takuroku_rules.core.state import State
from takuroku_rules.display.lines import Line


async def play_scene(
    lobby: Lobby, host_key: str, game: Game, language: Language, out: Path | None, on_line: Callable[[Line], object]
) -> list[Finding]:
    """Call `on_line` with each line of the GM's log, save the GM's archive at `out`, and return every alarm."""
    tickets = await _seat_the_cast(lobby, host_key, game, language)
    stage = Stage(language, {actor: ticket.seat for actor, ticket in tickets.items()}, State())

    def follow(entry: Entry) -> None:
        if entry.body is not None:
            stage.state = evolve(stage.state, game.vocabulary.event(entry.body))

    gm = Client(tickets["gm"], after=0, on_entry=follow, on_line=on_line)
    clients = {actor: gm if actor == "gm" else Client(ticket) for actor, ticket in tickets.items()}
    async with AsyncExitStack() as stack:
        for client in clients.values():
            await stack.enter_async_context(client)
            await client.witnessing()
        for cue in game.scene(stage):
            await gm.reached(await clients[cue.actor].send(cue.command))
        if out is not None:
            await lobby.save_archive(tickets["gm"], out)
    return [alarm for client in clients.values() for alarm in client.alarms]


async def _seat_the_cast(lobby: Lobby, host_key: str, game: Game, language: Language) -> dict[Actor, Ticket]:
    gm = await lobby.create_table(host_key, title=game.title[language], game=game.name, name=CAST["gm"][language])
    players: dict[Actor, Ticket] = {
        actor: await lobby.join(gm.invites["player"], name[language]) for actor, name in CAST.items() if actor != "gm"
    }
    return {"gm": gm, **players}
