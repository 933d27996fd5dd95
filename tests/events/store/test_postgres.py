import asyncio
import traceback

import psycopg
import pytest

from takuroku_events.refusal import Refusal
from takuroku_events.store import Committed, Committer, Conflict, Duplicate, StoreUnavailable, open_store
from tests.events.store.writers import Writer, direct


@pytest.fixture
def place(postgres):
    return postgres.new_database()


async def test_a_table_that_another_node_is_writing_holds_up_no_other(store, place):
    held, free, committer = Writer.started(store), Writer.started(store, "free"), Committer(store)
    append = held.append("x")
    with direct(place) as other_node:
        other_node.exec_driver_sql("SELECT FROM tables WHERE id = 't' FOR UPDATE")
        assert store.commit([append, free.append("x")]) == [Conflict(busy=True), Committed()]
        waiting = asyncio.create_task(committer.append(append))
        assert await committer.append(free.append("y")) == Committed()
        assert not waiting.done()
    assert await waiting == Committed()
    await committer.close()


def test_a_crashed_database_refuses_and_then_has_all_that_it_acknowledged(store, postgres):
    writer = Writer.started(store)
    append = writer.append("x")
    postgres.kill()
    for attempt in (lambda: store.commit([append]), store.ping):
        with pytest.raises(StoreUnavailable, match="cannot be reached"):
            attempt()
    postgres.start()
    assert store.commit([append]) == [Committed()]
    assert (store.read("t"), store.restored_tables()) == (writer.stored, [])


def test_a_commit_whose_answer_was_lost_is_not_applied_twice(store, monkeypatch):
    writer, commit = Writer.started(store), psycopg.Connection.commit

    def commit_and_drop(connection):
        commit(connection)
        connection.close()
        raise psycopg.OperationalError("server closed the connection unexpectedly")

    append = writer.append("x", command=("a", "1"))
    with monkeypatch.context() as patch:
        patch.setattr(psycopg.Connection, "commit", commit_and_drop)
        with pytest.raises(StoreUnavailable):
            store.commit([append])
    assert (store.commit([append]), store.read("t")) == ([Duplicate(2)], writer.stored)


def test_a_full_disk_refuses_without_quoting_a_secret_and_writes_nothing(store, place):
    writer = Writer.started(store)
    append = writer.append("CANARY", seeds={"a": "CANARY"})
    with direct(place) as connection:
        connection.exec_driver_sql("""
            CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN RAISE disk_full USING DETAIL = NEW::text; END $$;
            CREATE TRIGGER no_room BEFORE INSERT ON seeds FOR EACH ROW EXECUTE FUNCTION no_room()""")
    with pytest.raises(StoreUnavailable, match="disk is full") as refusal:
        store.commit([append])
    assert "CANARY" not in "".join(traceback.format_exception(refusal.value))
    with direct(place) as connection:
        connection.exec_driver_sql("DROP TRIGGER no_room ON seeds")
    assert store.commit([append]) == [Committed()]


def test_a_wrong_name_is_told_apart_from_a_database_that_is_down(place):
    with pytest.raises(StoreUnavailable, match="database name is wrong"):
        open_store(place + "_typo")


@pytest.mark.parametrize("url", ["CANARY", "mysql://me:CANARY@127.0.0.1/db", "postgresql://me:CANARY@127.0.0.1:x/db"])
def test_a_bad_url_is_refused_without_repeating_its_password(url):
    with pytest.raises(Refusal, match="has the form postgresql://") as refusal:
        open_store(url)
    assert "CANARY" not in str(refusal.value)
