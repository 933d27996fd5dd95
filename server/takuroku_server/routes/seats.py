"""Invites, seats and their links."""

from starlette.responses import Response

from takuroku_events.refusal import Refusal
from takuroku_projections.wire.lobby import InviteInfo, Invites, JoinTable, NewSeat, SeatInfo, SeatToken
from takuroku_rules.table.seats import RenewInvites, SeatTaken
from takuroku_server.config.settings import new_token
from takuroku_server.guards.client_json import read_as
from takuroku_server.live.changes import INVITED, Submission
from takuroku_server.live.table import LiveTable
from takuroku_server.routes.call import Call, answer, route


async def show_invite(call: Call) -> Response:
    invited = await call.node.access.invited(call.address, call.bearer)
    return answer(InviteInfo(*_about(invited.table), invited.role))


async def take_seat(call: Call) -> Response:
    asked = read_as(JoinTable, await call.fields())
    invited = await call.node.access.invited(call.address, asked.invite)
    call.services.rates.seats.take(call.address)
    table, token = invited.table, new_token()
    fields = {"type": "take_seat", "name": asked.name, "role": invited.role}
    command = table.game.vocabulary.command(fields, internal=True)
    seq = await call.play(table, Submission(None, command, token=token), invited.confirm)
    (taken,) = await table.log.threads([seq])
    assert isinstance(taken.event, SeatTaken)
    return answer(NewSeat(token, table.id, taken.event.seat), 201)


async def show_seat(call: Call) -> Response:
    seated = await call.seated()
    view = seated.viewpoint
    return answer(SeatInfo(*_about(seated.table), view.reader.role, seated.seat, view.seat_name(seated.seat)))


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
    return answer(SeatToken(token))


def invites_of(call: Call, table: LiveTable) -> Invites:
    renewals = table.log.moment.knowledge.public.invites
    return Invites(**{role: call.services.keys.invite(table.id, role, renewals) for role in INVITED})


def _about(table: LiveTable) -> tuple[str, str, str, bool]:
    return table.id, table.log.moment.knowledge.public.title, table.game.name, table.record.read_only


ROUTES = [
    route("GET", "/api/invite", show_invite),
    route("POST", "/api/seats", take_seat),
    route("GET", "/api/seat", show_seat),
    route("GET", "/api/tables/{table}/invites", show_invites),
    route("POST", "/api/tables/{table}/invites", renew_invites),
    route("POST", "/api/tables/{table}/seats/{seat}/link", issue_link),
]
