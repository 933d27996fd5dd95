import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import pytest

from takuroku_events.store import Committed, Snapshot, StoreDamaged, StoreMissing, StoreUnavailable, open_store
from tests.events.store.writers import Writer, direct


@pytest.fixture
def place(tmp_path):
    return tmp_path / "store.db"


def on_disk(place):
    """Read by another process, since closing a file here would drop this one's locks on it."""
    script = "import sys; [sys.stdout.buffer.write(open(name, 'rb').read()) for name in sys.argv[1:]]"
    return subprocess.check_output([sys.executable, "-S", "-c", script, *place.parent.iterdir()])


def test_the_files_are_private(store, place):
    Writer.started(store)
    assert {stat.S_IMODE(file.stat().st_mode) for file in place.parent.iterdir()} == {0o600}


def test_erased_text_leaves_the_files(store, place):
    chance, writer = random.Random(1), Writer.started(store)
    for seq in range(2, 402):
        text = f"<{seq}>" * chance.choice([1, 10, 100, 100, 3000])
        store.commit([writer.append(text, snapshot=Snapshot(seq, "v", text.encode()))])
    erased = [2, *chance.sample(range(3, 402), 300)]
    for seq in erased:
        store.commit([writer.append("erased", erase=[seq])])
    files = on_disk(place)
    assert [seq for seq in range(2, 402) if f"<{seq}>".encode() not in files] == sorted(erased)


def test_a_long_read_only_delays_the_scrubbing(store, place):
    writer = Writer.started(store)
    store.commit([writer.append("CANARY")])
    with closing(sqlite3.connect(place)) as backup:
        backup.executescript("BEGIN; SELECT * FROM entries")
        assert store.commit([writer.append("erased", erase=[2])]) == [Committed()]
        assert b"CANARY" in on_disk(place)
    store.tidy()
    assert b"CANARY" not in on_disk(place)


def test_a_removed_table_leaves_the_files(store, place):
    writer, other = Writer.started(store), Writer.started(store, "other")
    for size in range(1, 200):
        store.commit([writer.append("CANARY" * size, seeds={"a": "CANARY"}), other.append("x" * size)])
    store.remove_table("t")
    assert b"CANARY" not in on_disk(place)
    with closing(sqlite3.connect(place)) as connection:
        assert connection.execute("PRAGMA freelist_count").fetchone() == (0,)
    assert store.commit([other.append("play goes on")]) == [Committed()]
    assert (store.read("other"), store.restored_tables()) == (other.stored, [])


def test_a_full_disk_refuses_and_corrupts_nothing(store, place):
    resource = pytest.importorskip("resource")
    writer, limits = Writer.started(store), resource.getrlimit(resource.RLIMIT_FSIZE)
    append = writer.append("CANARY" * 2_000_000, command=("a", "1"), seeds={"a": "CANARY"})
    resource.setrlimit(resource.RLIMIT_FSIZE, (8_000_000, limits[1]))
    try:
        with pytest.raises(StoreUnavailable, match="disk is full") as refusal:
            store.commit([append])
        assert (store.read("t"), store.seeds("t"), refusal.value.retry) == (writer.stored[:1], {}, True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert store.commit([append]) == [Committed()]
    assert (store.read("t"), store.faults()) == (writer.stored, [])


def restored(place):
    with open_store(place) as store:
        return store.restored_tables()


@pytest.fixture
def live(tmp_path):
    """A store that has been played in since its folder was copied to `old`."""
    (place := tmp_path / "live/store.db").parent.mkdir()
    with open_store(place) as store:
        writer = Writer.started(store)
    shutil.copytree(place.parent, tmp_path / "old")
    with open_store(place) as store:
        store.commit([writer.append("roll")])
    return place


def test_a_copy_counts_as_restored_but_a_renamed_folder_does_not(live, tmp_path):
    assert restored(tmp_path / "old/store.db") == ["t"]
    assert restored(live.parent.rename(tmp_path / "renamed") / "store.db") == []


@pytest.mark.parametrize(
    "command", ["cp -a old/. live", "cp -p old/store.db live", "rm -r live; cp -a old live", "mv old/store.db live"]
)
def test_an_older_copy_that_is_put_in_its_place_counts_as_restored(live, tmp_path, command):
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    assert restored(live) == restored(live) == ["t"]


@pytest.mark.parametrize(
    "command", ["chmod -R g+r live", "chown -R $(id -u) live", "touch live/*", "cp -al live links"]
)
def test_housekeeping_is_no_sign_of_a_restore(live, tmp_path, command):
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    assert restored(live) == []


@pytest.mark.parametrize(("inode_offset", "expected"), [(0, []), (1, ["t"])])
def test_a_store_of_the_first_release_is_at_home_in_the_same_file(place, inode_offset, expected):
    with open_store(place) as store:
        Writer.started(store)
    for marker in place.parent.glob("*-run-*"):
        marker.unlink()
    with direct(place) as connection:
        connection.exec_driver_sql("PRAGMA user_version = 0")
        connection.exec_driver_sql(f"UPDATE tables SET home = '{place.stat().st_ino + inode_offset} 1798760000000'")
    assert restored(place) == restored(place) == expected


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_bytes(b"")])
def test_a_lost_store_is_not_made_anew(live, lose):
    lose(live)
    before = sorted(live.parent.iterdir())
    with pytest.raises(StoreMissing, match=r"store\.db is missing or empty"):
        open_store(live)
    assert sorted(live.parent.iterdir()) == before


def test_nothing_more_is_acknowledged_once_the_open_file_is_found_deleted(store, place):
    writer = Writer.started(store)
    place.unlink()
    store.tidy()
    with pytest.raises(StoreMissing):
        store.commit([writer.append("roll")])


@pytest.mark.skipif(sqlite3.sqlite_version_info >= (3, 51, 3), reason="This SQLite needs no such lock.")
def test_a_checkpoint_never_runs_beside_a_commit(store, place):
    """SQLite alone would give up waiting for the writer, and then checkpoint anyway."""
    store.commit([Writer.started(store).append("CANARY")])
    with open_store(place) as other, ThreadPoolExecutor(1) as thread:
        with store._backend.writing():
            scrubbing = thread.submit(other._backend.scrub, erased=True)
            assert not wait([scrubbing], timeout=0.5).done
        scrubbing.result()
        assert place.with_name("store.db-wal").stat().st_size == 0


def test_a_file_that_is_no_database_is_left_alone(place):
    place.write_text("my novel" * 100)
    with pytest.raises(StoreDamaged):
        open_store(place)
    assert place.read_text() == "my novel" * 100
