"""Both stores on a small, real filesystem."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from random import Random

import psycopg
import pytest
import sqlalchemy

from takuroku_events.store import Committed, Snapshot, StoreUnavailable, TableRecord, compaction, open_store, schema
from tests.events.store.test_sqlite import on_disk
from tests.events.store.writers import Writer, direct
from tests.support.disks import MIB, small_disk


@pytest.fixture
def disk():
    with small_disk(16 * MIB) as disk:
        yield disk


@pytest.fixture
def place(disk):
    return disk.folder("data") / "store.db"


def write(store, writer, text, size):
    """About `size` bytes, in entries of many lengths. A refused entry is not kept."""
    random = Random(size)
    while size > 0:
        texts = [text + random.randbytes(random.choice([20, 200, 2000, 9000])).hex() for _ in range(8)]
        trial = writer.rival()
        assert store.commit([trial.append(*texts, command=("a", texts[0]))]) == [Committed()]
        writer.stored, size = trial.stored, size - sum(map(len, texts))


def write_until_refused(store, writer):
    with pytest.raises(StoreUnavailable, match="disk is full"):
        write(store, writer, "CANARY", 100 * MIB)


def schema_changes(place):
    """SQLite counts a VACUUM as one."""
    with direct(place) as connection:
        return connection.exec_driver_sql("PRAGMA schema_version").scalar_one()


def rows_of(place, table):
    with direct(place) as connection:
        return sum(len(connection.execute(p.select().where(p.c.table_id == table)).all()) for p in schema.PARTS)


@pytest.mark.parametrize("kept_size", [MIB // 10, 9 * MIB], ids=["room to rewrite", "no room to rewrite"])
def test_play_stops_short_of_a_full_disk_and_a_removal_gives_the_space_back(store, place, disk, kept_size):
    removed, kept = Writer.started(store, "removed"), Writer.started(store, "kept")
    store.try_writing()
    write(store, removed, "CANARY", MIB)
    write(store, kept, "", kept_size)
    write_until_refused(store, removed)
    free = disk.free
    assert free > MIB
    assert store.remove_table("removed")
    assert disk.free - free > 0.9 * sum(len(stored.entry.body) for stored in removed.stored)
    write(store, kept, "", MIB)
    assert (list(store.scan("kept")), store.faults(), rows_of(place, "removed")) == (kept.stored, [], 0)


@pytest.mark.parametrize("reopened", [False, True])
def test_a_table_is_removed_from_a_disk_that_another_program_has_filled(place, disk, reopened):
    store = open_store(place)
    removed, kept = Writer.started(store, "removed"), Writer.started(store, "kept")
    store.try_writing()
    write(store, removed, "CANARY", 6 * MIB)
    store.commit([removed.append("x", snapshot=Snapshot(2, "v", b"CANARY" * 100_000), seeds={"a": "CANARY"})])
    if reopened:
        store.close()
    disk.fill()
    with open_store(place) if reopened else store as store:
        write_until_refused(store, kept)
        assert store.remove_table("removed")
        assert disk.free > 5 * MIB
        assert b"CANARY" not in on_disk(place)
        write(store, kept, "", MIB)
        assert (list(store.scan("kept")), store.faults()) == (kept.stored, [])


def test_a_store_that_cannot_shrink_plays_on_in_the_space_of_a_removed_table(place, disk, monkeypatch):
    with monkeypatch.context() as as_the_first_release:
        as_the_first_release.setattr(compaction, "SHRINKABLE", "auto_vacuum = NONE")
        open_store(place).close()
    with open_store(place) as store:
        removed, kept = Writer.started(store, "removed"), Writer.started(store, "kept")
        write(store, kept, "", 7 * MIB)
        write_until_refused(store, removed)
        store.remove_table("removed")
        write(store, kept, "", 2 * MIB)
        assert list(store.scan("kept")) == kept.stored


def test_a_rewrite_that_had_no_room_is_made_once_there_is_some(store, place, disk):
    removed, kept = Writer.started(store, "removed"), Writer.started(store, "kept")
    for _ in range(150):
        store.commit([removed.append("CANARY" * 50), kept.append("x" * 300, "y" * 20_000)])
    disk.fill(leaving=MIB)
    store.remove_table("removed")
    rewrites = schema_changes(place)
    store.tidy()
    assert schema_changes(place) == rewrites
    disk.clear()
    store.tidy()
    store.tidy()
    assert schema_changes(place) == rewrites + 1
    assert b"CANARY" not in on_disk(place)


def test_a_removal_that_fails_eats_nothing_and_is_finished_later(store, place, disk):
    """A reader that stays keeps the journal from being emptied."""
    write_until_refused(store, Writer.started(store, "removed"))
    free = disk.free
    with closing(sqlite3.connect(place)) as backup:
        backup.executescript("BEGIN; SELECT * FROM entries")
        assert store.remove_table("removed")
        assert (store.tables(), rows_of(place, "removed") > 0) == ([], True)
    store.tidy()
    assert (rows_of(place, "removed"), disk.free > free + 10 * MIB) == (0, True)


def test_an_import_that_does_not_fit_leaves_the_disk_as_it_was(store, place, disk):
    store.try_writing()
    free, large = disk.free, Writer("large")
    large.append(*["x" * 900] * 20_000)
    with pytest.raises(StoreUnavailable, match="disk is full"):
        store.adopt(TableRecord("large", "game"), large.stored, [])
    assert (rows_of(place, "large"), disk.free >= free) == (0, True)


def test_a_nearly_full_disk_refuses_writes_where_no_small_one_can_be_mounted(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(total=2**40, free=free))
    free = 65 * MIB
    with open_store(tmp_path / "store.db") as store:
        writer = Writer.started(store)
        free = 63 * MIB
        write_until_refused(store, writer)
        assert store.remove_table("t")


@contextmanager
def small_postgres(postgres):
    with (
        postgres.setting("autovacuum", "off"),  # It would take locks and free space at moments of its own.
        small_disk(20 * MIB) as disk,
        postgres.database_on(disk) as url,
        open_store(url) as store,
    ):
        yield disk, url, store


@pytest.fixture
def full_postgres(postgres):
    """A store that the table "removed" has filled, the writer of another table, and another program's connection."""
    with small_postgres(postgres) as (disk, url, store):
        removed, kept = Writer.started(store, "removed"), Writer.started(store, "kept")
        write(store, removed, "", MIB)
        # As autovacuum would have. The first one needs room itself, and so can a new connection.
        postgres.run("VACUUM entries", url.rpartition("/")[2])
        store.ping()
        with psycopg.connect(url) as other_program:
            write_until_refused(store, removed)
            disk.fill()
            yield store, kept, other_program


