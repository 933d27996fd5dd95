"""The page's trust module, run in Node with no DOM, against the Python checker."""

import json
import random
import subprocess
from functools import cache

import msgspec
import pytest
from msgspec.structs import replace

from takuroku.testing import AKI, GM, WATCHER, Table, moves, played
from takuroku_events.fairness.dice import commitment_to, new_secret
from takuroku_events.log.body import WITHDRAWN, Commit, decode_body
from takuroku_events.log.entry import GENESIS, digest_of, hash_of
from takuroku_events.log.standing import Standing
from takuroku_rules.games import all_games
from takuroku_rules.notation.help import HELP
from takuroku_rules.table.chat.say import Say
from tests.events.handmade_logs import Log, found
from tests.support.browser import WEB
from tests.support.services import program


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    program("npm", "npm")
    folder = tmp_path_factory.mktemp("trust")
    bundle = [WEB / "node_modules" / ".bin" / "esbuild", *(WEB / "test").glob("*.js"), "--bundle", "--platform=node"]
    subprocess.run([*bundle, f"--outdir={folder}"], check=True, capture_output=True)

    def run(script, given=None):
        done = subprocess.run(["node", folder / script], input=msgspec.json.encode(given), capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout

    return run


@pytest.fixture(scope="module")
def page_finds(node):
    def check(logs):
        given = [{"table": Log.table, "anchor": Standing(), "lines": []} | log for log in logs]
        return [sorted(map(tuple, findings)) for findings in json.loads(node("check-logs.js", given))]

    return check


def eventful_log():
    log = Log("s1", "s2", "s10")
    log.roll("s1")
    log.pledge("s1", "s10")
    log.add(pledges=[log.new_pledge("s2")], withdrawal_hash=commitment_to(goodbye := new_secret()))
    for seat, how in ("s2", {}), ("s1", {"secret": True}), ("s1", {"missed": ("s10",)}):
        log.lock(seat)
        log.add(by="s2", text="talk goes on")
        rolled = log.roll(seat, **how)
        if "secret" in how:
            secret = rolled
    log.add(pledges=[Commit("s2", WITHDRAWN)], withdrawal=goodbye)
    log.reveal(secret)
    log.add(erase=[said := log.add(by="s1", text="日本語 🎲")])
    log.seal(said)
    return log


def places(value):
    """Every (container, key) in a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoiled(entry, chance):
    """`entry` with one value of its body changed or one of the log's fields gone."""
    body = json.loads(entry.body)
    holder, key = chance.choice(list(places(body)))
    value = holder[key]
    if holder is body and chance.random() < 0.7:
        del body[key]
    elif isinstance(value, int):
        holder[key] = value + 1
    elif isinstance(value, str):
        holder[key] = value[:-1] + ("1" if value.endswith("0") else "0")
    return replace(entry, body=json.dumps(body, ensure_ascii=False))


def rehashed(entries):
    prev = GENESIS
    for seq, entry in enumerate(entries, 1):
        digest = digest_of(entry.salt, entry.body) if entry.body else entry.digest
        hash = hash_of(Log.table, seq, entry.at, entry.audience, prev, digest)
        yield replace(entry, seq=seq, prev=prev, digest=digest, hash=hash)
        prev = hash


def tampered(entries, chance):
    entries, place = list(entries), chance.randrange(len(entries))
    entry = entries[place]
    others = [[], [entry.sealed()], [entry, entry], [replace(entry, at="2026-13-01T00:00:00.000Z")]]
    entries[place : place + 1] = (
        [spoiled(entry, chance)] if entry.body and chance.random() < 0.8 else chance.choice(others)
    )
    return list(rehashed(entries)) if chance.random() < 0.8 else entries


def test_the_page_finds_what_the_python_checker_finds_in_tampered_logs(page_finds):
    log, chance = eventful_log(), random.Random(6)
    logs = [
        log.entries,
        log.public(),
        *(tampered(chance.choice([log.entries, log.public()]), chance) for _ in range(800)),
    ]
    expected = [found(entries) for entries in logs]

    assert expected[:2] == [[], []]
    assert len({code for findings in expected for _, code in findings}) >= 20
    for here, there in zip(page_finds([{"entries": entries} for entries in logs]), expected, strict=True):
        # Past a gap in the numbers, the two may differ on which entry an erasure means.
        compared = 1 if "entry_missing" in {code for _, code in there} else None
        assert here[:compared] == there[:compared]


def test_an_honest_log_checks_from_any_anchor(page_finds):
    entries, standing, logs = eventful_log().public(), Standing(), []
    for place, entry in enumerate(entries, 1):
        standing = standing.after(entry, entry.body and decode_body(entry.body))
        logs.append({"anchor": standing, "entries": entries[place:]})
    assert page_finds(logs) == [[]] * len(entries)


def as_read_by(table, seat):
    return {"table": table.id, "entries": table.entries(seat), "lines": table.lines(seat)}


def test_no_honest_line_of_any_game_or_notation_raises_an_alarm(page_finds):
    notation = Table("plain")
    for example in *(example for example, _ in HELP if not set(example) & set(":{")), "x50 200D6", "2D100+1D4*3":
        notation.do(AKI, Say(example))
    tables = [notation, *(played(game.name, seed=6, count=400) for game in all_games())]
    logs = [as_read_by(table, seat) for table in tables for seat in (GM, WATCHER)]
    assert page_finds(logs) == [[]] * len(logs)


def test_a_line_that_shows_other_dice_than_its_entry_is_a_fault(page_finds):
    table = Table("plain")
    table.do(AKI, Say("2D6>=7"), [1, 2], fair=True)
    log = as_read_by(table, GM)
    line = log["lines"][-1]
    (row,) = line.dice
    lies = replace(line, outcome="success"), replace(line, dice=(replace(row, dice=(row.dice[1],) * 2),))
    assert page_finds([log | {"lines": [lie]} for lie in lies]) == [[(line.seq, "wrong_line")]] * 2


@cache
def defaults_of(command):

    given = (
        (f.name, f.default_factory() if callable(f.default_factory) else f.default)
        for f in msgspec.structs.fields(command)
    )
    return {name: default for name, default in given if default is not msgspec.NODEFAULT}


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_the_log_leaves_out_of_a_command_only_what_its_form_calls_implied(game):
    """The page raises the alarm over any other field that is missing from its roll."""
    table = Table(game.name, seed=6)
    for _ in moves(table, 150):
        for view in map(table.view, (GM, AKI)):
            on_cards = [action for card in view.cards.values() for action in card.actions]
            on_sheets = [action for shown in view.characters.values() for action in shown.actions.values()]
            for action in *view.actions.values(), *on_cards, *on_sheets:
                defaults = defaults_of(type(action.command))
                assert all(field.implied == defaults.get(field.name) for field in action.fields), action.label.en
