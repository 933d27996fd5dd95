import json
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from takuroku.cli.tools import odds, roll

TAKUROKU = [sys.executable, "-c", "from takuroku.cli import main; main()"]
MANUAL = (Path(__file__).parents[4] / "docs/notation.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def english_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


def takuroku(*arguments, stdin=b""):
    run = subprocess.run([*TAKUROKU, *arguments], input=stdin, capture_output=True)
    assert b"Traceback" not in run.stderr
    return run.returncode, run.stdout.decode(), run.stderr.decode()


def answers(command, *lines):
    stdin = b"\r\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
    status, output, _ = takuroku(command, "--json", "-", stdin=b"\xef\xbb\xbf" + stdin)
    assert status == 0
    return [json.loads(line) for line in output.splitlines()]


def test_roll_answers_each_line_and_goes_on_after_a_bad_one():
    bad_lines = [
        {"text": "2d6+"},
        {"text": "2d6", "dice": [1]},
        {"text": "2d6", "dice": [1, 2, 3]},
        {"text": "2d6", "dice": [1, 7]},
        {"text": "2d6", "dice": "1,2"},
        {"text": "2d6", "game": "chess"},
        {"text": "\ud800"},
        b"{",
        b'{"text": "\xff"}',
    ]
    *errors, secret, choice, speech, free = answers(
        "roll",
        *bad_lines,
        {"game": "plain", "text": "s2d6>=7 hide", "dice": [3, 4]},
        {"text": "choice[a,b]", "dice": [2]},
        {"text": "hello", "dice": []},
        {"text": "1d6"},
    )
    assert [list(error) for error in errors] == [["error"]] * len(bad_lines)
    assert secret == {"text": "(2D6>=7) ＞ 7[3,4] ＞ 7 ＞ 成功", "total": 7, "outcome": "success", "secret": True}
    assert choice == {"text": "(choice[a,b]) ＞ b", "total": None, "outcome": None, "secret": False}
    assert speech == {"speech": True}
    assert 1 <= free["total"] <= 6


def test_odds_answers_each_line_with_fractions_that_sum_to_one():
    certain, speech, untargeted, quick = answers(
        "odds", {"text": "1d6>0"}, {"text": "hello"}, {"text": "2d6"}, {"game": "cthulhutech", "text": "3D10+5>=12"}
    )
    assert certain == {"outcomes": {"success": "1"}}
    assert list(speech) == list(untargeted) == ["error"]
    assert sum(map(Fraction, quick["outcomes"].values())) == 1
    assert quick["outcomes"]["fumble"] == "7/250"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["roll", "hello"], "not dice notation"),
        (["roll", "2d6", "--dice", "4,x"], "whole numbers"),
        (["roll", "999d6", "--json"], "200 dice"),
        (["odds", "2d6"], "need a target"),
    ],
)
def test_unusable_input_exits_with_2_and_the_cause(arguments, cause):
    status, _, problem = takuroku(*arguments)
    assert status == 2
    assert cause in problem


@pytest.mark.parametrize("example", re.findall("takuroku (.*)", roll.run.__doc__ + odds.run.__doc__))
def test_every_example_in_the_help_works(example):
    status, output, _ = takuroku(*shlex.split(example))
    assert status == 0
    assert "＞" in output or "%" in output


@pytest.mark.parametrize(("example", "shown"), re.findall(r"^\$ takuroku (.*)\n([^$`]*)", MANUAL, re.MULTILINE))
def test_every_example_in_the_manual_prints_what_it_shows(example, shown):
    assert takuroku(*shlex.split(example))[1].split() == shown.split()


def test_a_plain_roll_loads_neither_the_server_nor_the_tables_rules():
    code = "import sys, takuroku.cli.tools.roll; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sqlalchemy", "starlette", "takuroku_rules.core.game", "rich.console"} & set(loaded)
