"""What every store does, on SQLite and on PostgreSQL alike."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from takuroku_events.log.audience import Audience, Stored
from takuroku_events.log.checkpoint import Signer
from takuroku_events.log.entry import ChainLink, make_entry
from takuroku_events.refusal import Refusal
from takuroku_events.store import (
    Answer,
    Append,
    Committed,
    Committer,
    Conflict,
    Credential,
    Duplicate,
    Gone,
    OpenLock,
    Snapshot,
    TableRecord,
    open_store,
    schema,
)
from tests.events.handmade_logs import AT
from tests.events.store.writers import Writer, direct

ODD = "NUL\0 \u2028\u2029\r\n \u202e 🎲 '; %s :x \\u0000 \\"


def rows_in(place):
    with direct(place) as connection:
        counts = {
            name: connection.scalar(select(func.count()).select_from(t)) for name, t in schema.metadata.tables.items()
        }
    return {name: count for name, count in counts.items() if count}


def everything(writer):
    return writer.append(
        "all at once",
        command=("a", "1"),
        seeds={"a": "seed"},
        credentials=[Credential.for_seat("token", writer.table, "a")],
        lock=OpenLock(2, b"\0\xff"),
        answers=[Answer(2, "b", "share", "pledge")],
        snapshot=Snapshot(2, "v", b"\0\xff"),
    )


def test_entries_come_back_as_they_went_in_after_a_restart(store, place):
    writer = Writer.started(store)
    store.commit([writer.append(ODD, "x" * 300_000), writer.append("psst", to=Audience(("a",), gm=True), thread=2)])
    with open_store(place) as again:
        assert again.read("t") == writer.stored
        assert (again.tables(), again.restored_tables()) == ([TableRecord("t", "game")], [])


def test_ranges_threads_and_heads_are_read(store):
    writer = Writer.started(store)
    Writer.started(store, "other")
    store.commit([writer.append(*["talk"] * 2100), writer.append("a", "b", thread=7), writer.append("c", thread=8)])
    assert list(store.scan("t")) == writer.stored
    assert list(store.scan("t", 5, 1005)) == writer.stored[5:1005]
    assert store.read("t", 3, limit=2) == writer.stored[3:5]
    assert [stored.entry.seq for stored in store.thread("t", 7)] == [7, 2102, 2103]
    assert (store.threads_past("t", 2102, 6, 8), store.threads_past("t", 2103, 0, 8)) == ({7, 8}, {8})
    assert store.threads_past("t", 100, 7, 7) == store.threads_past("other", 0, 0, 10**30) == set()
    assert store.heads(["t", "other", "none"]) == {"t": 2104, "other": 1}
    assert (store.read("t", 10**30), store.read("t", -(10**30), 1)) == ([], writer.stored[:1])


def test_the_ends_of_many_logs_are_read_at_once(store):
    long, short = Writer.started(store, "long"), Writer.started(store, "short")
    store.commit([long.append(*"abcdefghijk", thread=1), short.append("a")])
    starts = [("long", 9), ("gone", 1), ("short", 1), ("long", 0), ("short", 3)]
    assert store.tails(starts, 3) == [long.tail(9, 11), [], short.tail(1, 2), long.stored[:3], []]


def test_the_loser_of_a_race_writes_nothing_and_fails_no_other_table(store, place):
    writer, bystander = Writer.started(store), Writer.started(store, "other")
    loser = everything(writer.rival())
    results = store.commit([writer.append("first"), loser, bystander.append("elsewhere")])
    assert results == [Committed(), Conflict(), Committed()]
    assert store.commit([loser]) == [Conflict()]
    assert rows_in(place) == {"tables": 2, "entries": 4}


def test_entries_may_leave_no_gap_and_follow_no_other_history(store):
    writer = Writer.started(store)
    rival = writer.rival()
    rival.append("never stored")
    after_it = rival.append("next")
    assert store.commit([after_it, writer.append("stored"), after_it]) == [Conflict(), Committed(), Conflict()]


def test_a_command_is_committed_once_and_a_resend_gets_the_first_ack(store):
    writer, bystander = Writer.started(store), Writer.started(store, "other")
    command = ("a", ODD + "\ud800" + "x" * 10_000)
    first = writer.append("roll", "notice", command=command)
    decided_again = writer.rival().append("roll", command=command, seeds={"a": "seed"})
    assert store.commit([first, decided_again]) == [Committed(), Duplicate(3)]
    assert store.commit([first]) == [Duplicate(3)]
    assert store.commit([decided_again, bystander.append("x", command=command)]) == [Duplicate(3), Committed()]
    assert store.commit([writer.append("another seat's", command=("b", command[1]))]) == [Committed()]
    assert (store.acked("t", *command), store.acked("t", "a", "new")) == (3, None)
    assert (store.read("t"), store.seeds("t")) == (writer.stored, {})


def test_a_table_that_is_not_there_is_gone(store):
    assert store.commit([Writer().append("hello"), Append("t", seeds={"a": "seed"})]) == [Gone(), Gone()]
    assert [store.table(name) for name in ("t", ODD, "\ud800")] == [None] * 3


def test_each_seat_keeps_its_latest_seed(store):
    writer = Writer.started(store)
    store.commit([writer.append("x", seeds={"a": "1", "b": "2", "c": "3"}), writer.append("x", seeds={"a": "4"})])
    store.commit([writer.append("x", seeds={"b": "5", "c": None})])
    assert store.seeds("t") == {"a": "4", "b": "5"}


def test_tokens_are_stored_hashed_and_can_be_replaced(store, place):
    Writer.started(store), Writer.started(store, "other")
    seats = [Credential.for_seat(token, "t", token[0]) for token in ("a-phone", "a-laptop", "b-phone")]
    invites = [Credential.for_invite(role, "t", role) for role in ("player", "spectator")]
    elsewhere = Credential.for_seat("a-elsewhere", "other", "a")
    store.commit([Append("t", credentials=seats + invites), Append("other", credentials=[elsewhere])])
    assert [store.credential("a-laptop"), store.credential("player"), store.credential("\0\ud800")] == [
        seats[1],
        invites[0],
        None,
    ]
    renewed = [Credential.for_invite("renewed", "t", "player")]
    store.commit([Append("t", revoke_seats=["a"], revoke_invites=["player"], credentials=renewed)])
    tokens = ["a-phone", "a-laptop", "b-phone", "a-elsewhere", "player", "spectator", "renewed"]
    assert [token for token in tokens if store.credential(token)] == ["b-phone", "a-elsewhere", "spectator", "renewed"]
    with direct(place) as connection:
        assert "phone" not in str(connection.execute(select(schema.credentials)).all())


def test_any_node_can_finish_an_open_lock(store, place):
    writer = Writer.started(store)
    store.commit([writer.append("lock", lock=OpenLock(2, b"\0private"))])
    first, second, other = Answer(2, "c", "1", "2"), Answer(2, "c", "3", "4"), Answer(2, "b", "5", "6")
    store.commit([Append("t", answers=[answer]) for answer in (first, second, other, Answer(1, "d", "7", "8"))])
    with open_store(place) as node:
        assert (node.locked_tables(), node.open_lock("t")) == (["t"], OpenLock(2, b"\0private"))
        assert node.answers([("t", 2), ("t", 3), ("other", 2)]) == [[other, first], [], []]
        node.commit([writer.append("roll", unlock=True), writer.append("lock", lock=OpenLock(4, b"next"))])
    assert (store.open_lock("t"), store.answers([("t", 2)])) == (OpenLock(4, b"next"), [[]])
    store.commit([writer.append("roll", unlock=True)])
    assert (store.locked_tables(), store.open_lock("t")) == ([], None)


def test_an_append_that_begins_a_command_is_turned_away_only_once_that_has_ended(store):
    writer, command = Writer.started(store), ("s1", ODD)
    assert store.commit([writer.append("lock", begins=command)]) == [Committed()]
    assert store.acked("t", *command) is None
    assert store.commit([writer.append("roll", command=command)]) == [Committed()]
    assert store.commit([writer.append("lock", begins=command)]) == [Duplicate(3)]
    assert store.heads(["t"]) == {"t": 3}


def test_links_hold_the_bytes_of_each_body_across_pages(store):
    writer = Writer.started(store)
    store.commit([writer.append(ODD) for _ in range(1_005)])
    store.commit([writer.append("erased", erase=[3])])
    entries = [stored.entry for stored in store.scan("t")]
    links = [ChainLink(e.seq, e.audience, e.prev, e.hash, e.body and e.body.encode()) for e in entries]
    assert (list(store.links("t")), links[2].body) == (links, None)
    assert list(store.links("t", 1, 3)) == links[1:3]


def test_the_nearest_snapshot_of_the_same_version_is_found(store):
    Writer.started(store)
    kept = [Snapshot(10, "v1", b"a"), Snapshot(20, "v1", b"b"), Snapshot(15, "v2", b"c")]
    store.commit([Append("t", snapshot=snapshot) for snapshot in kept + kept])
    assert [store.snapshot("t", "v1", at) for at in (9, 10, 19, None)] == [None, kept[0], kept[0], kept[1]]
    store.drop_snapshots("t", after=10, until=20)
    assert (store.snapshot("t", "v1"), store.snapshot("t", "v2")) == (kept[0], None)
    store.drop_snapshots("t")
    assert store.snapshot("t", "v1") is None


def test_an_erased_entry_stays_sealed_in_the_chain_and_in_no_snapshot(store):
    writer = Writer.started(store)
    before, holding = Snapshot(1, "v", b""), Snapshot(2, "v", b"password")
    store.commit([Append("t", snapshot=before), writer.append("password", snapshot=holding)])
    store.commit([writer.append("password again"), writer.append("erased", erase=[2, 3])])
    store.commit([Append("t", snapshot=holding)])
    first, *erased, last = writer.stored
    assert store.read("t") == [first, *(Stored(stored.entry.sealed()) for stored in erased), last]
    assert store.snapshot("t", "v") == before
    store.commit([Append("t", snapshot=Snapshot(2, "v", b"made since", seen=4))])
    assert store.snapshot("t", "v").state == b"made since"


def test_the_database_itself_refuses_to_change_the_log(store, place):
    writer = Writer.started(store)
    store.commit([writer.append("x", command=("a", "1")), writer.append("erased", erase=[2])])
    before = store.read("t")
    statements = [
        "UPDATE entries SET body = '{}' WHERE seq = 1",
        "UPDATE entries SET body = '{}', salt = '00' WHERE seq = 2",
        "UPDATE entries SET body = NULL, salt = NULL, hash = '' WHERE seq = 1",
        "UPDATE entries SET body = NULL, salt = NULL, command = NULL WHERE seq = 2",
        "UPDATE tables SET id = 'away'",
        "DELETE FROM entries WHERE seq = 3",
        "DELETE FROM entries",
        "TRUNCATE entries" if isinstance(place, str) else "REPLACE INTO entries SELECT * FROM entries",
    ]
    for statement in statements:
        with pytest.raises(IntegrityError, match="append-only"), direct(place) as connection:
            connection.exec_driver_sql(statement)
    assert store.read("t") == before


def test_removing_a_table_takes_all_of_it_and_nothing_else(store, place):
    writer = Writer.started(store)
    Writer.started(store, "other")
    store.commit([everything(writer)])
    assert (store.remove_table("t"), store.remove_table("t")) == (True, False)
    noted = {} if str(place).startswith("postgresql") else {"facts": 1}  # The embedded store tells its backups.
    assert rows_in(place) == {"tables": 1, "entries": 1} | noted
    assert store.commit([writer.append("anyone there?")]) == [Gone()]


def test_an_adopted_archive_is_read_only_and_appears_whole_or_not_at_all(store, place):
    writer, signer = Writer(), Signer("theirs")
    writer.append(*["talk"] * 1500)
    record = TableRecord("t", "game", signer.key, signer.checkpoint("t", 1500, writer.stored[-1].entry.hash))

    def failing():
        yield from writer.stored
        assert store.table("t") is None
        raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        store.adopt(record, failing(), [])
    assert rows_in(place) == {}
    store.adopt(record, writer.stored, [Credential.for_viewer("link", "t", "gm")])
    with pytest.raises(Refusal, match="already in this store"):
        store.adopt(record, [], [])
    assert (store.table("t"), list(store.scan("t")), store.credential("link").role) == (record, writer.stored, "gm")
    assert store.commit([writer.append("more"), Append("t", snapshot=Snapshot(1, "v", b""))]) == [Gone(), Committed()]


def test_a_restored_table_takes_no_entry_until_it_is_renewed(store):
    writer = Writer.started(store)
    store.disown_seeds()
    assert store.restored_tables() == ["t"]
    assert store.commit([writer.rival().append("roll")]) == [Conflict(busy=True)]
    assert store.commit([writer.append("renewed", renews=True), writer.append("roll")]) == [Committed()] * 2
    assert store.restored_tables() == []
    assert store.commit([writer.append("renewed by another node too", renews=True)]) == [Conflict()]


def test_a_store_belongs_to_the_first_key_that_claims_it(store):
    store.claim_key("first")
    with pytest.raises(Refusal, match="TAKUROKU_SECRET"):
        store.claim_key("second")
    store.claim_key("first")


def test_a_store_from_a_newer_release_is_refused(store, place):
    with direct(place) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match=r"newer release of Takuroku \(schema 9999\)"):
        open_store(place)


def test_entries_are_read_newest_first_and_by_their_tab(store):
    writer = Writer.started(store)
    tabs = ["info", None, "情報 '%s :x \\", "information", None] * 30
    for tab in tabs:
        named = {"tab": tab} if tab else {}
        body = json.dumps({"command": {"tab": "info"}, "text": ODD + '"tab":"info"'} | named)
        entry = make_entry("t", len(writer.stored) + 1, AT, writer.stored[-1].entry.hash, body, public=True)
        writer.stored.append(Stored(entry))
    assert store.commit([Append("t", writer.stored[1:])]) == [Committed()]

    assert list(store.latest("t", 0, 999)) == writer.stored[::-1]
    assert list(store.latest("t", 2, 140, "info")) == writer.stored[136:2:-5]
    assert list(store.latest("t", 0, 999, tabs[2])) == writer.stored[148::-5]


@pytest.mark.filterwarnings("ignore:Skipped unsupported reflection of expression-based index entries_by_tab")
def test_nodes_that_start_together_migrate_once_to_the_schema_that_queries_expect(place):
    with ThreadPoolExecutor(4) as threads:
        for store in list(threads.map(open_store, [place] * 4)):
            store.close()
    with direct(place) as connection:
        # That index differs between the databases, so the schema leaves it out.
        options = {"include_name": lambda name, *_: name != "entries_by_tab"}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), schema.metadata) == []


async def test_two_nodes_racing_over_the_same_tables_commit_each_command_once(store, place):
    tables = [Writer.started(store, f"t{number}").table for number in range(4)]

    async def play(committer, table):
        for number in range(10):
            result = Conflict()
            while result == Conflict():
                writer = Writer(table, await asyncio.to_thread(store.read, table))
                result = await committer.append(writer.append(str(number), command=("a", str(number))))
            assert result in (Committed(), Duplicate(number + 2))

    with open_store(place) as other:
        nodes = [(Committer(store), tables), (Committer(other), tables[::-1])]
        await asyncio.gather(*(play(committer, table) for committer, order in nodes for table in order))
        for committer, _ in nodes:
            await committer.close()
    for table in tables:
        assert [stored.entry.body for stored in store.read(table, 1)] == [f'{{"text": "{n}"}}' for n in range(10)]
