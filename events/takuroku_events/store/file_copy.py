"""A consistent copy of an embedded store that may be in use."""

import sqlite3
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from takuroku_events.store.errors import StoreDamaged, refusing
from takuroku_events.store.schema import SECRET_ELSEWHERE
from takuroku_events.text import Text


class FileCopy(Struct, frozen=True):
    key: str | None
    tables: int


class Facts(Struct, frozen=True):
    key: str | None = None
    secret_elsewhere: bool = False


def read_facts(file: Path) -> Facts:
    """Neither makes a store nor upgrades one."""
    if not (file.exists() and file.stat().st_size):
        return Facts()
    with refusing(), closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", uri=True)) as store:
        if not store.execute("PRAGMA table_info(facts)").fetchall():
            return Facts()
        facts = dict(store.execute("SELECT name, value FROM facts"))
    return Facts(facts.get("key"), bool(facts.get(SECRET_ELSEWHERE)))


def copy_file(source: Path, target: Path) -> FileCopy:
    """Copy one moment of `source`, and check the copy. Its schema is left as it is, so its own release can open it.

    The main file alone lacks whatever is still in the journal, so this goes through SQLite's backup API.
    """
    with (
        refusing(),
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=rw", uri=True)) as live,
        closing(sqlite3.connect(target)) as copy,
    ):
        live.backup(copy)
        if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise StoreDamaged(Text.of(" ".join(verdict.split())))
        query = "SELECT (SELECT value FROM facts WHERE name = 'key'), (SELECT count(*) FROM tables)"
        return FileCopy(*copy.execute(query).fetchone())