def assert_full(store):
    with pytest.raises(StoreUnavailable, match="disk is full"):
        store.try_writing(thorough=True)


def assert_plays_on(store, kept):
    store.try_writing(thorough=True)
    write(store, kept, "", 4 * MIB)
    assert list(store.scan("kept")) == kept.stored


def test_postgresql_plays_on_in_the_space_of_a_removed_table(full_postgres):
    store, kept, _ = full_postgres
    assert_full(store)
    assert store.remove_table("removed")
    assert_plays_on(store, kept)


@pytest.mark.parametrize(
    "hindrance",
    ["LOCK entries IN SHARE UPDATE EXCLUSIVE MODE", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1"],
    ids=["the lock that autovacuum holds", "the snapshot that a backup holds"],
)
def test_postgresql_gets_back_the_space_that_a_removal_could_not_free_at_the_time(full_postgres, hindrance):
    store, kept, other_program = full_postgres
    other_program.execute(hindrance)
    assert store.remove_table("removed")
    assert_full(store)
    other_program.rollback()
    assert_plays_on(store, kept)


def test_postgresql_needs_only_a_few_blocks_to_free_a_table_that_was_never_vacuumed(postgres):
    with small_postgres(postgres) as (disk, _, store):
        removed, kept = Writer.started(store, "removed"), Writer.started(store, "kept")
        write(store, removed, "", 7 * MIB)
        spare = disk.root / "spare"
        spare.write_bytes(bytes(56 * 1024))  # Less than a trial write takes.
        store.ping()
        disk.fill()
        assert store.remove_table("removed")
        assert_full(store)
        assert_full(store)
        spare.unlink()
        assert_plays_on(store, kept)


def test_postgresql_reads_keep_their_timeout_after_a_vacuum(full_postgres):
    store, _, _ = full_postgres
    assert store.remove_table("removed")
    assert store._rows(sqlalchemy.text("SHOW statement_timeout")) == [("10s",)]
