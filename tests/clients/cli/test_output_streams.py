"""The command line where its output is not a UTF-8 terminal."""

import os
import subprocess

import pytest

from takuroku.testing import Table
from tests.support.server import TAKUROKU


@pytest.fixture
def run(tmp_path):
    (tmp_path / "session.jsonl").write_bytes(Table().archive())

    def run(arguments, stdout=subprocess.PIPE, **variables):
        environment = os.environ | {"PYTHONUNBUFFERED": ""} | variables
        command = [TAKUROKU, *arguments.split()]
        return subprocess.run(
            command, stdout=stdout, stderr=subprocess.PIPE, cwd=tmp_path, env=environment, check=False
        )

    return run


@pytest.mark.parametrize(("encoding", "arrow"), [("cp1252", "\\uff1e"), ("cp932", "＞")])
def test_what_an_encoding_lacks_is_escaped(run, encoding, arrow):
    ran = run("roll 2D6 --dice 3,4", PYTHONIOENCODING=encoding)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert f"{arrow} 7" in ran.stdout.decode(encoding)


@pytest.mark.parametrize("arguments", ["verify session.jsonl", "verify session.jsonl --json", "roll 2D6 --json"])
def test_a_closed_pipe_is_quiet_and_never_says_that_the_log_is_wrong(run, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        ran = run(arguments, stdout=pipe)
    assert (ran.returncode, ran.stderr) == (2, b"")
