"""Seeded bots play over real sockets. What each client holds must be what the store replays to."""

import io
import random
from contextlib import suppress

import pytest

from takuroku import Refusal
from takuroku.testing import Bot, plain
from takuroku_projections.verification import verify_archive
from takuroku_projections.views.table_view import table_view
from takuroku_rules.core.knowledge import Knowledge, evolve
from takuroku_rules.core.state import State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.games import all_games
from tests.support.seating import seated
from tests.support.server import LocalServer

COMMANDS = 150


def readable_events(game, log, reader):
    bodies = (stored.for_reader(reader).body for stored in log)
    return [game.vocabulary.event(body) for body in bodies if body]


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
async def test_after_every_command_the_live_table_and_each_seats_view_equal_a_replay_of_the_store(game, tmp_path):
    chance = random.Random(7)
    async with LocalServer(tmp_path, limits={"rate_factor": 100}) as server, seated(server, game.name) as clients:
        table = clients[0].ticket.table
        live = await server.node.tables.get(table)
        bots = {client: Bot(chance, client.game, client.ticket.seat) for client in clients}
        replayed, folds, seq, accepted = Knowledge(), dict.fromkeys(clients, State()), 0, 0
        while accepted < COMMANDS:
            client = chance.choice(clients)
            with suppress(Refusal):
                await client.send(bots[client].move(client.view, client.head))
                accepted += 1
            news = server.store.read(table, seq)
            seq += len(news)
            for stored in news:
                replayed = replayed.after(game.vocabulary.event(stored.entry.body))
            for client in clients:
                await client.reached(seq)
                reader = replayed.public.seats[client.ticket.seat].reader
                for event in readable_events(game, news, reader):
                    folds[client] = evolve(folds[client], event)
                assert client.view == plain(table_view(Viewpoint(game, folds[client], reader)))
            assert live.log.state.knowledge == replayed

        for client in clients:
            archive = await server.archive({"table": table, "token": client.ticket.token})
            assert verify_archive(io.BytesIO(archive)).ok
            assert not any(alarm.fault for alarm in client.alarms)
