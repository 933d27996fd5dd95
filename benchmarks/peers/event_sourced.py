"""A table as an aggregate of the `eventsourcing` package, in SQLite. It keeps the sheets' resources, and no more."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

_PER_COMMIT = 1_000


class Campaign(Aggregate):
    def __init__(self) -> None:
        self.resources: dict[str, dict[str, Any]] = {}

    @event("Happened")
    def record(self, body: dict[str, Any]) -> None:
        if body["type"] == "table.resource_set":
            self.resources.setdefault(body["character"], {})[body["label"]] = body["after"]


class EventSourced:
    def __init__(self, file: Path, bodies: Iterable[dict[str, Any]]) -> None:
        self._application = Application[UUID](
            {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(file)}
        )
        campaign, bodies = Campaign(), iter(bodies)
        while page := list(islice(bodies, _PER_COMMIT)):
            for body in page:
                campaign.record(body)
            self._application.save(campaign)
        self._id = campaign.id

    def replay(self) -> Campaign:
        campaign: Campaign = self._application.repository.get(self._id)
        return campaign

    def close(self) -> None:
        self._application.close()
