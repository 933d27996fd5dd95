"""Backups of either store, and an exact account of what restoring one takes from each table."""

import shutil
import subprocess
from typing import NamedTuple

from takuroku_events.store import open_store
from tests.support.server import TAKUROKU
from tests.support.services import program


class Loss(NamedTuple):
    backed_up_at: float
    """When the backup began. Whatever was acknowledged by then must be in it."""
    kept: int
    """The backup's last entry."""
    entries: list
    """All that the store held after that one."""


class Zips:
    def __init__(self, node, file):
        self._node, self._file = node, file

    def save(self):
        _run(TAKUROKU, "backup", "--out", self._file, "--data", self._node.folder.path, env=self._node.environment)

    def replace_the_store(self):
        folder = self._node.folder.path
        for part in list(folder.iterdir()):
            shutil.rmtree(part) if part.is_dir() else part.unlink()
        _run(TAKUROKU, "restore", self._file, "--data", folder, env=self._node.environment)


class Dumps:
    def __init__(self, postgres, url, file):
        self._postgres, self._url, self._file = postgres, url, file

    def save(self):
        _run(program("pg_dump", "postgresql"), "--format=custom", "--compress=0", f"--file={self._file}", self._url)

    def replace_the_store(self):
        name, run = self._url.rpartition("/")[2], self._postgres.run
        same_disk = f"TABLESPACE {name}" if run(f"SELECT 1 FROM pg_tablespace WHERE spcname = '{name}'") else ""
        run(f"DROP DATABASE {name} WITH (FORCE)")
        run(f"CREATE DATABASE {name} OWNER takuroku {same_disk}")
        pg_restore = program("pg_restore", "postgresql")
        _run(pg_restore, "--no-owner", "--single-transaction", f"--dbname={self._url}", self._file)


def heads(database):
    with open_store(database) as store:
        return store.heads([record.id for record in store.tables()])


def restore(backups, database, heads_before, backed_up_at):
    """Return each table's `Loss`. No node may be running, and `heads_before` were read before the backup began."""
    before = _entries_after(database, heads_before)
    backups.replace_the_store()
    restored = _entries_after(database, heads_before)
    losses = {}
    for table, head in heads_before.items():
        kept = {entry.hash for entry in restored[table]}
        lost = [entry for entry in before[table] if entry.hash not in kept]
        losses[table] = Loss(backed_up_at, head + len(before[table]) - len(lost), lost)
    return losses


def _entries_after(database, heads):
    with open_store(database) as store:
        return {table: [stored.entry for stored in store.scan(table, head)] for table, head in heads.items()}


def _run(*command, env=None):
    ended = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert ended.returncode == 0, ended.stdout + ended.stderr
