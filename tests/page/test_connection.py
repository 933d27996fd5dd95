"""Stalled links, hasty fingers and long logs."""

import sqlite3
from contextlib import closing

import msgspec
import pytest
from playwright.sync_api import expect

from takuroku_events.log.audience import Stored
from takuroku_events.log.entry import make_entry
from takuroku_events.store import Append, Committed, open_store
from takuroku_rules.table.chat.messages import Said
from tests.support.browser import Seat, Tap

LONG_LOG = 100_000


@pytest.fixture
def tested(host):
    """A player who has been called to a test."""
    gm = Seat.at_new_table(host, "cthulhutech")
    aki = gm.invite("Aki")
    gm.do("call_test", characters=[aki.take("investigator")], skill="Observation", difficulty=30)
    return aki


def lose(frame):
    return None


def test_a_player_is_told_not_to_roll_again_while_the_store_stalls(visit, host):
    gm = Seat.at_new_table(host)
    player = visit(gm.link, phone=True)
    with closing(sqlite3.connect(host.folder.database, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        player.say("2d6 for the door")
        notice = player.page.locator(".chat-pane > .problem")
        expect(notice).to_contain_text("The database is unavailable for now")
        expect(notice).to_contain_text("don't send it again")
    expect(player.line("for the door")).to_have_count(1)
    expect(notice).to_have_count(0)
    player.excuse("503")


def test_a_point_spent_on_a_stalled_link_is_pending_and_then_spent_once(visit, tested):
    player = visit(phone=True)
    tap = Tap(player)
    player.open(tested.link).box.fill("half a thought")

    # The command gets through, and nothing comes back on that socket.
    tap.down = lambda frame: frame if len(tap.sockets) > 1 and tap.up is not lose else None
    player.press("Add a die", player.card)
    expect(player.page.locator(".pending")).to_have_text("Pending: Add a die")
    player.wait_for(lambda: tested.bodies("table.points_changed"))
    tap.up = lose
    expect(player.page.locator(".connection")).to_have_text("Reconnecting…")

    tap.up = tap.down = lambda frame: frame
    player.page.reload()
    player.wait_for(lambda: len(tap.of("command")) == 2)
    expect(player.page.locator(".pending")).to_have_count(0)
    expect(player.page.locator(".member .points b")).to_have_text("9")
    expect(player.box).to_have_value("half a thought")
    first, again = tap.of("command")
    assert first == again
    assert len(tested.bodies("table.points_changed")) == 1


def test_a_page_left_open_across_an_upgrade_asks_until_it_is_reloaded_and_keeps_the_draft(visit, tested):
    player = visit(phone=True)
    tap, banner = Tap(player), player.page.get_by_text("The server was updated")
    player.open(tested.link).box.fill("half a thought")

    def reconnect(missed):
        tap.sockets[-1].close()
        tested.do("say", text=missed)
        expect(player.line(missed)).to_be_visible()

    reconnect("on the same release")
    expect(banner).to_have_count(0)
    tap.down = lambda frame: frame | {"page": "0" * 12} if frame["op"] == "welcome" else frame
    reconnect("on a newer one")
    expect(banner).to_be_visible()

    player.page.evaluate("location.hash = ''")
    expect(player.page.locator(".lobby")).to_be_visible()
    player.page.evaluate("place => location.hash = place", f"table={tested.table}&entry=1&story=")
    player.page.locator(".story-screen").evaluate("story => { story.style.height = '300vh'; scrollBy(0, 900) }")
    expect(banner).to_be_in_viewport()
    player.page.evaluate("place => location.hash = place", f"table={tested.table}&entry=1")
    expect(player.page.locator(".replay")).to_be_visible()
    expect(banner).to_be_in_viewport()
    player.press("Back to the table")
    expect(player.box).to_be_visible()
    tap.down = lambda frame: frame
    with player.page.expect_event("load"):
        player.press("Reload")
    player.wait_until_live()
    expect(banner).to_have_count(0)
    expect(player.box).to_have_value("half a thought")


def test_a_double_click_acts_once_and_two_rolls_are_two(visit, tested):
    player = visit()
    tap = Tap(player)
    player.open(tested.link)
    points, spend = player.page.locator(".member .points b"), player.card.get_by_role("button", name="Add a die")

    spend.dblclick()
    expect(points).to_have_text("9")
    # On a quick link the answer is drawn between the two clicks.
    spend.click()
    expect(points).to_have_text("8")
    spend.dispatch_event("click", {"detail": 2})

    player.say("2D6")
    player.say("2D6")
    expect(player.page.locator(".log .slip")).to_have_count(2)
    expect(points).to_have_text("8")
    commands = tap.of("command")
    assert [command["type"] for command in commands] == ["spend_drama_point"] * 2 + ["say"] * 2
    assert len({command["nonce"] for command in commands}) == 4
    assert commands[2]["commitment"] != commands[3]["commitment"]


def lengthen(seat, to):
    """Write talk straight into the store, while the server is down."""
    standing = seat.standing()
    prev, entries = standing["hash"], []
    for seq in range(standing["seq"] + 1, to + 1):
        body = msgspec.json.encode(Said(by=seat.id, name="Mio", text=f"line {seq}" + "\nand on" * (seq % 3))).decode()
        entries.append(Stored(make_entry(seat.table, seq, "2026-12-31T20:00:00.000Z", prev, body, public=True)))
        prev = entries[-1].entry.hash
    seat.server.stop()
    store = open_store(seat.server.folder.database)
    assert store.commit([Append(seat.table, entries)]) == [Committed()]
    store.close()
    seat.server.start()


# Scrolls a screenful a frame, and notes each line that is drawn and how far any line in view jumps.
SCROLL_BACK = """async (until) => {
  const log = document.querySelector('.log');
  const lines = () => [...log.querySelectorAll('.line')];
  const seen = new Set();
  let most = 0, jump = 0, ordered = true;
  while (!seen.has(until)) {
    log.scrollTop -= log.clientHeight;
    const watched = lines().find((line) => line.offsetTop >= log.scrollTop);
    const before = watched.getBoundingClientRect().top;
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    jump = Math.max(jump, Math.abs(watched.getBoundingClientRect().top - before));
    const seqs = lines().map((line) => Number(line.dataset.seq));
    ordered &&= seqs.every((seq, place) => !place || seq > seqs[place - 1]);
    most = Math.max(most, seqs.length);
    for (const seq of seqs) seen.add(seq);
  }
  return { seen: [...seen], most, jump, ordered };
}"""


def test_a_long_log_is_joined_from_its_end_and_scrolls_back_through_a_window(visit, host):
    gm = Seat.at_new_table(host)
    lengthen(gm, LONG_LOG)
    reader = visit()
    fetched = []
    reader.page.on("request", lambda request: "/log?" in request.url and fetched.append(request.url))
    reader.open(gm.link).say("still here")
    expect(reader.line("still here")).to_be_in_viewport()
    assert fetched == []

    scrolled = reader.page.evaluate(SCROLL_BACK, LONG_LOG - 700)
    assert set(scrolled["seen"]) >= set(range(LONG_LOG - 700, LONG_LOG + 1))
    assert scrolled["ordered"]
    assert scrolled["most"] <= 120
    assert scrolled["jump"] <= 1
    assert len(fetched) == len(set(fetched)) <= 4

    gm.do("say", text="meanwhile")
    reader.press("Latest")
    expect(reader.line("meanwhile")).to_be_in_viewport()
    expect(reader.page.locator(".banner")).to_have_count(0)
