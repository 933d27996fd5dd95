"""Installed away from the checkout, the product has all that it needs: its migrations, templates and page."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.support.server import ServerProcess

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The files that git would hold, committed in a repository of their own."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--quiet", "-m", "All", cwd=copy)
    return copy


def a_wheel(repository, tmp_path):
    run(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path / "dist",
        cwd=repository,
    )
    return next((tmp_path / "dist").glob("*.whl"))


def a_git_url(repository, tmp_path):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [a_wheel, a_git_url])
def test_the_demo_runs_and_the_page_is_served(source, repository, tmp_path):
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment, cwd=tmp_path)
    # The dependencies are borrowed, so that no network is needed. A path file doesn't pass on the editable install.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, takuroku = environment / "bin/python", environment / "bin/takuroku"
    offline = "--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"
    run(python, "-m", "pip", "install", *offline, source(repository, tmp_path), cwd=tmp_path)
    shutil.rmtree(repository)
    assert str(environment) in run(python, "-c", "import takuroku_server as s; print(s.__file__)", cwd=tmp_path)

    run(takuroku, "demo", "--game", "cthulhutech", "--out", "demo.jsonl", cwd=tmp_path)
    run(takuroku, "verify", "demo.jsonl", cwd=tmp_path)
    run(takuroku, "export", "demo.jsonl", "--format", "html", "--out", "demo.html", cwd=tmp_path)
    server = ServerProcess(tmp_path / "server")
    server.command[0] = os.fspath(takuroku)
    with server, httpx.Client(base_url=server.url, trust_env=False) as http:
        files = re.findall(r'(?:src|href)="([^":]+)"', http.get("/").raise_for_status().text)
        assert any(".js" in file for file in files)
        assert all(http.get(file).is_success for file in files)
