"""Tracks a log's rules version, which may never decrease."""

from takuroku_events.log.findings import finding
from takuroku_projections.verification.faults import FaultFound, fault
from takuroku_rules.values.versions import FIRST_VERSION, Version


class VersionHistory:
    def __init__(self, latest: Version) -> None:
        self._latest = latest
        self._reached = FIRST_VERSION
        self._since: dict[Version, int] = {}
        """The entry at which each version was first seen."""

    def advance(self, seq: int, version: Version) -> None:
        """Record the version of the next command. Raises `FaultFound`."""
        if version != self._reached:
            _require_between(seq, version, self._reached, self._latest)
            self._reached, self._since[version] = version, seq

    def require_possible_at(self, seq: int, version: Version) -> None:
        """Check the version of an earlier entry that has just been revealed."""
        then = next((seen for seen, since in reversed(self._since.items()) if since < seq), FIRST_VERSION)
        _require_between(seq, version, then, self._reached)


def _require_between(seq: int, version: Version, oldest: Version, newest: Version) -> None:
    if not (version.is_at_least(FIRST_VERSION) and newest.is_at_least(version)):
        raise FaultFound(fault(seq, "unknown_rules", version=str(version), latest=str(newest)))
    if not version.is_at_least(oldest):
        raise FaultFound(finding(seq, "rules_backwards", before=str(oldest), version=str(version)))
