"""Marked secrets are planted in random games, and all that each seat can get is searched for them.

Who may know a mark is worked out from the commands that were sent, never from what the server says of its entries.
"""

import json
import re
from io import BytesIO
from random import Random

import pytest

from takuroku.testing.bots import WORDS, plain
from takuroku_events.store import open_store
from takuroku_projections.explain import explanation_of
from takuroku_projections.exports import FORMATS
from takuroku_projections.replay.moments import view_at
from takuroku_projections.replay.statistics import statistics_of
from takuroku_projections.replay.summary import summary_of
from takuroku_projections.verification.archive_log import ArchiveLog
from takuroku_rules.games import PACKAGES
from tests.safety.fuzzing import SEEDS
from tests.safety.live_game import live_game
from tests.safety.permissions import ROUTES, T
from tests.support.server import SECRET, ServerProcess

MOVES = 200
MARK = re.compile(r"(?i:hush)\d+x|\b9876\d\d(?=\d{3}\b)|\b[0-9a-f]{32,64}\b")
"""A word, the leading digits of a number that play nudges, or a seed, nonce, salt or token."""
SHEET_WORK = re.compile(r"set_|describe_character|add_effect|change_resource|grant_power")


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("secrets"), limit="rate_factor=1000", secret=SECRET) as running:
        yield running


class Planter:
    def __init__(self, live):
        self.live, self.gm = live, live.gm.seat
        self.readers = {}
        """Of each mark."""
        self.topics = {}
        """The marks of each hidden character, by its id, and of each secret message or roll, by its `seq`."""
        self.count, self.numbers = 0, (f"9876{place:02}" for place in range(100))

    def word(self):
        self.count += 1
        return f"hush{self.count}x"

    def plant(self, topic, readers, marks):
        self.topics.setdefault(topic, set()).update(marks)
        self.readers |= dict.fromkeys(marks, readers)

    def publish(self, marks):
        for mark in marks:
            self.readers.pop(mark, None)

    async def play(self, wire, command):
        kind, about = command["type"], command.get("character", command.get("seq"))
        if kind in ("reveal", "show_character") and self.live.random.random() < 0.7:
            return
        if kind == "say":
            await self.say(wire, command)
        elif about in self.topics and (SHEET_WORK.match(kind) or kind == "amend_message"):
            await self.add_to(about, wire, command)
        elif "seq" in await self.send(wire, command):
            # A seat that picks something from a hidden sheet for an open check has chosen to show it.
            self.publish(MARK.findall(json.dumps(command)))
            if kind in ("reveal", "show_character"):
                self.publish(self.topics.pop(about))
            for character, shown in self.live.view(self.live.gm)["characters"].items():
                if shown["character"].get("hidden") and character not in self.topics:
                    await self.fill_sheet(character)

    async def send(self, wire, command):
        self.start = self.live.head
        return await self.live.send(wire, command)

    async def say(self, wire, command):
        readers = {wire.seat, *command.get("whisper", [self.gm])}
        if not (command.get("whisper") or command["tab"] == "gm" or command["text"].startswith("S2D6")):
            await self.send(wire, command)
            return
        marks = [self.word()]
        if "seq" in await self.send(wire, command | {"text": f"{command['text']} {marks[0]}"}):
            sealed = [e for e in wire.entries if e["seq"] > self.start and marks[0] in e.get("body", "")]
            if command.get("character") in self.topics and command["text"].startswith(":"):
                readers = {self.gm}
            draw = json.loads(sealed[0]["body"]).get("draw")
            marks += [sealed[0]["salt"], *((draw["seed"], draw["nonce"]) if draw else ())]
            self.plant(sealed[0]["seq"], readers, marks)

    async def add_to(self, topic, wire, command):
        marks = {field: self.word() for field, value in command.items() if value in WORDS}
        if "seq" in await self.send(wire, command | marks):
            readers = {self.gm} if isinstance(topic, str) else self.readers[min(self.topics[topic])]
            self.plant(topic, readers, marks.values())

    async def fill_sheet(self, character):
        number = next(self.numbers)
        self.plant(character, {self.gm}, [number])
        word, value = WORDS[0], int(number + "500")
        rows = [listing["key"] for listing in self.live.gm.welcome["game"]["layout"].get("lists", ())]
        for edit in [
            {"type": "describe_character", "memo": word, "palette": word},
            {"type": "set_param", "label": word, "value": word},
            {"type": "set_resource", "label": word, "resource": {"value": value}},
            {"type": "set_points", "points": value, "reason": word},
            {"type": "set_initiative", "initiative": value},
            {"type": "add_effect", "label": word, "until": word},
            *({"type": "set_row", "listing": listing, "row": word, "cells": {}} for listing in rows),
        ]:
            await self.add_to(character, self.live.gm, edit | {"character": character})


async def ask_for_odds(live):
    for wire in live.wires[1:3]:
        for card in live.view(wire)["cards"].values():
            for action in [action for action in card.get("actions", ()) if action.get("forecasts")][:2]:
                await wire.ask({"op": "forecast", "id": "odds", "command": action["command"]})


