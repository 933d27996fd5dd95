"""The page treats odd text as the Python client does (tests/safety/test_odd_text.py)."""

from playwright.sync_api import expect

from tests.safety.odd_text import KEPT, NAMES
from tests.support.browser import Seat


def test_odd_text_is_sent_shown_and_checked_exactly(host, visit):
    gm = Seat.at_new_table(host)
    player = visit(gm.invite(NAMES[0]).link)
    said = player.page.locator(".log .line .said")
    for count, text in enumerate(KEPT, 1):
        gm.do("say", text=text)
        player.box.evaluate(
            "(box, text) => { box.value = text; box.dispatchEvent(new Event('input', {bubbles: true})) }", text
        )
        player.box.press("Enter")
        player.page.wait_for_function("n => document.querySelectorAll('.log .line .said').length >= n", arg=2 * count)
    gm.do("say", text=f"2d6 {KEPT[0]}")
    expect(player.page.locator(".log .line .seal")).to_have_count(1)

    assert sorted(body["text"] for body in gm.bodies("table.said")) == sorted(KEPT * 2)
    assert sorted(said.all_text_contents()[: 2 * len(KEPT)]) == sorted(KEPT * 2)
    expect(player.page.get_by_role("alert")).to_have_count(0)


def test_a_lone_surrogate_is_refused_and_the_next_message_goes_through(host, visit):
    gm = Seat.at_new_table(host)
    player = visit(gm.link)
    player.box.evaluate(r"box => { box.value = 'a\ud83cb'; box.dispatchEvent(new Event('input', {bubbles: true})) }")
    player.box.press("Enter")
    expect(player.page.get_by_text("That cannot be read")).to_be_visible()
    player.say("next")
    expect(player.line("next")).to_be_visible()
    assert [body["text"] for body in gm.bodies("table.said")] == ["next"]
