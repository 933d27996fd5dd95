import asyncio
import traceback

import psycopg
import pytest

from takuroku_events.refusal import Refusal
from takuroku_events.store import Committed, Committer, Conflict, Duplicate, StoreUnavailable, open_store
from tests.events.store.writers import Writer, direct
from tests.support.services import free_port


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


def database_in(postgres, encoding):
    name = f"in_{encoding.lower()}"
    postgres.run(f"CREATE DATABASE {name} OWNER takuroku ENCODING '{encoding}' TEMPLATE template0")
    return f"postgresql://takuroku@127.0.0.1:{postgres.port}/{name}"


@pytest.mark.parametrize("encoding", ["LATIN1", "EUC_JP"])
def test_a_database_that_cannot_hold_every_character_is_refused_and_left_empty(postgres, encoding):
    place = database_in(postgres, encoding)
    with pytest.raises(Refusal, match=f"encoding is {encoding}") as refusal:
        open_store(place)
    with direct(place + "?client_encoding=utf8") as connection:
        assert (connection.exec_driver_sql("SELECT to_regclass('entries')").scalar(), refusal.value.retry) == (
            None,
            False,
        )


def test_a_database_without_an_encoding_holds_every_character(postgres):
    with open_store(database_in(postgres, "SQL_ASCII")) as store:
        writer = Writer.started(store)
        store.commit([writer.append("卓録 🎲 \0 é")])
        assert store.read("t") == writer.stored
        assert [bytes(link.body).decode() for link in store.links("t")] == [s.entry.body for s in writer.stored]


@pytest.mark.parametrize("hosts", ["127.0.0.1:{down},127.0.0.1:{up}", "[::1]:{down},localhost:{up},127.0.0.1:{down}"])
def test_a_url_may_name_several_hosts(store, place, postgres, hosts):
    writer, hosts = Writer.started(store), hosts.format(down=free_port(), up=postgres.port)
    with open_store(place.replace(f"@127.0.0.1:{postgres.port}", f":p,a%40ss@{hosts}")) as again:
        assert again.commit([writer.append("x")]) == [Committed()]


def test_where_the_timeline_cannot_be_asked_for_the_instance_names_the_database(place, postgres):
    """An imitation of Aurora, which has the one function and refuses the other."""
    name = place.rpartition("/")[2]
    instance = "CREATE OR REPLACE FUNCTION aurora_db_instance_identifier() RETURNS text LANGUAGE sql RETURN '{}'"
    postgres.run("REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn FROM PUBLIC; " + instance.format("first"), name)
    with open_store(place) as store:
        assert store.commit([Writer.started(store).append("x")]) == [Committed()]
        postgres.run(instance.format("second"), name)
        assert store.restored_tables() == ["t"]


@pytest.mark.parametrize("url", ["CANARY", "mysql://me:CANARY@127.0.0.1/db", "postgresql://me:CANARY@127.0.0.1:x/db"])
def test_a_bad_url_is_refused_without_repeating_its_password(url):
    with pytest.raises(Refusal, match="has the form postgresql://") as refusal:
        open_store(url)
    assert "CANARY" not in str(refusal.value)