async def probe(wire, topics):
    """A refusal about a secret must be the very one that is given about nothing."""
    for topic in topics:
        kinds, field, nothing = ("reveal", "erase_message"), "seq", 10**9
        if isinstance(topic, str):
            kinds, field, nothing = ("remove_character", "mark_acted"), "character", "c0"
        for kind in kinds:
            real, absent = [await wire.command(kind, **{field: about}) for about in (topic, nothing)]
            assert real["text"] == absent["text"]


async def everything_served(server, seat, seqs, characters):
    queries = {
        "export": [{"format": format, "secrets": "true"} for format in FORMATS],
        "log": [{"limit": 1_000}],
        "replay": [{"limit": 1_000}],
        "search": [{"q": "hush"}, {"kind": "roll"}, *({"character": character} for character in characters)],
        "characters/{character}": [{"format": "ccfolia"}, {"format": "takuroku"}],
    }
    texts = []
    for path in [name.removeprefix(f"GET {T}/") for name in ROUTES if name.startswith(f"GET {T}/")]:
        for place in characters if "{character}" in path else seqs if "{" in path else [""]:
            for query in queries.get(path, [{}]):
                response = await server.read(seat, re.sub(r"{\w+}", str(place), path), **query)
                assert response.status_code in (200, 400, 401, 403, 404), (path, place, response.text)
                texts += [response.text, str(response.headers)]
    async with server.wire(seat, after=0) as again:
        return texts + again.texts


async def require_nothing_beyond_the_archive(server, seat, rolls):
    """A die's face bears no mark. So what is worked out for a seat must follow from the entries that it may read."""
    with ArchiveLog(BytesIO(await server.archive(seat))) as log:
        expected = {"statistics": statistics_of(log), f"moments/{log.head}": {"view": view_at(log, log.head)}}
        expected["summary"] = summary_of(log)
        expected |= {f"why/{seq}": explanation_of(log, seq) for seq in rolls}
    for path, projection in expected.items():
        assert (await server.read(seat, path)).json() == plain(projection), path


def marks_in(texts):
    return {mark.lower() for text in texts for mark in MARK.findall(text)}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", PACKAGES)
async def test_no_seat_finds_a_secret_that_is_not_its_own(process, game, seed):
    random = Random(f"{game} {seed}")
    with open_store(process.folder.database) as store:
        async with live_game(process, game, random) as live:
            planter, table = Planter(live), live.seats[0]["table"]
            await planter.play(live.gm, {"type": "start_session"})
            await planter.play(live.gm, {"type": "create_character", "name": "Lurker", "hidden": True})
            for ready in live.gm.welcome["game"]["ready_made"][:1]:
                await planter.play(live.gm, {"type": "take_ready_made", "key": ready["key"], "hidden": True})
            for move in range(MOVES):
                read = [len(wire.texts) for wire in live.wires]
                wire, command = live.next_move()
                if command["type"] != "open_secret_rolls":
                    await planter.play(wire, command)
                news = [text for wire, start in zip(live.wires, read, strict=True) for text in wire.texts[start:]]
                assert not any(unspent in text for unspent in store.seeds(table).values() for text in news)
                if move % 20 == 0:
                    await ask_for_odds(live)
            for wire in live.wires[1:]:
                unread = [t for t, marks in planter.topics.items() if is_kept_from(wire.seat, planter, marks)]
                await probe(wire, unread)
        credentials = {*store.seeds(table).values(), *(seat["token"] for seat in live.seats)}

    assert planter.readers.keys() <= marks_in(text for wire in live.wires for text in wire.texts)
    assert len(planter.readers) > 10
    characters = [topic for topic in planter.topics if isinstance(topic, str)]
    secrets = [topic for topic in planter.topics if isinstance(topic, int)]
    open_rolls = [entry["seq"] for entry in live.wires[-1].entries if '"draw"' in entry.get("body", "")]
    seqs = {live.head, *secrets[:2], *(seq + 1 for seq in secrets[:2]), *open_rolls[:3]}
    for seat, wire in zip(live.seats, live.wires, strict=True):
        found = marks_in(wire.texts + await everything_served(process, seat, seqs, characters[:2]))
        forbidden = {mark for mark, readers in planter.readers.items() if wire.seat not in readers} | credentials
        invites = set() if wire is live.gm else set(live.seats[0]["invites"].values())
        assert found & (forbidden | invites) == set(), wire.seat
    # "Why?" leaves out BCDice's chances when the machine is too busy to count them in time.
    by_bcdice = {entry["seq"] for entry in live.wires[-1].entries if '"bcdice":"' in entry.get("body", "")}
    await require_nothing_beyond_the_archive(process, live.seats[1], sorted({*open_rolls} - by_bcdice)[-3:])

    published = [(await process.read(live.seats[0], "export", format=format)).text for format in FORMATS]
    operators = [process.output(), (await process.request("GET", "/metrics")).raise_for_status().text]
    assert table in operators[0]
    assert process.host_key not in operators[0]
    assert marks_in(published + operators) & {*planter.readers, *credentials, *invites} == set()


def test_the_servers_secret_is_never_printed(process):
    assert SECRET not in process.output()


def is_kept_from(seat, planter, marks):
    return any(seat not in planter.readers.get(mark, [seat]) for mark in marks)
