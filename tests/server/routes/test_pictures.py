"""Who may fetch and name a picture, and what it costs a table."""

import asyncio
from hashlib import sha256
from time import time

import pytest

from takuroku.lobby import Lobby
from takuroku_server.live import pictures as live_pictures
from takuroku_server.upkeep.check import check_table
from tests.support.pictures import opened, picture_file, post_picture, upload, who_sees
from tests.support.server import LocalServer

EVERYONE = {"gm", "aki", "ben", "wen"}


class Group:
    """A GM, two players and a spectator, each with a socket."""

    async def seat(self, server, held):
        self.server, gm = server, await server.open_table()
        self.table = gm["table"]
        self.seats = {"gm": gm} | {name: await server.take_seat(gm, name) for name in ("aki", "ben")}
        self.seats["wen"] = await server.take_seat(gm, "wen", "spectator")
        self.gm, self.aki, self.ben, self.wen = [await held(server.wire(seat)) for seat in self.seats.values()]
        return self

    async def upload(self, who, seed=0, size=(64, 48)):
        return await upload(self.server, self.seats[who], seed, size)

    async def who_sees(self, picture):
        return await who_sees(self.server, picture, **self.seats)

    def kept(self):
        return self.server.store.pictures(self.table)


@pytest.fixture
async def group(server, held):
    return await Group().seat(server, held)


@pytest.fixture(params=["sqlite", "postgresql"])
async def group_on_each_store(request, tmp_path, held):
    options = {} if request.param == "sqlite" else {"database": request.getfixturevalue("postgres").new_database()}
    return await Group().seat(await held(LocalServer(tmp_path, **options)), held)


async def test_a_picture_comes_back_under_its_hash_and_in_smaller_sizes(group):
    picture = await group.upload("aki", size=(1200, 900))
    await group.aki.do("say", picture=picture)
    wen, path = group.seats["wen"], f"pictures/{picture}"
    full = await group.server.read(wen, path)
    assert (sha256(full.content).hexdigest(), full.headers["content-type"]) == (picture, "image/webp")
    assert "private" in full.headers["cache-control"]
    smaller = [opened((await group.server.read(wen, path, size=size)).content).size for size in ("medium", "small")]
    assert [opened(full.content).size, *smaller] == [(1200, 900), (1033, 775), (294, 221)]


async def test_a_picture_is_as_secret_as_the_entries_that_name_it(group_on_each_store):
    group = group_on_each_store
    picture = await group.upload("aki")
    assert await group.who_sees(picture) == set()
    whisper = await group.aki.say("look", picture=picture, whisper=[group.ben.seat])
    assert await group.who_sees(picture) == {"aki", "ben"}
    await group.ben.do("say", picture=picture, text="/gm look at this")
    assert await group.who_sees(picture) == {"aki", "ben", "gm"}
    await group.ben.do("reveal", seq=whisper)
    assert await group.who_sees(picture) == EVERYONE


async def test_knowing_a_hash_gives_nothing_and_does_not_tell_whether_it_is_kept(group):
    secret, waiting, elsewhere = await group.upload("gm"), await group.upload("gm", 1), await group.server.open_table()
    await group.gm.do("say", picture=secret, tab="gm")
    foreign = await upload(group.server, elsewhere, 2)
    async with group.server.wire(elsewhere) as wire:
        await wire.do("say", picture=foreign)
    hashes = (secret, waiting, foreign, "0" * 64)
    refusals = [await group.aki.command("say", picture=picture) | {"id": ""} for picture in hashes]
    assert refusals[0]["code"] == "unknown_picture"
    assert refusals == refusals[:1] * 4
    await group.aki.say(secret)
    answers = [await group.server.read(group.seats["aki"], f"pictures/{name}") for name in (*hashes, "%00", "地図")]
    assert {(answer.status_code, answer.text) for answer in answers} == {(404, answers[0].text)}


async def test_a_notes_picture_goes_to_those_who_are_shown_that_version(group):
    draft, final = await group.upload("gm"), await group.upload("gm", 1)
    note = await group.gm.do("write_note", title="Map", text="", picture=draft)
    await group.gm.do("edit_note", note=note, title="Map", text="", picture=final)
    await group.gm.do("show_note", note=note, seats=[group.aki.seat])
    assert (await group.who_sees(draft), await group.who_sees(final)) == ({"gm"}, {"gm", "aki"})
    await group.gm.do("erase_message", seq=note)
    assert group.kept() == set()


async def test_a_player_cannot_erase_anothers_picture_and_an_erased_one_does_not_come_back(group):
    picture = await group.upload("aki")
    whisper = await group.aki.do("say", picture=picture, whisper=[group.ben.seat])
    assert (await group.gm.command("erase_picture", picture=picture))["code"] == "unknown_picture"
    await group.ben.do("say", picture=picture)
    await group.ben.do("erase_picture", picture=picture)
    assert await group.who_sees(picture) == {"aki", "ben"}
    await group.aki.do("erase_picture", picture=picture)
    await group.ben.do("reveal", seq=whisper)
    assert (await group.who_sees(picture), group.kept()) == (set(), set())
    assert check_table(group.server.store, group.server.store.table(group.table)).findings == []


async def test_the_gms_pictures_pass_to_the_next_gm(group):
    picture = await group.upload("gm")
    await group.gm.do("say", picture=picture, tab="gm")
    await group.gm.do("hand_over", seat=group.aki.seat)
    assert await group.who_sees(picture) == {"aki"}
    async with group.server.wire(group.seats["gm"]) as former:
        assert (await former.command("say", picture=picture))["code"] == "unknown_picture"


