"""Every route and every command, tried by everyone, against the stated permissions."""

from contextlib import suppress

import pytest

from takuroku.testing import GM, Table, moves
from takuroku_events.fairness.dice import FairDice, new_secret
from takuroku_events.refusal import Refusal
from takuroku_rules.core.context import Inputs
from takuroku_rules.games import PACKAGES, game_named
from takuroku_rules.table.decide import decide
from takuroku_rules.table.seats import RemoveSeat, TakeSeat
from tests.safety.permissions import ANYONE, ROUTES, SEATS, SENDERS, commands_of
from tests.safety.samples import ROUTE_NAMES, furnished, sample_command, sample_request
from tests.support.server import LocalServer


def test_every_route_has_a_stated_permission():
    assert sorted(ROUTE_NAMES) == sorted(ROUTES)


@pytest.mark.parametrize("game", PACKAGES)
def test_every_command_has_a_stated_permission(game):
    assert sorted(game_named(game).vocabulary.commands) == sorted(commands_of(game))


async def credentials_at(server, gm):
    seats = {role: await server.take_seat(gm, role, role) for role in ("player", "spectator")}
    seats |= {"gm": gm, "removed": await server.take_seat(gm), "outsider": await server.open_table("cthulhutech")}
    async with server.wire(gm) as wire:
        await wire.do("remove_seat", seat=seats["removed"]["seat"])
    others = {"host": server.host_key, "invited": gm["invites"]["player"], "nobody": None}
    return {who: seat["token"] for who, seat in seats.items()} | others


async def test_each_route_serves_those_stated_and_a_refusal_changes_nothing(tmp_path, held):
    server = await held(LocalServer(tmp_path, domains=("trpg.example",)))
    gm, places = await furnished(server)
    credentials = await credentials_at(server, gm)
    assert credentials.keys() == ANYONE

    def heads():
        return server.store.heads([table.id for table in server.store.tables()])

    for name, allowed in ROUTES.items():
        for who in sorted(ANYONE, key=allowed.__contains__):
            method, path, options = sample_request(name, places, invite=credentials[who] or "")
            before = heads()
            response = await server.request(method, path, credentials[who], **options)
            if who in allowed:
                assert response.is_success, (name, who, response.text)
            else:
                assert (response.status_code in (401, 403), heads()) == (True, before), (name, who, response.text)


async def test_a_token_in_the_address_or_a_cookie_is_no_credential(server):
    gm = await server.open_table()
    carried = dict.fromkeys(("token", "access_token", "authorization"), gm["token"])
    response = await server.request("GET", "/api/seat", params=carried, headers={"Cookie": f"token={gm['token']}"})
    assert response.status_code == 401
    assert not any(word in name for name in ROUTES for word in ("{token", "{invite", "{key"))


async def test_only_a_seats_token_opens_a_socket(server):
    credentials = await credentials_at(server, await server.open_table())
    for who, token in credentials.items():
        async with server.wire() as wire:
            await wire.send(op="hello", token=token or "")
            first = await wire.next("welcome", "closing")
        assert (first["op"] == "welcome") == (who in {*SEATS, "outsider"}), who


@pytest.mark.parametrize("game", PACKAGES)
async def test_each_command_is_taken_from_the_stated_roles_and_only_at_their_own_table(server, held, game):
    table, stated = await server.open_table(game), commands_of(game)
    seats = {"gm": table} | {role: await server.take_seat(table, role, role) for role in ("player", "spectator")}
    wires = {role: await held(server.wire(seat)) for role, seat in seats.items()}
    outsider = await held(server.wire(await server.open_table(game)))
    await wires["gm"].do("switch_spectator_talk", on=True)

    def head():
        return server.store.heads([table["table"]])

    for name, kind in game_named(game).vocabulary.commands.items():
        command, allowed = sample_command(kind), SENDERS[stated[name]]
        before, refusal = head(), "forbidden" if allowed else "unknown_command"
        for role in SEATS - allowed:
            assert (await wires[role].command(**command)).get("code") == refusal, (name, role)
            forecast = await wires[role].ask({"op": "forecast", "id": name, "command": command})
            assert forecast.get("code") == refusal, (name, role)
        await outsider.command(**command)
        assert (await outsider.command(**command, table=table["table"]))["op"] == "refused"
        assert head() == before, name
        for role in allowed:
            code = (await wires[role].command(**command)).get("code")
            assert code not in ("forbidden", "unknown_command", "unknown_field", "server_fault"), (name, role)


async def test_a_command_that_waited_is_dropped_once_its_seat_is_removed(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits={"witness_seconds": 600}))
    table = await server.open_table()
    gm, aki = await held(server.wire(table)), await held(server.wire(await server.take_seat(table), witness=True))
    aki.answers_locks = False
    for wire, frame in [
        (gm, gm.frame("say", text="2d6")),
        (gm, gm.frame("remove_seat", seat=aki.seat)),
        (aki, aki.frame("create_character", name="Too late")),
    ]:
        await wire.send(**frame)
        last = await wire.say("talk goes on")
    await aki.give_share(next(entry["seq"] for entry in aki.entries if "log.locked" in entry["body"]))
    assert (await aki.next("closing"))["code"] == "seat_removed"
    assert await gm.do("rename_table", title="After") == last + 3
    assert not gm.bodies("table.character_created")


@pytest.mark.parametrize("game", PACKAGES)
def test_no_command_of_real_play_is_taken_from_a_removed_seat_or_for_anothers_character(game):
    """Each command that the bots get accepted is also decided as if from two other seats, on the same table."""
    table, stated, taken = Table(game, seed=9), commands_of(game), set()
    bystander, removed = (table.do(None, TakeSeat(name, "player"))[0].seat for name in ("Bystander", "Removed"))
    table.do(GM, RemoveSeat(removed))
    before, head = table.knowledge, table.head
    for _, command, _ in moves(table, 600):
        earlier = [stored for stored in table.threads(*command.cites(table.state)) if stored.entry.seq <= head]
        cited = [table.game.vocabulary.recorded(stored.entry) for stored in earlier]
        inputs = Inputs(head + 1, table.log[-1].entry.at, FairDice(new_secret(), new_secret()), cited)
        with pytest.raises(Refusal, match="no seat"):
            decide(table.game, before, removed, command, inputs)
        if all(character.owner != bystander for character in before.public.characters.values()):
            with suppress(Refusal):
                decide(table.game, before, bystander, command, inputs)
                taken.add(command.__struct_config__.tag)
        before, head = table.knowledge, table.head
    assert "say" in taken
    assert {name for name in taken if stated[name] not in ("any player", "any seat")} == set()
