"""Requests to have a seat back. They are kept in the store, so any node can take one, show it or grant it.

The asker is given a token at once, which opens nothing. The GM approves one request, and that request's token then
replaces the seat's. So the code that the two compare stands for exactly one device, and no secret has to be kept.
"""

from collections import defaultdict
from functools import partial
from time import time

from takuroku_events.log.audience import Role
from takuroku_events.store import SeatRequest
from takuroku_projections.wire.frames import SeatRequestList, SeatRequestView
from takuroku_rules.core.state import Seat
from takuroku_server.config.refusals import refusal
from takuroku_server.live.outbox import Outbox
from takuroku_server.live.services import Services
from takuroku_server.live.table import LiveTable
from takuroku_server.live.tables import Tables

_ROLES_FOR_INVITE: dict[Role, tuple[Role, ...]] = {"player": ("player", "spectator"), "spectator": ("spectator",)}


def may_ask_for(seat: Seat | None, invite: Role) -> bool:
    return seat is not None and not seat.removed and seat.role in _ROLES_FOR_INVITE[invite]


def is_grantable(table: LiveTable, request: SeatRequest) -> bool:
    """The seat's role may have changed since the request was made."""
    return may_ask_for(table.log.state.knowledge.public.seats.get(request.seat), request.invite)


class SeatRequests:
    def __init__(self, services: Services, tables: Tables) -> None:
        self._tables, self._limits = tables, services.limits
        self._run, self._store = services.storage.run, services.storage.store
        self._sent: dict[str, dict[Outbox, list[SeatRequestView]]] = {}
        """By table: the requests that each of the GM's sockets has been sent, while there are any."""

    async def add(self, table: LiveTable, seat: str, invite: Role, token: str) -> SeatRequest:
        if not may_ask_for(table.log.state.knowledge.public.seats.get(seat), invite):
            raise refusal("cannot_ask")
        now, limits = int(time()), self._limits
        bounds = {"now": now, "expires": now + limits.seat_request_seconds, "most": limits.seat_requests_per_invite}
        request = await self._run(partial(self._store.add_seat_request, token, table.id, seat, invite, **bounds))
        if request is None:
            raise limits.exceeded("seat_requests_per_invite")
        await self.tell_gm(table)
        return request

    async def find(self, hash: str) -> SeatRequest | None:
        return await self._run(self._store.seat_request, hash, int(time()))

    async def drop(self, table: LiveTable, request: SeatRequest) -> None:
        await self._run(self._store.drop_seat_request, request.hash)
        await self.tell_gm(table)

    async def at(self, table: LiveTable) -> list[SeatRequest]:
        return await self._run(self._store.seat_requests, int(time()), table.id)

    async def tell_gm(self, table: LiveTable) -> None:
        self._send(table, await self.at(table))

    async def tell_every_gm(self) -> None:
        """Call this every few seconds. It covers new sockets, expiry, and what was done at other nodes."""
        if not any(map(_gm_outboxes, self._tables)):
            self._sent.clear()
            return
        by_table = defaultdict(list)
        for request in await self._run(self._store.seat_requests, int(time())):
            by_table[request.table].append(request)
        loaded = {table.id: table for table in self._tables if table.id in by_table or table.id in self._sent}
        for table in loaded.values():
            self._send(table, by_table[table.id])
        self._sent = {id: sent for id, sent in self._sent.items() if id in loaded}

    def _send(self, table: LiveTable, requests: list[SeatRequest]) -> None:
        views = _views_of(table, requests)
        outboxes, sent = _gm_outboxes(table), self._sent.pop(table.id, {})
        for outbox in outboxes:
            if sent.get(outbox, []) != views:
                outbox.put(SeatRequestList(views))
        if views:
            self._sent[table.id] = dict.fromkeys(outboxes, views)


def _gm_outboxes(table: LiveTable) -> list[Outbox]:
    gms = [reader.seat for reader in table.room.readers() if reader.role == "gm" and reader.seat]
    return [outbox for seat in gms for outbox in table.room.outboxes(seat)]


def _views_of(table: LiveTable, requests: list[SeatRequest]) -> list[SeatRequestView]:
    grantable = (request for request in requests if is_grantable(table, request))
    return [SeatRequestView(request.hash, request.seat, request.code) for request in grantable]
