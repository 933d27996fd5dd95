"""Invites, seats and their links."""

from msgspec import Struct
from starlette.responses import Response

from takuroku_events.refusal import Refusal
from takuroku_rules.table.seats import RenewInvites
from takuroku_server.live.changes import INVITED, Submission
from takuroku_server.live.table import LiveTable
from takuroku_server.reading import read_as
from takuroku_server.routes.call import Call, answer, route
from takuroku_server.settings import new_token


class _NewSeat(Struct, frozen=True):
    invite: str
    name: str


async def show_invite(call: Call) -> Response:
    invited = await call.node.access.invited(call.address, call.bearer)
    return answer(_about(invited.table) | {"role": invited.role})


async def take_seat(call: Call) -> Response:
    asked = read_as(_NewSeat, await call.fields())
    invited = await call.node.access.invited(call.address, asked.invite)
    call.services.rates.seats.take(call.address)
    table, token = invited.table, new_token()
    command = table.game.vocabulary.command(
        {"type": "take_seat", "name": asked.name, "role": invited.role}, internal=True
    )
    seq = await call.play(table, Submission(None, command, token=token), invited.confirm)
    (taken,) = await table.log.threads([seq])
    return answer({"table": table.id, "seat": taken.event and taken.event.by, "token": token}, 201)


async def show_seat(call: Call) -> Response:
    seated = await call.seated()
    view = seated.viewpoint
    seat = {"seat": seated.seat, "name": view.seat_name(seated.seat), "role": view.reader.role}
    return answer(_about(seated.table) | seat)


async def show_invites(call: Call) -> Response:
    return answer(invites_of(call, (await call.seated("gm")).table))


async def renew_invites(call: Call) -> Response:
    gm = await call.seated("gm")
    await call.play(gm.table, Submission(gm.seat, RenewInvites()), gm.confirm)
    return answer(invites_of(call, gm.table))


async def issue_link(call: Call) -> Response:
    fields, token = {"type": "issue_seat_link", "seat": call.path("seat", str)}, new_token()
    try:
        gm = await call.seated("gm")
    except Refusal as reason:
        if reason.code not in ("bad_token", "rate_limit") or not call.node.access.is_host(call.address, call.bearer):
            raise
        table = await call.node.tables.get(call.path("table", str))
        await call.play(table, Submission(None, table.game.vocabulary.command(fields, internal=True), token=token))
    else:
        command = gm.table.game.vocabulary.command(fields, internal=True)
        await call.play(gm.table, Submission(gm.seat, command, token=token), gm.confirm)
    return answer({"token": token})


def invites_of(call: Call, table: LiveTable) -> dict[str, str]:
    renewals = table.log.moment.knowledge.public.invites
    return {role: call.services.keys.invite(table.id, role, renewals) for role in INVITED}


def _about(table: LiveTable) -> dict[str, object]:
    title = table.log.moment.knowledge.public.title
    return {"table": table.id, "title": title, "game": table.game.name, "read_only": table.record.read_only}


ROUTES = [
    route("GET", "/api/invite", show_invite),
    route("POST", "/api/seats", take_seat),
    route("GET", "/api/seat", show_seat),
    route("GET", "/api/tables/{table}/invites", show_invites),
    route("POST", "/api/tables/{table}/invites", renew_invites),
    route("POST", "/api/tables/{table}/seats/{seat}/link", issue_link),
]
