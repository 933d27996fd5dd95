"""What was typed in the chat box outlives a cut link, a reload and a closed tab."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.chatting import cut_off, new_browser_tab, open_tab, readers, said, speak_as, stored, wired
from tests.support.browser import Seat


@pytest.fixture
def gm(host):
    return Seat.at_new_table(host)


def wait_until_sent(visitor):
    visitor.wait_until_live()
    visitor.page.wait_for_function("() => !Object.keys(localStorage).some(key => key.includes('outbox'))")
    expect(visitor.page.locator(".pending")).to_have_count(0)


@pytest.mark.parametrize("close_old", [True, False], ids=["closed tab", "two tabs"])
def test_lines_sent_while_cut_off_are_sent_once_and_in_order(visit, gm, close_old):
    player, wire = wired(visit, gm.invite("Aki"))
    wire.down = lambda frame: None
    player.say("arrived, but never answered")
    player.wait_for(lambda: said(gm))
    cut_off(player, wire)
    for text in "2D6 first", "second", "1D20 third":
        player.say(text)
    player.box.fill("half a thought")

    old = new_browser_tab(player, gm, close_old=close_old)
    wire.mend()
    wait_until_sent(player)
    for page in [player.page] if close_old else [player.page, old]:
        expect(page.locator(".log .said")).to_have_text(
            ["arrived, but never answered", "2D6 first", "second", "1D20 third"]
        )
        expect(page.locator(".pending, .banner, .unsent")).to_have_count(0)
        expect(page.locator(".composer textarea")).to_have_value("half a thought")


def test_a_tab_that_stays_open_sends_what_a_closed_one_left(visit, gm):
    player, wire = wired(visit, gm)
    staying = new_browser_tab(player, gm)
    player.wait_until_live()
    wire.up = lambda frame: None if frame["op"] == "command" else frame
    player.say("left behind")
    player.wait_for(lambda: wire.of("command"))
    player.page.close()
    wire.mend()
    expect(staying.locator(".log .said")).to_have_text(["left behind"])


def test_a_roll_whose_commitment_has_moved_on_is_back_in_the_box(visit, gm):
    player, wire = wired(visit, gm)
    wire.up = lambda frame: None
    player.say("1D20 from the lost phone")
    player.wait_for(lambda: wire.of("command"))
    cut_off(player, wire)
    gm.do("say", text="1D6 from another device")
    new_browser_tab(player, gm, close_old=True)
    wire.mend()

    expect(player.box).to_have_value("1D20 from the lost phone")
    expect(player.page.locator(".composer").get_by_role("alert")).to_be_visible()
    player.box.press("Enter")
    expect(player.page.locator(".log .said")).to_have_text(["1D6 from another device", "1D20 from the lost phone"])
    player.press("Log checked")
    expect(player.dialog).not_to_contain_text("refused a roll")


def test_a_refused_line_is_listed_if_another_tab_puts_its_own_in_the_box_at_the_same_moment(visit, gm):
    player = visit(gm.link)
    player.say("/w Nobody first")
    expect(player.page.locator(".composer").get_by_role("alert")).to_be_visible()
    # A second browser stands for the other tab, so that it knows nothing of the first line.
    twin = visit(gm.link)
    twin.say("/w Nobody second")
    expect(twin.page.locator(".composer").get_by_role("alert")).to_be_visible()
    kept = twin.page.evaluate("Object.entries(localStorage).filter(([key]) => /drafts|unsent/.test(key))")
    tab = player.context.new_page()
    tab.goto(player.origin + "/#")
    tab.evaluate("kept => kept.forEach(([key, value]) => localStorage.setItem(key, value))", kept)

    expect(player.box).to_have_value("/w Nobody second")
    expect(player.page.locator(".unsent q")).to_have_text(["/w Nobody first"])
    player.box.fill("")
    player.page.reload()
    expect(player.page.locator(".unsent q")).to_have_text(["/w Nobody first"])


def test_a_refused_roll_is_not_offered_again_once_another_tab_has_made_it(visit, gm):
    player, wire = wired(visit, gm)
    wire.up = lambda frame: frame | {"commitment": "0" * 64} if frame["op"] == "command" else frame
    player.say("1D20 only once")
    expect(player.box).to_have_value("1D20 only once")
    gm.do("say", text="1D20 only once", nonce=wire.of("command")[0]["nonce"])
    expect(player.page.locator(".log .said")).to_have_text(["1D20 only once"])
    expect(player.box).to_have_value("")
    expect(player.page.locator(".unsent")).to_have_count(0)


def test_a_line_that_waited_for_days_goes_back_to_its_writer(visit, gm):
    player, wire = wired(visit, gm)
    cut_off(player, wire)
    for text in "I open the door", "and run", "and run":
        player.say(text)
    player.context.clock.set_system_time(player.page.evaluate("Date.now()") / 1000 + 7 * 86400)
    new_browser_tab(player, gm, close_old=True)
    wire.mend()
    expect(player.box).to_have_value("I open the door")
    expect(player.page.locator(".unsent q")).to_have_text(["and run"] * 2)
    assert said(gm) == []

    player.box.fill("")
    player.box.press_sequentially("and run away")
    expect(player.page.locator(".unsent q")).to_have_text(["and run"] * 2)


def test_a_refusal_that_may_no_longer_hold_is_not_shown_after_a_reload(visit, gm):
    player = visit(gm.link)
    player.say("/w Cho hello")
    expect(player.page.locator(".composer").get_by_role("alert")).to_be_visible()
    gm.invite("Cho")
    player.page.reload()
    expect(readers(player)).to_have_text("Whisper to Cho")
    expect(player.box).to_have_value("/w Cho hello")
    expect(player.page.locator(".composer").get_by_role("alert")).to_have_count(0)


def test_a_draft_in_a_retired_tab_is_listed_once_and_keeps_its_voice(visit, gm):
    gm.do("create_character", name="Ghoul")
    writer = visit(gm.link)
    speak_as(writer, "Ghoul")
    open_tab(writer, "Info")
    writer.box.fill("1D100 ambush")
    open_tab(writer, "Chatter")
    pages = [new_browser_tab(writer, gm) for _ in range(2)] + [writer.page]
    gm.do("retire_tab", tab="info")
    for page in pages:
        expect(page.locator(".unsent q")).to_have_text(["1D100 ambush"])
    writer.press("Put in Main")
    expect(writer.box).to_have_value("1D100 ambush")
    expect(writer.page.locator("select.voice option:checked")).to_have_text("Ghoul")


def test_what_the_first_release_kept_still_opens_and_goes_with_its_seat(visit, gm):
    aki = gm.invite("Aki")
    name = f"{gm.table}.{gm.id}"
    seat = {"table": gm.table, "seat": gm.id, "token": gm.token, "title": "T", "name": "Mio", "role": "gm", "usedAt": 1}
    kept = {
        "seats": [seat],
        f"draft.{name}": {"text": "CANARY", "tab": "gm", "whisper": [aki.id], "voice": "narration"},
        f"read.{name}": {"main": 1},
    }
    waiting = [{"id": "a" * 24, "command": {"type": "say", "text": "queued", "tab": "main"}, "label": "queued"}]
    keeper = visit("/")
    keeper.page.evaluate(
        """([kept, key, waiting]) => {
            for (const [key, value] of Object.entries(kept)) localStorage['takuroku.' + key] = JSON.stringify(value);
            sessionStorage[key] = waiting;
        }""",
        [kept, f"takuroku.outbox.{name}", json.dumps(waiting)],
    )
    keeper.page.reload()
    keeper.open(f"/#table={gm.table}")
    expect(keeper.box).to_have_value("CANARY")
    expect(readers(keeper)).to_have_text("GM only")
    open_tab(keeper, "Main")
    expect(keeper.line("queued")).to_be_visible()
    expect(keeper.box).to_have_value("")

    gm.do("hand_over", seat=aki.id)
    aki.do("remove_seat", seat=gm.id)
    keeper.press("Forget on this device")
    assert "CANARY" not in stored(keeper)
    assert name not in stored(keeper)


def test_an_edit_of_a_message_is_kept_until_it_is_sent_or_the_message_is_erased(visit, gm):
    gm.do("say", text="a frist try")
    writer, wire = wired(visit, gm)
    line = writer.page.locator(".log .speech")

    def edit():
        writer.on_line(line, "Edit")
        return writer.dialog.get_by_role("textbox")

    edit().fill("a first try")
    writer.page.keyboard.press("Escape")
    expect(edit()).to_have_value("a first try")
    cut_off(writer, wire)
    writer.dialog.locator(".dialog-foot > button").last.click()
    new_browser_tab(writer, gm, close_old=True)
    wire.mend()
    writer.wait_until_live()
    line = writer.page.locator(".log .speech")
    expect(edit()).to_have_value("a first try")
    writer.submit()
    expect(line).to_contain_text("a first try")

    edit().fill("CANARY")
    writer.close_dialog()
    writer.on_line(line, "Erase for good")
    writer.submit()
    expect(line).to_have_count(0)
    assert "CANARY" not in stored(writer)
