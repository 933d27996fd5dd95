import asyncio

import pytest

from takuroku_events.store import Append, Committed, Committer, StoreUnavailable, open_store
from tests.events.store.writers import Writer


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store.db") as store:
        yield store


@pytest.fixture
async def committer(store):
    committer = Committer(store)
    yield committer
    await committer.close()


async def test_all_waiting_tables_share_one_commit(store, committer, monkeypatch):
    writers, sizes, commit = [Writer.started(store, f"t{number}") for number in range(20)], [], store._commit
    monkeypatch.setattr(store, "_commit", lambda appends, **how: sizes.append(len(appends)) or commit(appends, **how))
    results = await asyncio.gather(*(committer.append(writer.append("x")) for writer in writers))
    assert (results, sizes) == ([Committed()] * 20, [20])


async def test_an_append_that_cannot_be_written_fails_alone(store, committer):
    writer = Writer.started(store)
    appends = [Append("t", seeds={"a": "\ud800"}), writer.append("x")]
    bad, good = await asyncio.gather(*map(committer.append, appends), return_exceptions=True)
    assert (isinstance(bad, Exception), good) == (True, Committed())


async def test_closing_writes_what_waits_even_if_its_caller_gave_up(store, committer):
    writer = Writer.started(store)
    waiting = asyncio.create_task(committer.append(writer.append("x")))
    await asyncio.sleep(0)
    waiting.cancel()
    await committer.close()
    assert store.read("t") == writer.stored
    with pytest.raises(StoreUnavailable):
        await committer.append(writer.append("too late"))
