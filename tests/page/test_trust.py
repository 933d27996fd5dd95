"""What the page says when a server cheats. The cheating is done on the page's own socket."""

import json
import re
from colorsys import rgb_to_hsv
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from takuroku_events.fairness.dice import new_secret
from tests.support.browser import LAN_NAME, Seat, Tap
from tests.support.server import ServerProcess


@pytest.fixture
def gm(host):
    return Seat.at_new_table(host)


@pytest.fixture
def aki(gm):
    return gm.invite("Aki")


def pledge_of(seat):
    return seat.standing()["pledges"].get(seat.id)


def test_a_tampered_roll_raises_the_alarm_on_plain_http(visit, host, aki):
    player = visit(phone=True, origin=f"http://{LAN_NAME}:{host.port}")
    tap = Tap(player)
    player.open(aki.link).say("1D6 honest")
    assert player.page.evaluate("[isSecureContext, typeof crypto.subtle]") == [False, "undefined"]
    expect(player.line("honest")).to_contain_text("Checked · no witness")

    def load_the_die(frame):
        for entry in frame.get("entries", ()):
            body = json.loads(entry["body"])
            if "draw" in body:
                body["draw"]["dice"][0][1] = body["draw"]["dice"][0][1] % 6 + 1
                entry["body"] = json.dumps(body)
        return frame

    tap.down = load_the_die
    player.say("1D6 loaded")
    expect(player.dialog).to_contain_text("This log failed its check")
    expect(player.dialog).to_contain_text("but the seed and nonce give")
    assert player.serious_findings() == []
    player.close_dialog()
    expect(player.page.locator(".banner.alarm")).to_be_visible()
    expect(player.line("loaded")).to_contain_text("Check failed: do not trust this roll")
    expect(player.page).to_have_title("⚠ The Table · Takuroku")


def test_a_roll_with_another_nonce_or_command_or_a_field_dropped_is_not_taken_for_mine(visit, aki):
    player = visit()
    tap = Tap(player)
    player.open(aki.link)

    for swap in {"nonce": new_secret()}, {"text": "1D4"}, {"tab": None}:
        tap.up = lambda frame, swap=swap: frame | swap if frame["op"] == "command" else frame
        player.say("1D20")
        expect(player.dialog.locator(".findings .danger")).to_contain_text(["It is not the roll that you sent."])
        player.page.reload()


def test_a_refused_roll_is_told_and_noted(visit, aki):
    player = visit()
    tap = Tap(player)
    player.open(aki.link)
    tap.up = lambda frame: frame | {"commitment": new_secret()} if frame["op"] == "command" else frame

    player.say("1D20")
    expect(player.page.locator(".composer").get_by_role("alert")).to_be_visible()
    player.press("Checked, with notes")
    expect(player.dialog).to_contain_text("The server refused a roll after seeing your nonce.")


def test_a_history_that_differs_from_the_receipt_is_caught_on_return(visit, host, gm, aki):
    player = visit(aki.link)
    stored = f"takuroku.receipt.{aki.table}"
    held = player.wait_for(lambda: player.page.evaluate("key => JSON.parse(localStorage.getItem(key))", stored))
    player.open("/#")

    def return_with(**changes):
        receipt = json.dumps(held | {"checkpoint": held["checkpoint"] | changes})
        player.page.evaluate("([key, receipt]) => localStorage.setItem(key, receipt)", [stored, receipt])
        player.open(f"/#table={aki.table}").wait_until_live()
        return receipt

    # So much is played meanwhile that the receipt is older than what a newcomer is sent.
    gm.answers([{"type": "say", "text": "and so on"}] * 210)
    return_with()
    player.wait_for(lambda: player.page.evaluate("key => JSON.parse(localStorage[key]).checkpoint.seq", stored) > 210)
    expect(player.page.locator(".banner")).to_have_count(0)

    for changes in {"seq": 9_000}, {"hash": "0" * 64}:
        player.open("/#")
        receipt = return_with(**changes)
        expect(player.dialog).to_contain_text("The history is not the one that the server signed before")
        header = player.download("Save the evidence").read_text("utf-8").splitlines()[0]
        assert json.loads(header)["receipt"] == json.loads(receipt)

    player.press("Accept this history", player.dialog)
    expect(player.page.locator(".banner")).to_have_count(0)
    player.wait_until_live()
    player.wait_for(lambda: pledge_of(aki))
    expect(player.page.locator(".line").last).to_contain_text("and so on")


def hue_of(seal):
    """In degrees from red: yellow is at 60, and blue at -120."""
    colour = seal.evaluate("seal => getComputedStyle(seal).color")
    return (rgb_to_hsv(*map(int, re.findall(r"\d+", colour)))[0] * 360 + 180) % 360 - 180


@pytest.mark.parametrize("dark", [False, True])
def test_the_seal_is_blue_when_sound_yellow_when_weaker_and_red_only_when_broken(visit, aki, dark):
    player = visit(dark=dark)
    tap = Tap(player)
    player.open(aki.link).say("1D6")
    for seal in ".roll-mark .seal", ".bar .seal":
        assert -160 < hue_of(player.page.locator(seal)) < -120

    tap.up = lambda frame: frame | {"commitment": new_secret()} if frame["op"] == "command" else frame
    player.say("1D20")
    player.press("Checked, with notes")
    for seal in ".verdict .seal", ".bar .seal":
        assert 35 < hue_of(player.page.locator(seal)) < 60
    player.close_dialog()

    tap.up = lambda frame: frame | {"text": "1D4"} if frame["op"] == "command" else frame
    player.say("1D12")
    assert abs(hue_of(player.page.locator(".bar .seal.broken"))) < 10


def test_a_witness_whose_share_is_dropped_is_told_and_the_roll_is_marked(visit, tmp_path):
    with ServerProcess(tmp_path, "--limit", "witness_seconds=3") as hasty:
        gm = Seat.at_new_table(hasty)
        aki = gm.invite("Aki")
        player = visit(origin=hasty.url)
        tap = Tap(player)
        tap.up = lambda frame: None if frame["op"] == "share" else frame
        player.open(aki.link)
        first = player.wait_for(lambda: pledge_of(aki))

        # The tap passes frames on only while this thread waits for the page.
        with ThreadPoolExecutor() as beside:
            player.wait_for(beside.submit(gm.do, "say", text="1D6").done)
        expect(player.page.locator(".banner.doubt")).to_contain_text("The share that you sent was left out")
        expect(player.page.locator(".roll-mark")).to_contain_text("not fully witnessed (without Aki)")
        assert player.wait_for(lambda: pledge_of(aki)) != first

        player.press("Why?")
        expect(player.dialog.locator(".why-verdict.weaker")).to_contain_text("A witness is missing from this roll.")
        expect(player.page.locator(".seal.broken")).to_have_count(0)
        assert player.serious_findings() == []
        # Leave before the server goes, or the browser logs the requests that it then refuses.
        player.page.goto("about:blank")
