"""The core of the protocol, over raw websockets."""

import io
import json
from fractions import Fraction

import pytest

from takuroku_events.fairness.dice import commitment_to
from takuroku_events.log.checkpoint import Checkpoint
from takuroku_projections.verification import verify_archive
from tests.support.server import until


@pytest.fixture
async def table(server):
    return await server.open_table("cthulhutech")


@pytest.fixture
async def gm(server, table, held):
    return await held(server.wire(table))


@pytest.fixture
async def player(server, table):
    return await server.take_seat(table)


@pytest.fixture
async def aki(server, player, held):
    return await held(server.wire(player))


async def test_the_welcome_comes_first_and_names_the_seat_the_head_and_the_commitment(table, gm):
    welcome = gm.frames[0]
    assert (welcome["op"], welcome["table"], welcome["seat"]) == ("welcome", table["table"], table["seat"])
    assert (welcome["role"], welcome["head"], welcome["view"]["title"]) == ("gm", 2, "The Table")
    assert welcome["commitment"] == gm.body(2)["commit"]["hash"]


async def test_a_roll_reaches_everyone_before_its_ack_and_opens_the_commitment(gm, aki):
    frame = aki.frame("say", text="2d6+1>=7")
    ack = await aki.ask(frame)
    await gm.reach(ack["seq"])

    draw = gm.body(ack["seq"])["draw"]
    assert (draw["nonce"], commitment_to(draw["seed"])) == (frame["nonce"], frame["commitment"])
    played = [frame for frame in aki.frames if frame["op"] in ("entries", "ack")]
    assert (played[-2]["entries"][-1], played[-1]) == (gm.entries[-1], ack)
    assert played[-2]["lines"][0]["kind"] == "roll"


async def test_a_secret_roll_leaves_no_trace_with_players_or_spectators(server, table, player, gm, aki, held):
    spectator = await server.take_seat(table, "Wen", "spectator")
    wen = await held(server.wire(spectator))
    notice = await gm.say("s2d6 CANARY")
    seed = gm.body(notice - 1)["draw"]["seed"]

    for seat, live in (player, aki), (spectator, wen):
        await live.reach(notice)
        late = await held(server.wire(seat, after=0))
        pages = [(await server.read(seat, path)).text for path in ("archive", "log")]
        for seen in "".join(live.texts), "".join(late.texts), *pages:
            assert "CANARY" not in seen
            assert seed not in seen
            assert "log.secret_roll_made" in seen
    assert verify_archive(io.BytesIO(await server.archive(player))).ok


async def test_a_whisper_reaches_its_seats_and_not_the_gm(server, table, gm, aki, held):
    ben = await held(server.wire(await server.take_seat(table, "Ben")))
    seq = await aki.say("CANARY", whisper=[ben.seat])
    await ben.reach(seq)
    await gm.reach(seq)
    assert ben.body(seq)["text"] == "CANARY"
    assert "CANARY" not in "".join(gm.texts)


async def test_a_hidden_npc_is_in_the_gms_view_alone(gm, aki):
    await aki.reach(await gm.do("create_character", name="CANARY", hidden=True))
    assert "CANARY" in json.dumps([frame.get("view") for frame in gm.frames])
    assert "CANARY" not in "".join(aki.texts)


async def test_a_roll_that_brings_its_own_dice_is_refused_and_changes_nothing(aki):
    refused = await aki.command("say", text="2d6", dice=[[6, 6], [6, 6]])
    assert (refused["op"], refused["code"]) == ("refused", "unknown_field")
    assert await aki.say("2d6") == aki.welcome["head"] + 1


async def test_no_frame_holds_a_seed_before_its_roll(gm, aki):
    before = "".join(gm.texts + aki.texts)
    assert aki.body(await aki.say("2d6"))["draw"]["seed"] not in before


async def test_a_double_click_rolls_once_and_two_deliberate_rolls_are_two(aki):
    frame = aki.frame("say", text="1d100")
    await aki.send(**frame)
    await aki.send(**frame)
    assert await aki.answer(frame["id"]) == await aki.answer(frame["id"])
    assert len(aki.bodies("table.rolled")) == 1

    await aki.say("1d100")
    assert len(aki.bodies("table.rolled")) == 2


@pytest.mark.parametrize("text", ["hello", "2d6"])
async def test_a_resend_gets_the_first_ack_even_after_a_restart(server, player, text):
    async with server.wire(player) as before:
        frame = before.frame("say", text=text)
        first = await before.ask(frame)
    await server.stop()
    await server.start()
    async with server.wire(player) as after:
        assert await after.ask(frame) == first
        assert await after.ask(frame | {"commitment": after.commitment}) == first
        assert await after.say("next") == first["seq"] + 1


async def test_an_id_belongs_to_its_seat_and_a_refusal_is_not_remembered(gm, aki):
    assert (await aki.command("say", id="1", text=" "))["op"] == "refused"
    assert await aki.say("mine", id="1") + 1 == await gm.say("and mine", id="1")


