import json
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import create_engine

from takuroku_events.log.audience import Stored
from takuroku_events.log.entry import GENESIS, make_entry
from takuroku_events.store import Append, Committed, TableRecord
from tests.events.handmade_logs import AT


class Writer:
    """One node's idea of a table: the appends that it makes extend one another, committed or not."""

    def __init__(self, table="t", stored=()):
        self.table, self.stored = table, list(stored)

    @classmethod
    def started(cls, store, table="t"):
        writer = cls(table)
        assert store.commit([writer.append("opened", new_table=TableRecord(table, "game"))]) == [Committed()]
        return writer

    def tail(self, first, last):
        """As the store gives it: the first entry has no body."""
        start, *rest = self.stored[first - 1 : last]
        return [replace(start, entry=replace(start.entry, body=None)), *rest]

    def rival(self):
        return Writer(self.table, self.stored)

    def append(self, *texts, to=None, thread=None, **parts):
        for text in texts:
            prev = self.stored[-1].entry.hash if self.stored else GENESIS
            body = json.dumps({"text": text}, ensure_ascii=False)
            entry = make_entry(self.table, len(self.stored) + 1, AT, prev, body, public=to is None)
            self.stored.append(Stored(entry, to, thread))
        return Append(self.table, self.stored[len(self.stored) - len(texts) :], **parts)


@contextmanager
def direct(place):
    """A transaction behind the store's back, as an operator's SQL prompt would have."""
    url = f"sqlite:///{place}" if isinstance(place, Path) else place.replace("postgresql:", "postgresql+psycopg:")
    engine = create_engine(url)
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()
