"""A replay costs what is on the screen, however long the log is."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from takuroku.testing import AKI
from tests.support.past import Watcher, adopted, do, new_table

ENTRIES = 100_000
MOST_DRAWN = 500


@pytest.fixture(scope="module")
def viewer(host):
    table = new_table()
    do(table, AKI, "say", text="first")
    said = table.events[-1]
    while table.head < ENTRIES:
        table.append(replace(said, text=f"line {table.head + 1}.", seq=said.seq and table.head + 1))
    return adopted(host, table)


def drawn(replay):
    return replay.page.locator(".replay-line .line").evaluate_all(
        "lines => lines.map(line => Number(line.dataset.seq))"
    )


def test_seeking_and_scrolling_fetch_and_draw_only_what_is_near(viewer, visit):
    visitor, asked = visit(), []
    visitor.page.on("request", lambda request: asked.append(request.url))
    replay = Watcher(visitor).enter(viewer, 70_000)
    expect(replay.current).to_contain_text("line 70000.")
    replay.page.get_by_label("Timeline").fill("30050")
    expect(replay.current).to_contain_text("line 30050.")
    expect(replay.current).to_be_in_viewport()

    log = replay.page.locator(".transcript")
    for _ in range(6):
        oldest = drawn(replay)[0]
        log.evaluate("log => log.scrollTop = 0")
        expect(replay.line(f"line {oldest - 1}.")).to_be_attached()
        expect(replay.line(f"line {oldest}.")).to_be_in_viewport()
    lines = drawn(replay)
    assert lines == list(range(lines[0], lines[0] + len(lines)))
    assert len(lines) <= MOST_DRAWN
    assert sum("/replay?" in url or "/log?" in url for url in asked) < 20

    visitor.press("Step forward")
    expect(replay.current).to_contain_text("line 30051.")
    expect(replay.current).to_be_in_viewport()
    expect(replay.seal).to_have_text("Checked as shown")
    replay.seal.click()
    visitor.press("Check all 100,000 entries")
    expect(replay.seal).to_have_text(re.compile("Checking [1-9]|^Checked$"))


def test_stepping_far_keeps_the_page_small(viewer, visit):
    replay = Watcher(visit()).enter(viewer, 1_050)
    for seq in range(1_150, 2_000, 100):
        replay.page.get_by_label("Timeline").fill(str(seq))
        expect(replay.current).to_contain_text(f"line {seq}.")
    assert len(drawn(replay)) <= MOST_DRAWN


def test_a_search_goes_on_to_the_end_of_the_log(viewer, visit):
    replay = Watcher(visit()).enter(viewer)
    replay.visitor.press("Search")
    replay.page.get_by_role("searchbox").fill("99999.")
    expect(replay.page.locator(".search-count")).to_have_text("1 found")
    replay.lines.click()
    replay.stands_at(99_999)


def test_a_stretch_too_large_for_one_answer_is_shown_whole(host, visit):
    table = new_table()
    for number in range(60):
        do(table, AKI, "say", text=f"line {number}. " + "\0" * 3_000)
    visitor, asked = visit(), []
    visitor.page.on("request", lambda request: "/replay?" in request.url and asked.append(request.url))
    replay = Watcher(visitor).enter(adopted(host, table), table.head)
    expect(replay.current).to_contain_text("line 59.")
    expect(replay.seal).to_have_text(re.compile("^Checked"))
    assert len(set(asked)) > 1
