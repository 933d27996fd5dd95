"""Every answer about the past is bounded in bytes, and going on from `next` loses and repeats nothing."""

import io

import pytest
from msgspec import json

from takuroku.testing import AKI, BEN, GM, Table, moves
from takuroku_projections.reading import paging
from takuroku_projections.replay import search, statistics
from takuroku_projections.replay.pages import page_of, replay_page_of
from takuroku_projections.replay.sheet_history import history_of
from takuroku_projections.verification.archive_log import ArchiveLog
from takuroku_rules.table.chat.say import Say


def log_of(table, seat=GM):
    return ArchiveLog(io.BytesIO(table.archive(seat)))


def pages(read, start=0):
    found = [read(start)]
    while found[-1].next is not None:
        found.append(read(found[-1].next))
    return found


def joined(found, field):
    return [item for page in found for item in getattr(page, field)]


def test_rounds_that_each_resend_ten_full_palettes_are_replayed_in_bounded_pages():
    table = Table()
    table.do(GM, {"type": "start_combat"})
    for number in range(10):
        create = {"type": "create_character", "name": f"C{number}", "palette": "長" * 30_000}
        character = table.do(GM, create)[0].character.id
        table.do(GM, {"type": "add_effect", "character": character, "label": "Slow", "duration": 1_000})
    start = table.head
    for _ in range(12):
        table.do(GM, {"type": "next_round"})
    with log_of(table) as log:
        found = pages(lambda after: replay_page_of(log, after, after + 1_000), start)
    assert [entry.seq for entry in joined(found, "entries")] == list(range(start + 1, table.head + 1))
    view_and_one_patch = 2 * 1_000_000
    assert max(len(json.encode(page)) for page in found) < paging.MAX_PAGE_BYTES + view_and_one_patch


@pytest.mark.parametrize("seat", [GM, AKI])
def test_small_pages_add_up_to_the_one_large_page(seat, monkeypatch):
    table = Table("cthulhutech")
    for _ in moves(table, 40):
        pass
    readers = {
        ("entries", "lines"): lambda after: page_of(log, after, log.head),
        ("entries", "lines", "patches"): lambda after: replay_page_of(log, after, log.head),
        ("lines",): lambda after: search.search(log, search.Query(after=after)),
    }
    with log_of(table, seat) as log:
        whole = {fields: pages(read) for fields, read in readers.items()}
        monkeypatch.setattr(paging, "MAX_PAGE_BYTES", 4_000)
        for fields, read in readers.items():
            parts = pages(read)
            assert len(parts) > len(whole[fields])
            for field in fields:
                assert joined(parts, field) == joined(whole[fields], field)


def test_where_a_page_ends_does_not_tell_how_long_a_secret_is(monkeypatch):
    monkeypatch.setattr(paging, "MAX_PAGE_BYTES", 5_000)
    ends = []
    for secret in "no", "long " * 1_000:
        table = Table()
        for _ in range(20):
            table.do(GM, Say(secret, tab="gm"))
        with log_of(table, AKI) as log:
            ends.append([page.next for page in pages(lambda after: page_of(log, after, log.head))])
    assert ends[0] == ends[1] != [None]


def test_a_search_that_finds_nothing_in_long_entries_still_stops(monkeypatch):
    monkeypatch.setattr(search, "MAX_SCANNED_CHARACTERS", 10_000)
    table = Table()
    for text in ["hay " * 2_000] * 4 + ["needle"]:
        table.do(AKI, Say(text))
    with log_of(table) as log:
        found = pages(lambda after: search.search(log, search.Query(q="needle", after=after)))
    assert (found[0].lines, [line.said for line in joined(found, "lines")]) == ([], ["needle"])


def test_a_history_keeps_its_latest_steps_and_the_rest_are_on_earlier_pages(monkeypatch):
    monkeypatch.setattr(paging, "MAX_PAGE_BYTES", 10_000)
    table, written = Table(), set()
    hero = table.make(AKI, "Rin")
    for number in range(30):
        for value in "v" * 1_000, None:
            table.do(AKI, {"type": "set_param", "character": hero, "label": f"p{number}", "value": value})
            written.add((f"params.p{number}", table.head, value))
    with log_of(table) as log:
        found = pages(lambda until: history_of(log, hero, until), None)
    assert max(len(json.encode(page)) for page in found) < 12_000
    steps = {(number.key, step.seq, step.after) for number in joined(found, "numbers") for step in number.steps}
    assert {step for step in steps if step[0].startswith("params.")} == written


def test_statistics_of_very_many_kinds_of_dice_come_in_pages(monkeypatch):
    monkeypatch.setattr(statistics, "MAX_CHARTS", 7)
    table = Table()
    for sides in 30, 6, 100, 2, 21, 8, 6:
        for seat in AKI, BEN:
            table.do(seat, Say(f"50D{sides}"))
    rolled = [die for event in table.events if event.draw for die in event.draw.dice]
    with log_of(table) as log:
        found = pages(lambda after: statistics.statistics_of(log, after=after))
    assert [[chart.sides for chart in page.dice if chart.seat is None] for page in found] == [
        [2, 6],
        [8, 21],
        [30, 100],
    ]
    for chart in joined(found, "dice"):
        if chart.seat is None:
            faces = [face for sides, face in rolled if sides == chart.sides]
            assert [bar.count for bar in chart.bars] == [sum(b.low <= f <= b.high for f in faces) for b in chart.bars]
