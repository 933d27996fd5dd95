"""No read holds more than a few MiB at once, on either database, and none loses an entry for that."""

import pytest

from takuroku_events.log.audience import Audience, Reader
from takuroku_events.log.entry import ENVELOPE_CHARACTERS
from takuroku_events.refusal import Refusal
from takuroku_events.store import TableRecord, open_store, reads, sizes
from tests.events.store.writers import Writer

LONG = "長" * 1_000


def test_a_read_of_large_entries_ends_early_and_a_scan_goes_on(store, monkeypatch):
    monkeypatch.setattr(reads, "READ_BYTES", 30_000)
    writer = Writer.started(store)
    store.commit([writer.append(*[LONG] * 200)])
    page = store.read("t")
    assert 10 <= len(page) <= 50
    assert page == writer.stored[: len(page)]
    assert list(store.scan("t")) == writer.stored
    assert [link.hash for link in store.links("t", 3, 190)] == [stored.entry.hash for stored in writer.stored[3:190]]


def test_sizes_are_bytes_of_utf8_and_a_reader_is_not_told_those_of_secrets(store):
    writer = Writer.started(store)
    store.commit([writer.append(LONG, thread=1), writer.append("psst", to=Audience(("a",))), writer.append("🎲")])
    bodies = {stored.entry.seq: len(stored.entry.body.encode()) for stored in writer.stored}
    assert store.size("t", 1, 4) == bodies[2] + bodies[3] + bodies[4] + 3 * ENVELOPE_CHARACTERS
    assert store.thread_size("t", 1) == bodies[2] + ENVELOPE_CHARACTERS
    assert store.readable_sizes("t", Reader("a", "player"), 0, 4) == bodies
    assert store.readable_sizes("t", Reader("b", "gm"), 1, 4) == {2: bodies[2], 4: bodies[4]}


def test_threads_too_large_to_hold_are_refused_and_never_cut_short(store, monkeypatch):
    for module in reads, sizes:
        monkeypatch.setattr(module, "MAX_THREAD_BYTES", 30_000)
    writer = Writer.started(store)
    store.commit(
        [writer.append("a", "b"), *(writer.append(*[LONG] * n, thread=t) for t, n in {1: 6, 2: 6, 3: 60}.items())]
    )
    assert store.whole_threads("t", [5, 1]) == [writer.stored[0], *writer.stored[3:9]]
    for read in lambda: store.thread("t", 3), lambda: store.whole_threads("t", [1, 2]):
        with pytest.raises(Refusal, match="30,000 bytes"):
            read()


def test_a_tail_of_large_entries_ends_early_but_always_brings_news(store):
    large, small = Writer.started(store), Writer.started(store, "small")
    store.commit([large.append(*[LONG] * 20), small.append(*"abcde")])
    assert store.tails([("t", 2), ("small", 1)], 10, 7_000) == [large.tail(2, 5), small.tail(1, 6)]
    assert store.tails([("t", 2)], 10, 1) == [large.tail(2, 3)]


def test_who_opened_a_table_moves_with_it_and_goes_with_it(store, tmp_path):
    record = TableRecord("t", "game", opener="someone")
    store.commit([Writer().append("opened", new_table=record)])
    Writer.started(store, "hosts")
    with open_store(tmp_path / "other.db") as other:
        other.copy_table(store, store.table("t"))
        assert other.tables() == [record]
    assert (store.opened_by("someone"), store.opened_by("another")) == (["t"], [])
    store.remove_table("t")
    assert store.opened_by("someone") == []
