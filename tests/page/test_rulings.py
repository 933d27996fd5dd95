"""A GM rules on a roll in the page, and everyone's log then gives its current result."""

from playwright.sync_api import expect

from tests.support.browser import Seat


def test_the_form_offers_what_the_roll_can_be_shows_what_it_will_write_and_the_slip_follows(host, visit):
    gm = Seat.at_new_table(host)
    aki = gm.invite("Aki")
    aki.do("say", text="1D1>=10 the lock")
    keeper, player = visit(gm.link), visit(aki.link, phone=True)
    keeper.on_line(keeper.line("the lock"), "Correct")
    form = keeper.dialog
    expect(form.locator("form")).to_contain_text("Success")
    expect(form.locator("form")).not_to_contain_text("Intermediate")
    form.get_by_role("textbox", name="Total").fill("14")
    form.get_by_label("Reason").fill("Forgot the picks")
    foreseen = form.locator(".ruling-preview:not(.stale) .line .line-main")
    expect(foreseen).to_contain_text(["1 Failure → 14 Success"])
    lines = foreseen.all_inner_texts()
    assert keeper.serious_findings() == []
    keeper.submit()
    expect(player.line("corrects").locator(".line-main")).to_have_text(lines, use_inner_text=True)
    for reloaded in False, True:
        if reloaded:
            player.page.reload()
        slip = player.line("the lock")
        expect(slip.locator(".result:not(.original)")).to_have_text("14Success")
        expect(slip.locator(".result.original")).to_contain_text("1Failure")
    assert player.serious_findings() == []


def test_a_corrected_roll_still_passes_the_browsers_own_check_in_why_and_in_the_replay(host, visit):
    gm = Seat.at_new_table(host)
    aki = gm.invite("Aki")
    gm.do("correct", seq=aki.do("say", text="1D6>=10 the lock"), total=14, reason="Forgot the picks")
    player = visit(aki.link)
    player.on_line(player.line("the lock"), "Why this result?")
    expect(player.dialog.locator(".why-verdict summary")).to_have_text("The audit finds nothing wrong")
    expect(player.dialog.locator(".why-subject .result:not(.original)")).to_have_text("14Success")
    player.dialog.get_by_role("link", name="See in the replay").click()
    expect(player.page.locator("dialog[open]")).to_have_count(0)
    expect(player.page.locator(".result:not(.original)")).to_have_text("14Success")
    expect(player.page.locator(".banner, .roll-mark.broken")).to_have_count(0)


def test_a_change_to_a_hidden_npc_is_voided_from_its_line(host, visit):
    gm = Seat.at_new_table(host)
    ogre = gm.do("create_character", name="Ogre", hidden=True, sheet={"resources": {"HP": {"value": 60}}})
    gm.do("say", text=":HP-50", character=f"c{ogre}")
    keeper = visit(gm.link)
    keeper.on_line(keeper.line("60 → 10"), "Void")
    expect(keeper.dialog.locator(".ruling-preview")).to_contain_text("10 → 60")
    expect(keeper.dialog).not_to_contain_text("Order a new roll")
    keeper.dialog.get_by_label("Reason").fill("A typo")
    keeper.submit()
    expect(keeper.line("60 → 10")).to_contain_text("void")


def test_a_flat_change_is_voided_and_the_form_follows_the_table_until_it_is_sent(host, visit):
    gm = Seat.at_new_table(host)
    aki = gm.invite("Aki")
    aki.do("create_character", name="Rei", sheet={"resources": {"HP": {"value": 60}}})
    aki.do("say", text=":HP-50")
    keeper = visit(gm.link)
    keeper.on_line(keeper.line("60 → 10"), "Void")
    expect(keeper.dialog.locator(".ruling-preview")).to_contain_text("10 → 60")
    aki.do("say", text=":HP-3")
    expect(keeper.dialog.locator(".ruling-preview:not(.stale)")).to_contain_text("7 → 57")
    keeper.dialog.get_by_label("Reason").fill("A typo")
    keeper.submit()
    expect(keeper.line("7 → 57")).to_be_visible()
    expect(keeper.line("60 → 10")).to_contain_text("void")
    assert "seen" in gm.bodies("table.voided")[0]["command"]


def test_a_challenge_shows_the_gm_its_roll_however_old(host, visit):
    gm = Seat.at_new_table(host)
    aki = gm.invite("Aki")
    roll = aki.do("say", text="3D1+4")
    aki.answers([{"type": "say", "text": f"line {n}"} for n in range(210)])
    aki.do("challenge", seq=roll, reason="Was it +4?")
    side = visit(gm.link).card.locator(".side")
    expect(side).to_contain_text("Aki")
    expect(side.locator(".total")).to_have_text("7")
    expect(side.locator(".dice .die")).to_have_count(3)
