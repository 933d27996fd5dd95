"""Damaged and forged archives, through `verify`, `replay` and `export`, which may only exit with 0, 1 or 2."""

import json
import sys
from random import Random

import pytest
from msgspec.structs import replace

from takuroku.cli import main
from takuroku.testing import AKI, GM, played
from takuroku_events.log.entry import GENESIS, hash_of, make_entry
from takuroku_projections.exports import FORMATS
from takuroku_rules.games import PACKAGES
from tests.safety.fuzzing import SEEDS, mangled, mutated

pytestmark = pytest.mark.usefixtures("capped")
MUTANTS = 24


@pytest.fixture
def takuroku(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["takuroku", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        capsys.readouterr()
        return stopped.value.code

    return run


def damaged(random, table, seat):
    lines = table.archive(seat).splitlines()
    place = random.choice([0, -1, *random.sample(range(len(lines)), 4)])
    line = lines[place]
    lines[place] = (
        mangled(random, line) if random.random() < 0.4 else json.dumps(mutated(random, json.loads(line))).encode()
    )
    return b"\n".join(lines)


def forged(random, table, seat):
    """As a host could: one body changed, and everything hashed and signed again."""
    entries = table.entries(seat)
    bodies = {entry.seq: json.loads(entry.body) for entry in entries if entry.body}
    kind = random.choice(sorted({body["type"] for body in bodies.values()}))
    seq = random.choice([seq for seq, body in bodies.items() if body["type"] == kind])
    entries[seq - 1] = replace(entries[seq - 1], body=json.dumps(mutated(random, bodies[seq], [*bodies.values()])))
    chain, prev = [], GENESIS
    for entry in entries:
        chain.append(rehashed(table, entry, prev, changed=entry.seq == seq))
        prev = chain[-1].hash
    return table.archive(entries=chain)


def rehashed(table, entry, prev, changed):
    if changed:
        return make_entry(table.id, entry.seq, entry.at, prev, entry.body, public=entry.audience == "all")
    return replace(entry, prev=prev, hash=hash_of(table.id, entry.seq, entry.at, entry.audience, prev, entry.digest))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", PACKAGES)
def test_no_archive_gives_a_traceback_and_one_that_verifies_can_be_read(takuroku, tmp_path, game, seed):
    random, table = Random(f"{game} {seed}"), played(game, seed, 80)
    file, out, verdicts = tmp_path / "archive.jsonl", tmp_path / "out", set()
    for _ in range(MUTANTS):
        file.write_bytes(random.choice([damaged, forged, forged, forged])(random, table, random.choice([GM, AKI])))
        verdicts.add(verdict := takuroku("verify", file))
        assert verdict in (0, 1, 2)
        assert (takuroku("replay", file) == 0) == (verdict == 0)
        for format in FORMATS if verdict == 0 else ["html"]:
            out.unlink(missing_ok=True)
            assert (takuroku("export", file, "--format", format, "--out", out, "--secrets") == 0) == (verdict == 0)
    assert 1 in verdicts
