"""Who is connected to a table, on this node and on the others."""

import asyncio
from time import monotonic

from takuroku_projections.wire.frames import Presence
from takuroku_server.cluster.pubsub import PubSub
from takuroku_server.live.room import Room

REPEAT_SECONDS = 5
_FORGET_SECONDS = 3 * REPEAT_SECONDS
_SETTLE_SECONDS = 0.2
_CROWD_PER_SECOND = 200
"""Each change is broadcast to everyone, so a table with many spectators is updated less often."""
_NOBODY = Presence((), 0)


class PresenceTracker:
    def __init__(self, table: str, room: Room, pubsub: PubSub) -> None:
        self._table, self._room, self._pubsub = table, room, pubsub
        self._elsewhere: dict[str, tuple[Presence, float]] = {}
        self._last_broadcast = self._reported = _NOBODY
        self._due = self._welcomed = False

    def now(self) -> Presence:
        parts = [self._here(), *(presence for presence, _ in self._elsewhere.values())]
        online = {seat for part in parts for seat in part.online}
        return Presence(tuple(sorted(online)), sum(part.spectators for part in parts))

    def changed(self) -> None:
        if not self._due:
            self._due = True
            pause = _SETTLE_SECONDS + self._last_broadcast.spectators / _CROWD_PER_SECOND
            asyncio.get_running_loop().call_later(pause, self._broadcast)

    def welcome(self) -> Presence:
        """The presence to send to a socket that has just joined."""
        self._welcomed = True
        self.changed()
        return self.now()

    def on_remote_presence(self, node: str, presence: Presence) -> None:
        if node not in self._elsewhere:
            self._report()
        self._elsewhere[node] = (presence, monotonic())
        self.changed()

    def repeat(self) -> None:
        """Call this every `REPEAT_SECONDS`. A node that has fallen silent is forgotten."""
        self._report()
        if silent := [node for node, (_, at) in self._elsewhere.items() if at < monotonic() - _FORGET_SECONDS]:
            for node in silent:
                del self._elsewhere[node]
            self.changed()

    def _here(self) -> Presence:
        readers = self._room.readers()
        online = tuple(sorted(reader.seat for reader in readers if reader.seat and reader.role != "spectator"))
        return Presence(online, len(readers) - len(online))

    def _report(self) -> None:
        here = self._here()
        if here != _NOBODY or self._reported != _NOBODY:
            self._reported = here
            self._pubsub.present(self._table, here)

    def _broadcast(self) -> None:
        self._due = False
        if self._here() != self._reported:
            self._report()
        # Broadcast even if unchanged: a socket that joined in between may have been sent another value.
        presence = self.now()
        if presence != self._last_broadcast or self._welcomed:
            self._last_broadcast, self._welcomed = presence, False
            self._room.broadcast(presence)
