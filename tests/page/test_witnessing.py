"""The page as a witness: leaving, sleeping, a second device, evidence, and a restore."""

import io
import json

from playwright.sync_api import expect

from takuroku_projections.verification import verify_archive
from tests.page.test_trust import aki, gm
from tests.support.browser import Seat
from tests.support.server import ServerProcess

__all__ = ["aki", "gm"]

HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def pledges(seat):
    """Each pledge as "+", and each withdrawal as "-"."""
    return "".join("-" if "withdrawal" in body else "+" for body in seat.bodies("log.pledged"))


def stored_receipt(visitor, seat):
    return visitor.page.evaluate("key => JSON.parse(localStorage.getItem(key))", f"takuroku.receipt.{seat.table}")


def saved_evidence(visitor):
    """What `verify` makes of it."""
    return verify_archive(io.BytesIO(visitor.download("Save the evidence").read_bytes()))


def test_a_phone_withdraws_when_it_is_hidden_and_pledges_when_it_is_back(visit, gm, aki):
    phone = visit(aki.link, phone=True)
    phone.wait_for(lambda: pledges(aki) == "+")
    phone.page.evaluate(HIDE, True)
    phone.wait_for(lambda: pledges(aki) == "+-")
    gm.do("say", text="1D6 asleep")
    phone.page.evaluate(HIDE, False)
    phone.wait_for(lambda: pledges(aki) == "+-+")
    gm.do("say", text="1D6 awake")

    expect(phone.page.locator(".roll-mark > span")).to_have_text(["Checked · no witness", "Checked · witnessed by Aki"])
    expect(phone.page.locator(".seal-button")).to_have_accessible_name("Log checked")


def test_a_hidden_tab_on_a_computer_witnesses_until_it_is_frozen_or_leaves_the_table(visit, gm, aki):
    desk = visit(aki.link)
    desk.wait_for(lambda: pledges(aki) == "+")
    desk.page.evaluate(HIDE, True)
    gm.do("say", text="1D6")
    expect(desk.page.locator(".roll-mark")).to_contain_text("witnessed by Aki")
    for event, so_far in ("freeze", "+-"), ("resume", "+-+"):
        desk.page.evaluate("name => document.dispatchEvent(new Event(name))", event)
        desk.wait_for(lambda so_far=so_far: pledges(aki) == so_far)
    desk.open("/#")
    desk.wait_for(lambda: pledges(aki) == "+-+-")


def test_a_displaced_device_claims_nothing_and_takes_over_when_its_sibling_closes(visit, gm, aki):
    desk = visit(aki.link)
    desk.wait_for(lambda: pledges(aki) == "+")
    phone = visit(aki.link, phone=True)
    desk.wait_for(lambda: pledges(aki) == "++")
    gm.do("say", text="1D6 both")
    expect(desk.line("both")).to_contain_text("witnessed by Aki (on another device)")
    expect(phone.line("both").locator(".roll-mark > span")).to_have_text("Checked · witnessed by Aki")
    desk.press("Why?")
    expect(desk.dialog.locator(".roll-mark")).to_contain_text("witnessed by Aki (on another device)")
    desk.close_dialog()

    phone.page.close()
    desk.wait_for(lambda: pledges(aki) == "++-+")
    gm.do("say", text="1D6 alone")
    expect(desk.line("alone").locator(".roll-mark > span")).to_have_text("Checked · witnessed by Aki")


def test_one_button_saves_an_archive_with_its_receipt_while_someone_talks(visit, gm, aki):
    player = visit(aki.link)
    player.wait_for(lambda: stored_receipt(player, aki))

    def talk_until_signed(route):
        archive = route.fetch()
        said = gm.do("say", text="Meanwhile")
        player.wait_for(lambda: stored_receipt(player, aki)["checkpoint"]["seq"] >= said)
        route.fulfill(response=archive)

    player.page.route("**/archive", talk_until_signed)
    player.press("Log checked")
    report = saved_evidence(player)
    assert (report.level, report.counts.receipts) == ("sound", 1)

    player.page.route("**/archive", lambda route: route.fulfill(body="no archive"))
    assert json.loads(player.download("Save the evidence").read_text()) == stored_receipt(player, aki)


def test_a_restore_is_explained_once_and_the_page_witnesses_again_without_a_reload(visit, tmp_path):
    with ServerProcess(tmp_path, "--limit", "witness_seconds=20") as server:
        gm = Seat.at_new_table(server)
        aki = gm.invite("Aki")
        server.stop()
        before = {file: file.read_bytes() for file in server.folder.path.iterdir() if file.is_file()}
        server.start()
        player = visit(origin=server.url).open(aki.link)
        player.wait_for(lambda: pledges(aki) == "+")
        lost = gm.do("say", text="1D6 lost")
        player.wait_for(lambda: (stored_receipt(player, aki) or {}).get("checkpoint", {}).get("seq") == lost)
        proof = stored_receipt(player, aki)
        server.stop()
        for file in filter(lambda file: file.is_file() and file not in before, list(server.folder.path.iterdir())):
            file.unlink()
        for file, content in before.items():
            file.write_bytes(content)
        server.start()

        expect(player.page.locator(".banner.doubt")).to_contain_text("The log went back to an earlier state")
        player.wait_for(lambda: pledges(aki) == "+")
        gm.do("say", text="1D6 kept")
        expect(player.page.locator(".roll-mark > span")).to_have_text(["Checked · witnessed by Aki"])
        assert len(gm.bodies("log.commitment_renewed")) == 2
        player.press("Details")
        expect(player.dialog.locator(".findings li")).to_have_count(1)
        assert player.serious_findings() == []
        assert json.loads(player.download("Earlier receipt").read_text()) == proof
        assert saved_evidence(player).ok
        player.close_dialog()

        player.open(f"/#table={aki.table}&entry=2")
        expect(player.page.locator(".seal-button .seal:not(.broken)")).to_be_visible()
        expect(player.page.locator(".banner.alarm")).to_have_count(0)
        player.open(f"/#table={aki.table}").page.reload()
        player.wait_until_live()
        expect(player.page.locator(".seal-button")).to_have_accessible_name("Log checked")
        player.page.goto("about:blank")
        player.excuse("WebSocket", "ERR_CONNECTION")