async def test_the_nonce_and_commitment_matter_only_to_a_command_that_draws(aki):
    spent = aki.commitment
    await aki.say("2d6")
    await aki.say("talk", nonce=7, commitment=spent)
    await aki.say("C(1+2)", nonce=None, commitment=None)
    assert (await aki.command("say", text="2d6", commitment=spent))["code"] == "spent_commitment"
    assert (await aki.command("say", text="2d6", nonce="abc"))["code"] == "bad_nonce"
    assert (await aki.command("say", text="2d6", commitment=None))["code"] == "bad_nonce"


async def test_a_spectator_cannot_roll(server, table, held):
    wen = await held(server.wire(await server.take_seat(table, "Wen", "spectator")))
    assert (await wen.command("say", text="2d6"))["code"] == "forbidden"


async def test_a_malformed_frame_is_refused_and_the_socket_goes_on(aki):
    say = '{"op": "command", "id": "x", "type": "say", "text": %s}'
    for sent, id, code in [
        ("", None, "malformed"),
        ("[1]", None, "malformed"),
        (b"binary", None, "malformed"),
        ('{"id": "x"}', "x", "malformed"),
        ('{"op": "command", "id": 5, "type": "say", "text": "hi"}', None, "malformed"),
        ('{"op": "command", "id": "x", "type": ["say"]}', "x", "unknown_command"),
        ('{"op": "command", "id": "x", "type": "take_seat", "name": "Eve", "role": "player"}', "x", "unknown_command"),
        ('{"op": "pledge", "hash": "short"}', None, "malformed"),
        ('{"op": "forecast", "id": "x"}', "x", "malformed"),
        (say % "5", "x", "malformed"),
        (say % '"\\ud800"', "x", "malformed"),
        (say % ("9" * 5000), "x", "malformed"),
        (say % ("[" * 20 + "]" * 20), "x", "limit"),
        (say % ("[" * 5000 + "]" * 5000), "x", "limit"),
    ]:
        await aki.socket.send(sent)
        refused = await aki.next("refused")
        assert (refused["id"], refused["code"]) == (id, code), sent[:80]
        assert refused["message"] == refused["text"]["en"] != refused["text"]["ja"]
    await aki.send(op="from_the_future")
    assert await aki.say("NUL \0, a line separator \u2028 and 🎲") == aki.welcome["head"] + 1


@pytest.mark.parametrize(
    ("first", "code"),
    [
        ({"op": "ping"}, "hello_first"),
        ({"op": "hello"}, "malformed"),
        ({"op": "hello", "token": "x", "after": -1}, "malformed"),
        ({"op": "hello", "token": "wrong"}, "bad_token"),
    ],
)
async def test_a_bad_hello_closes_the_socket_for_good(server, first, code):
    async with server.wire() as wire:
        await wire.send(**first)
        closing = await wire.next("closing")
        await wire.socket.wait_closed()
    assert (closing["code"], closing.get("retry", False), wire.socket.close_code) == (code, False, 1008)


async def test_a_removed_seat_is_told_and_closed_and_its_token_is_dead(server, player, gm, aki):
    await gm.do("remove_seat", seat=aki.seat)
    assert (await aki.next("closing"))["code"] == "seat_removed"
    assert aki.bodies()[-1]["type"] == "table.seat_removed"
    assert (await server.read(player, "archive")).status_code == 401


async def test_handing_over_is_acknowledged_and_then_both_seats_load_anew(server, table, player, gm, aki, held):
    await gm.do("hand_over", seat=aki.seat)
    for wire in gm, aki:
        assert (await wire.next("closing", retry=True))["code"] == "role_changed"
    roles = [(await held(server.wire(seat))).welcome["role"] for seat in (table, player)]
    assert roles == ["player", "gm"]


async def test_presence_and_typing_reach_the_others(server, table, gm, aki):
    async with server.wire(await server.take_seat(table, "Wen", "spectator")):
        await gm.next("presence", online=[gm.seat, aki.seat], spectators=1)
    await aki.send(op="typing")
    await gm.next("typing", seat=aki.seat)
    await aki.close()
    await gm.next("presence", online=[gm.seat], spectators=0)


async def test_a_ping_gets_a_pong(aki):
    await aki.send(op="ping")
    assert await aki.next("pong") == {"op": "pong"}


async def test_play_is_followed_by_a_signed_checkpoint(table, gm):
    await gm.say("2d6")
    checkpoint = Checkpoint(**(await gm.next("checkpoint"))["checkpoint"])
    assert checkpoint.hash == gm.entries[-1]["hash"]
    assert checkpoint.is_signed(table["table"], gm.welcome["key"])


async def test_an_offered_action_can_be_forecast(gm, aki):
    ready = gm.welcome["game"]["ready_made"][0]
    await aki.do("create_character", name="Aki's", sheet=ready["sheet"])
    character = aki.bodies()[-1]["character"]["id"]
    await gm.do("call_test", characters=[character], skill="Dodge")

    def offered():
        cards = [card for frame in aki.frames for card in frame.get("view", {}).get("cards", {}).values()]
        return [action for card in cards for action in card["actions"] if action.get("forecasts")]

    answer = await aki.ask({"op": "forecast", "id": "f", "command": (await until(offered))[0]["command"]})
    assert sum(map(Fraction, answer["forecasts"][0]["outcomes"].values())) == 1
