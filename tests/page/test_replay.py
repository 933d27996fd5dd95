"""Replaying a table's past in the page."""

import json
import re

import pytest
from playwright.sync_api import expect

from takuroku.testing import AKI, BEN, GM, moves
from tests.support.browser import Seat
from tests.support.past import Watcher, do, imported, new_table, scene

IMG = "<img src=x onerror=alert(1)>"

# The page presses Pause by itself, since on a busy machine the replay could end before the test's own click arrived.
PAUSE_AT = """text => {
  const watcher = new MutationObserver(() => {
    if (!document.querySelector(".is-now")?.textContent.includes(text)) return;
    watcher.disconnect();
    document.querySelector("[aria-label=Pause]").click();
  });
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


@pytest.fixture
def open_replay(visit):
    return lambda seat, entry=None, **options: Watcher(visit(**options)).enter(seat, entry)


def seq_of(table, words, seat=GM):
    return next(line.seq for line in table.lines(seat) if line.text and words in line.text.en)


def test_a_session_is_chosen_from_the_list_and_plays_to_its_end(host, visit):
    gm = Seat.at_new_table(host)
    aki = gm.invite("Aki")
    first = gm.do("start_session", title="The Lighthouse")
    climb = aki.do("say", text="I climb.")
    aki.do("say", text="2d6 the ladder")
    last = gm.do("end_session")
    gm.do("start_session", title="The Wreck")
    gm.do("say", text="A week later.")
    visitor = visit(aki.link)
    visitor.from_menu("Sessions and replays")
    session = visitor.dialog.get_by_role("link", name="The Lighthouse")
    expect(session).to_contain_text(re.compile(r"\d{4}.*(minute|min).*Mio, Aki"))
    expect(visitor.dialog.get_by_role("link", name="The Wreck")).to_contain_text("under way")
    assert visitor.serious_findings() == []

    session.click()
    replay = Watcher(visitor).stands_at(first)
    expect(replay.lines).to_have_count(4)
    expect(replay.line("the ladder")).to_contain_text("Checked")
    visitor.page.get_by_label("Speed").select_option("0.5")
    visitor.page.evaluate(PAUSE_AT, "I climb.")
    visitor.press("Play")
    replay.stands_at(climb)
    expect(visitor.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    visitor.page.get_by_label("Speed").select_option("8")
    visitor.press("Play")
    replay.stands_at(last)
    expect(visitor.page.get_by_role("button", name="Play", exact=True)).to_be_visible()

    visitor.press("Back to the table")
    expect(visitor.line("A week later.")).to_be_visible()


def test_sheets_and_open_checks_are_as_they_were_at_each_entry(host, open_replay):
    table = scene("cthulhutech")
    spend, won = seq_of(table, "10 → 9"), seq_of(table, "Dominic Hahn wins")
    replay = open_replay(imported(host, table), spend)
    page = replay.page
    replay.visitor.press("Rei Kirishima")
    points, card = page.locator(".replay-board .gauge.points .number"), page.locator(".replay-board .card")
    expect(points).to_have_text("9")
    expect(card).to_contain_text("Slip in at the back")
    expect(card.locator(".die")).to_have_count(0)
    replay.visitor.press("Step back")
    expect(points).to_have_text("10")

    replay.line("3,5,9").click()
    expect(card.get_by_role("img", name="d10: 9 (counts)")).to_be_visible()
    page.get_by_label("Timeline").fill(str(won + 1))
    expect(page.locator(".replay-board")).to_contain_text("No check is open")
    assert replay.visitor.serious_findings() == []


def test_the_keyboard_alone_moves_by_line_and_by_check_and_each_line_is_announced(host, open_replay):
    table = scene("cthulhutech")
    calls = [line.seq for line in table.lines() if line.kind == "check" and line.thread == line.seq]
    replay = open_replay(imported(host, table))
    keys, marks = replay.page.keyboard, replay.page.locator(".timeline .at-check")
    expect(marks).to_have_attribute("d", re.compile(f"^(M[^M]+){{{len(calls)}}}$"))
    for call in calls[:2]:
        keys.press("Shift+ArrowRight")
        replay.stands_at(call)
    keys.press("ArrowRight")
    replay.stands_at(seq_of(table, "10 → 9"))
    expect(replay.page.locator(".playback [aria-live]")).to_contain_text("Drama Points : 10 → 9")
    keys.press("ArrowLeft")
    replay.stands_at(calls[1])
    keys.press("End")
    replay.stands_at(table.head)
    keys.press("Home")
    replay.stands_at(1)
    keys.press("/")
    expect(replay.page.get_by_role("searchbox")).to_be_focused()
    keys.type("tank eyes")
    expect(replay.lines).to_have_count(1)
    replay.page.get_by_role("button", name="Go to").press("Enter")
    replay.stands_at(next(line.seq for line in table.lines() if "In the tank" in line.said))


def test_every_entry_has_a_link_and_the_address_keeps_the_place(host, open_replay):
    table = scene("cypher")
    fumble = next(line.seq for line in table.lines() if line.outcome == "fumble")
    replay = open_replay(imported(host, table), permissions=["clipboard-read", "clipboard-write"])
    replay.line("Fumble").first.hover()
    replay.visitor.press(f"Copy a link to #{fumble}")
    expect(replay.page.locator(".toast")).to_have_text("Copied.")
    replay.page.goto(replay.page.evaluate("navigator.clipboard.readText()"))
    replay.stands_at(fumble)
    expect(replay.page.get_by_role("heading", level=1)).to_contain_text("Session 1")
    expect(replay.current).to_be_in_viewport()

    replay.visitor.press("Step forward")
    expect(replay.page).to_have_url(re.compile(f"entry={fumble + 1}$"))
    replay.page.reload()
    replay.stands_at(fumble + 1)


def test_a_phone_in_japanese_searches_by_character_kind_and_outcome(host, open_replay):
    table = scene("steam", "ja")
    (failed,) = [line for line in table.lines() if (line.outcome, line.character) == ("failure", "c6")]
    replay = open_replay(imported(host, table), phone=True, language="ja", dark=True)
    page, visitor = replay.page, replay.visitor
    expect(page.locator("header")).to_contain_text("閲覧専用")
    assert visitor.serious_findings() == []
    visitor.press("検索")
    page.get_by_label("種類").select_option("roll")
    expect(replay.lines).to_have_count(sum(line.kind == "roll" for line in table.lines(AKI)))
    page.get_by_role("combobox", name="キャラクター").select_option("c6")
    page.get_by_role("combobox", name="結果").select_option("failure")
    expect(replay.lines).to_have_count(1)
    assert visitor.serious_findings() == []
    page.get_by_role("searchbox").fill("どこにもない")
    expect(page.locator(".search-count")).to_contain_text("見つかりませんでした")
    page.get_by_role("searchbox").fill("２ｄ６")
    replay.lines.click()
    replay.stands_at(failed.seq)
    expect(replay.current).to_be_in_viewport()
    visitor.press("判定とシート")
    expect(page.locator(".replay-board .card")).to_contain_text("失敗")
    assert visitor.serious_findings() == []


def test_secret_rolls_that_the_gm_opens_appear_in_their_place_and_whispers_do_not(host, visit, open_replay):
    gm = Seat.at_new_table(host)
    aki, ben = gm.invite("Aki"), gm.invite("Ben")
    first = gm.do("start_session")
    secret = gm.do("say", text="s2d6 CANARY") - 1
    gm.do("say", text="WHISPERED", whisper=[ben.id])
    regret = aki.do("say", text="REGRETTED")
    gm.do("end_session")
    replay = open_replay(aki, first)
    expect(replay.line("Secret roll ???")).to_contain_text("Sealed")
    assert "CANARY" not in replay.page.content()

    master = visit(gm.link)
    master.from_menu("Sessions and replays")
    master.press("Open 1 secret roll", master.dialog)
    master.submit()
    expect(master.dialog.get_by_role("button", name="Open 1")).to_have_count(0)
    aki.do("erase_message", seq=regret)
    expect(replay.line("CANARY")).to_contain_text("Checked")
    expect(replay.line("CANARY").locator(".line")).to_have_attribute("data-seq", str(secret))
    expect(replay.line("REGRETTED")).to_have_count(0)
    assert "WHISPERED" not in replay.page.content()
    replay.visitor.press("Search")
    replay.page.get_by_role("searchbox").fill("canary")
    expect(replay.line("CANARY")).to_have_count(1)
    expect(replay.page.locator(".search-count")).to_contain_text("In Session 1: 1 found")


def test_the_replay_of_an_open_session_grows_as_play_goes_on(host, open_replay):
    gm = Seat.at_new_table(host)
    replay = open_replay(gm.invite("Wen", "spectator"), gm.do("start_session"))
    gm.do("say", text="1d20 meanwhile")
    expect(replay.line("meanwhile")).to_contain_text("Checked")


@pytest.mark.parametrize("game", ["cthulhutech", "cypher", "steam", "yuragi"])
def test_whatever_bots_play_replays_without_an_alarm(host, open_replay, game):
    table = new_table(game, seed=3)
    list(moves(table, 170))
    replay = open_replay(imported(host, table, "gm" if game < "d" else "spectator"))
    for seq in (*range(50, table.head, 100), table.head):
        replay.page.get_by_label("Timeline").fill(str(seq))
        replay.stands_at(seq)
    expect(replay.seal).to_have_text("Checked")


def test_a_die_that_the_server_changed_raises_the_alarm(host, visit):
    table = scene("cthulhutech")
    roll = seq_of(table, "3,5,9")

    def tamper(route):
        answer = route.fetch().json()
        for entry in answer["entries"]:
            if entry["seq"] == roll:
                body = json.loads(entry["body"])
                body["draw"]["dice"][0][1] = 10
                entry["body"] = json.dumps(body)
        route.fulfill(json=answer)

    visitor = visit()
    visitor.page.route("**/replay?*", tamper)
    replay = Watcher(visitor).enter(imported(host, table))
    expect(replay.alarm).to_contain_text(f"tampered with. Do not trust it. #{roll}:")
    expect(replay.line("3,5,9")).to_contain_text("do not trust this roll")
    visitor.press("Details")
    assert visitor.serious_findings() == []
    visitor.press(f"#{roll}", visitor.dialog)
    replay.stands_at(roll)


def test_a_stretch_that_did_not_arrive_can_be_asked_for_again(host, visit):
    seat = imported(host, scene("steam"))
    visitor = visit()
    visitor.page.route("**/replay?*", lambda route: route.abort(), times=1)
    visitor.page.goto(host.url + seat.link)
    expect(visitor.page.get_by_role("alert")).to_contain_text("cannot be reached")
    visitor.press("Try again")
    Watcher(visitor).stands_at(1)
    visitor.excuse("ERR_FAILED")


def test_markup_in_a_name_a_tab_a_skill_and_a_message_stays_text(host, open_replay):
    table = new_table("cthulhutech")
    character = table.make(AKI, IMG, skills={IMG: {"level": 2}})
    do(table, BEN, "rename_seat", name=IMG)
    do(table, GM, "start_session", title=IMG)
    do(table, GM, "add_tab", tab=IMG)
    said = do(table, AKI, "say", text=IMG, tab=IMG, character=character)
    replay = open_replay(imported(host, table), said)
    for part in (
        ".is-now .replay-line-tab",
        ".is-now .speaker",
        ".is-now .said",
        ".listing",
        ".member",
        "h1",
        "[aria-live]",
    ):
        expect(replay.page.locator(part).first).to_contain_text(IMG)
    expect(replay.page.locator("img")).to_have_count(0)
