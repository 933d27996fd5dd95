"""Well-formed requests, made from the code's own types, so that a new command or route is tried by itself."""

from msgspec import inspect

from takuroku_events.store import fingerprint
from takuroku_server.config.page_build import page_version
from takuroku_server.routes.app import ROUTES
from tests.support.old_logs import ccfolia_log
from tests.support.pictures import picture_file, upload
from tests.support.rooms import ccfolia_room

ROUTE_NAMES = [f"{method} {route.path}" for route in ROUTES for method in route.methods - {"HEAD"}]
CHARACTER_FILE = {"kind": "character", "data": {"name": "Rin", "status": [{"label": "HP", "value": 9, "max": 9}]}}


def sample_command(kind):
    """It passes the parser, and names nothing that is at the table."""
    return {"type": kind.__struct_config__.tag} | _sample(inspect.type_info(kind))


def _sample(info):
    match info:
        case inspect.StructType():
            return {field.encode_name: _sample(field.type) for field in info.fields if field.required}
        case inspect.Metadata():
            return _sample(info.type)
        case inspect.UnionType():
            return _sample(info.types[0])
        case inspect.LiteralType():
            return info.values[0]
        case inspect.CollectionType():
            return [_sample(info.item_type)] * (info.min_length or 0)
        case inspect.IntType() | inspect.FloatType():
            return max(info.ge or 0, 1)
        case inspect.StrType(pattern=str(pattern)) if "{64}" in pattern:
            return "0" * 64
    return {inspect.StrType: "x", inspect.BoolType: True, inspect.DictType: {}}[type(info)]


async def furnished(server):
    """A table with something for each route to find, and the values for the routes' paths."""
    gm = await server.open_table("cthulhutech")
    async with server.wire(gm) as wire:
        character = wire.body(await wire.do("create_character", name="Rin"))["character"]["id"]
        picture = await upload(server, gm)
        await wire.say("A map", picture=picture)
        roll = await wire.say("2d6")
        note = await wire.do("show_note", note=await wire.do("write_note", title="Clue"))
    seat = await server.take_seat(gm, "Ben")
    asking = ("POST", "/api/seat-request", gm["invites"]["player"])
    answers = [await server.request(*asking, json={"seat": seat["seat"]}) for _ in range(2)]
    approved, declined = (fingerprint(answer.json()["token"]) for answer in answers)
    page_file = {"version": page_version(), "file": "page.js"}
    return gm, {
        "table": gm["table"],
        "seat": seat["seat"],
        "character": character,
        "seq": roll,
        "request": approved,
        "approved": approved,
        "declined": declined,
        "system": "Cthulhu",
        "note": note,
        "picture": picture,
    } | page_file


def sample_request(name, places, invite):
    """The method, the path and the options of a request that the route would grant."""
    method, path = name.split()
    bodies = {
        "POST /api/tables": {"title": "Another", "game": "plain", "name": "Mio"},
        "POST /api/seat-request": {"seat": places["seat"]},
        "POST /api/tables/{table}/unread": {"read": {"main": 1}},
        "POST /api/seats": {"invite": invite, "name": "Aki"},
        "POST /api/tables/{table}/characters/read": CHARACTER_FILE,
        "DELETE /api/tables/{table}": {"title": "The Table"},
    }
    if name == "POST /api/tables/{table}/pictures":
        return method, path.format(**places), {"content": picture_file(), "params": {}}
    if path == "/api/old-logs":
        return method, path, {"files": {"log": ("log.html", ccfolia_log(("main", "KP", "Hello")))}, "params": {}}
    if method == "POST" and "/preparation" in path:
        return method, path.format(**places), {"content": ccfolia_room(), "params": {"title": "Another", "name": "Mio"}}
    if name == "DELETE /api/tables/{table}/seat-requests/{request}":
        path = path.format(**places).replace(places["approved"], places["declined"])
    query = {"format": "csv"} if path.endswith("/export") else {}
    return method, path.format(**places), {"json": bodies.get(name), "params": query}
