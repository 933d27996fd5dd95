import json

import pytest

from takuroku_rules.games import PACKAGES
from tests.support.server import LocalServer

NEW = {"title": "The Table", "game": "plain", "name": "Mio"}


async def test_a_table_is_opened_with_the_host_key_and_no_other(server):
    table = await server.open_table()
    assert table.keys() == {"table", "seat", "token", "invites"}
    for key in None, "wrong", table["token"]:
        refused = await server.request("POST", "/api/tables", key, json=NEW)
        assert (refused.status_code, refused.json()["code"]) == (401, "bad_host_key")


async def test_an_open_server_lets_anyone_open_a_table_but_not_list_or_remove_them(tmp_path, held):
    server = await held(LocalServer(tmp_path, open=True))
    games = (await server.request("GET", "/api/games")).json()
    assert ([game["name"] for game in games["games"]], games["open"]) == (list(PACKAGES), True)
    table = (await server.request("POST", "/api/tables", json=NEW)).json()
    assert (await server.request("GET", "/api/tables")).status_code == 401
    assert (await server.request("DELETE", f"/api/tables/{table['table']}", json=NEW)).status_code == 401


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"", 400, "malformed"),
        (b"\xff\xfe", 400, "malformed"),
        (b'{"title": "T", "game": "plain"}', 400, "malformed"),
        (b'{"title": "T", "game": "plain", "name": "a\\u202eb"}', 400, "malformed"),
        (b'{"title": "T", "game": "chess", "name": "Mio"}', 400, "unknown_game"),
        (b" " * 20_000, 413, "limit"),
    ],
    ids=["empty", "not UTF-8", "no name", "direction override", "unknown game", "too large"],
)
async def test_a_bad_request_says_what_is_wrong_and_opens_nothing(server, body, status, code):
    refused = await server.request("POST", "/api/tables", server.host_key, content=body)
    assert (refused.status_code, refused.json()["code"]) == (status, code)
    assert refused.json()["message"]
    assert server.store.tables() == []


@pytest.mark.parametrize(
    ("body", "ja", "en"),
    [
        (
            b'{"title": ',
            "壊れた文字があるか、JSONのオブジェクトではありません。",
            "It has a broken character, or is not a JSON object.",
        ),
        (b'{"title": 5}', "title：文字で入力してください。", "title: Enter this as text."),
    ],
)
async def test_a_malformed_body_is_refused_in_plain_words_of_both_languages(server, body, ja, en):
    refused = await server.request("POST", "/api/tables", server.host_key, content=body)
    assert refused.json()["text"] == {"ja": f"内容を読み取れません。{ja}", "en": f"That cannot be read. {en}"}


async def test_the_host_sees_each_table_with_its_gm(server):
    table = await server.open_table()
    (listed,) = (await server.request("GET", "/api/tables", server.host_key)).json()["tables"]
    gm = {"seat": table["seat"], "name": "Mio"}
    entries = map(json.loads, (await server.archive(table)).splitlines())
    assert listed.pop("bytes") == sum(len(entry["body"].encode()) + 350 for entry in entries if "body" in entry)
    assert listed == {"table": table["table"], "title": "The Table", "game": "plain", "read_only": False, "gm": gm}


async def test_removing_a_table_takes_its_title_and_closes_its_sockets(server, held):
    table = await server.open_table()
    gm, path = await held(server.wire(table)), f"/api/tables/{table['table']}"
    assert (await server.request("DELETE", path, server.host_key, json={"title": "?"})).json()["code"] == "wrong_title"
    assert (await server.request("DELETE", path, server.host_key, json=NEW)).status_code == 204
    assert (await gm.next("closing"))["code"] == "table_removed"
    assert (await server.read(table, "archive")).status_code == 401
    assert (await server.request("DELETE", path, server.host_key, json=NEW)).status_code == 404
