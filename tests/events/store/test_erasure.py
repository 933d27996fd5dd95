"""Deleted text leaves the files also where SQLite does not overwrite it by default, as Debian's build does."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from takuroku_events.store import open_store
from takuroku_events.store.file_copy import copy_file
from tests.events.store.writers import Writer

ROOT = Path(__file__).parents[3]
CONDA_SQLITE = ROOT / ".venv-sqlite/lib/libsqlite3.so.0"


def remove_and_erase(folder):
    """Remove a table whose rows lie among another's, then erase messages of the other, and look for what is left."""
    chance, place = random.Random(1), folder / "store.db"
    with open_store(place) as store:
        kept, removed = Writer.started(store), Writer.started(store, "removed")
        for seq in range(2, 402):
            size = chance.choice([1, 10, 30, 100, 1000])
            store.commit([kept.append(f"<{seq}>" * size), removed.append("REMOVED" * chance.choice([1, 10, 100]))])
        store.remove_table("removed")
        erased = sorted([2, *chance.sample(range(3, 402), 200)])
        for seq in erased:
            store.commit([kept.append("erased", erase=[seq])])
        copy_file(place, folder / "copy.db")
    for file in place, folder / "copy.db":
        content = file.read_bytes()
        assert [seq for seq in range(2, 402) if f"<{seq}>".encode() not in content] == erased
        assert b"REMOVED" not in content


def test_on_this_sqlite_with_its_default_turned_off(tmp_path, monkeypatch):
    def connect(*arguments, **options):
        connection = sqlite3.Connection(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF").fetchall()
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)
    remove_and_erase(tmp_path)


def test_on_conda_forges_sqlite(tmp_path):
    if not CONDA_SQLITE.exists():
        is_expected = os.environ.get("CI") == "true" and shutil.which("micromamba")
        (pytest.fail if is_expected else pytest.skip)(f"{CONDA_SQLITE} is missing. .ci/run gets it with micromamba.")
    environment = os.environ | {"LD_PRELOAD": str(CONDA_SQLITE)}
    command = [sys.executable, "-m", "tests.events.store.test_erasure", tmp_path]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "secure_delete: 0\n"), done.stderr


if __name__ == "__main__":
    print("secure_delete:", *sqlite3.connect(":memory:").execute("PRAGMA secure_delete").fetchone())
    remove_and_erase(Path(sys.argv[1]))
