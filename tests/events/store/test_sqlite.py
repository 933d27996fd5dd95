import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from takuroku_events.store import Committed, Snapshot, StoreDamaged, StoreUnavailable, open_store
from tests.events.store.writers import Writer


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


def test_any_copy_counts_as_restored_but_a_renamed_folder_does_not(tmp_path):
    def restored(folder):
        with open_store(folder / "store.db") as store:
            return store.restored_tables()

    (live := tmp_path / "live").mkdir()
    with open_store(live / "store.db") as store:
        Writer.started(store)
    copy = shutil.copytree(live, tmp_path / "copy")
    renamed = live.rename(tmp_path / "renamed")
    assert (restored(renamed), restored(copy)) == ([], ["t"])
    assert restored(shutil.copytree(copy, renamed, dirs_exist_ok=True)) == ["t"]


def test_a_file_that_is_no_database_is_left_alone(place):
    place.write_text("my novel" * 100)
    with pytest.raises(StoreDamaged):
        open_store(place)
    assert place.read_text() == "my novel" * 100