async def test_erasing_the_last_message_that_names_a_picture_deletes_it(group_on_each_store):
    group = group_on_each_store
    picture = await group.upload("aki")
    first = await group.aki.say("a map", picture=picture, whisper=[group.ben.seat])
    await group.aki.do("amend_message", seq=first, text="the map")
    await group.aki.do("reveal", seq=first)
    second = await group.gm.do("say", picture=picture, tab="gm")
    await group.aki.do("erase_message", seq=first)
    assert await group.who_sees(picture) == {"gm"}
    await group.gm.do("erase_message", seq=second)
    assert (await group.who_sees(picture), group.kept()) == (set(), set())
    assert (await group.aki.command("say", picture=picture))["code"] == "unknown_picture"


async def test_an_erased_picture_leaves_no_trace_in_the_files(group):
    picture = await group.upload("aki", size=(400, 300))
    message = await group.aki.do("say", picture=picture)
    files = [group.server.store.picture(group.table, picture, size) for size in ("full", "medium", "small")]
    pieces = {file[at : at + 32] for file in files for at in range(100, len(file) - 32, 1000)}

    def traces():
        stored = b"".join(file.read_bytes() for file in group.server.folder.path.glob("*.sqlite3*"))
        return sum(piece in stored for piece in pieces)

    assert traces() > len(pieces) / 2
    await group.gm.do("erase_message", seq=message)
    assert traces() == 0


async def test_an_upload_that_no_entry_names_is_deleted_after_a_day(group_on_each_store, monkeypatch):
    group = group_on_each_store
    forgotten, named = await group.upload("aki"), await group.upload("aki", 1)
    await group.upload("ben", 1)
    await group.aki.do("say", picture=named)
    await live_pictures.drop_old_uploads(group.server.node.services)
    assert group.kept() == {forgotten, named}
    monkeypatch.setattr(live_pictures, "time", lambda: time() + 25 * 3600)
    assert (await group.aki.command("say", picture=forgotten))["code"] == "unknown_picture"
    await live_pictures.drop_old_uploads(group.server.node.services)
    assert (group.kept(), await group.who_sees(named)) == ({named}, EVERYONE)


async def test_removing_a_table_removes_its_pictures(group_on_each_store):
    group = group_on_each_store
    await group.aki.do("say", picture=await group.upload("aki"))
    await group.upload("aki", 1)
    store = group.server.store
    assert store.remove_table(group.table)
    assert (group.kept(), store.picture_uses(group.table), store.tables_with_uploads(2**40)) == (set(), set(), [])


async def test_pictures_count_toward_the_tables_size_and_never_fill_it(tmp_path, held):
    group = await Group().seat(await held(LocalServer(tmp_path, limits={"table_bytes": 450_000})), held)
    message = await group.aki.do("say", picture=await group.upload("aki", size=(400, 300)))
    refused = await post_picture(group.server, group.seats["aki"], picture_file(1, (400, 300)))
    assert (refused.status_code, refused.json()["code"]) == (409, "table_full")
    await group.aki.say("play goes on")
    await group.aki.do("erase_message", seq=message)
    await group.upload("aki", 1, (400, 300))


async def test_one_seats_uploads_are_rationed_and_leave_the_others_theirs(tmp_path, held):
    limits = {"seat_pictures_burst": 500_000, "seat_pictures_per_second": 1}
    group = await Group().seat(await held(LocalServer(tmp_path, limits=limits)), held)
    answers = [await post_picture(group.server, group.seats["aki"], picture_file(seed)) for seed in range(3)]
    assert [answer.status_code for answer in answers] == [201, 201, 429]
    await group.upload("ben")


async def test_a_bad_file_is_refused_with_its_cause_also_from_a_jobs_process(tmp_path, held):
    server = await held(LocalServer(tmp_path, job_processes=True))
    gm = await server.open_table()
    for content, status, cause in (
        (b"%PDF-1.7", 400, "PDF files cannot be used"),
        (picture_file()[:999], 400, "damaged or cut off"),
        (picture_file(size=(30_001, 1)), 413, "30,001 × 1 pixels"),
    ):
        refused = await post_picture(server, gm, content)
        assert (refused.status_code, cause in refused.json()["message"]) == (status, True), refused.text
    assert server.store.pictures(gm["table"]) == set()
    await upload(server, gm)


async def test_a_slow_upload_is_given_time_for_as_long_as_it_goes_on(tmp_path, held):
    server = await held(LocalServer(tmp_path, limits={"upload_seconds": 3}))

    async def slowly():
        yield picture_file()
        for _ in range(16):
            await asyncio.sleep(0.2)
            yield bytes(2**15)

    assert (await post_picture(server, await server.open_table(), slowly())).status_code == 201


async def test_one_table_gets_only_half_of_the_room_for_waiting_files(tmp_path, held):
    content = picture_file()
    server = await held(LocalServer(tmp_path, limits={"waiting_upload_bytes": 2 * len(content)}))
    gm = await server.open_table()
    refused = await post_picture(server, gm, content + b"more")
    assert (refused.status_code, refused.json()["code"]) == (429, "busy")
    assert [(await post_picture(server, gm, content)).status_code for _ in range(2)] == [201, 201]


async def test_the_python_client_uploads_and_fetches_and_the_host_sees_the_size(group):
    lobby = Lobby(group.server.url)
    ticket = await lobby.ticket(group.seats["aki"]["token"])
    picture = await lobby.upload_picture(ticket, picture_file(size=(400, 300)))
    await group.aki.do("say", picture=picture)
    content = await lobby.picture(ticket, picture)
    assert sha256(content).hexdigest() == picture
    [table] = (await lobby.ask("GET", "/api/tables", group.server.host_key))["tables"]
    assert table["bytes"] > 2 * len(content)
