"""Two tabs of one browser share a seat. Neither takes the other for a second device, or for a host who poses as one."""

from playwright.sync_api import expect

from tests.page.test_trust import aki, gm, pledge_of

__all__ = ["aki", "gm"]

HERE, ELSEWHERE = "Checked · witnessed by Aki", "Checked · witnessed by Aki (on another device)"


def marks(page):
    return page.locator(".roll-mark > span")


def stored_by(visitor, key):
    return visitor.page.evaluate("key => localStorage.getItem(key)", key)


def store_in_another_tab(visitor, key, *values):
    tab = visitor.context.new_page()
    tab.goto(visitor.origin + "/#")
    tab.evaluate("([key, values]) => values.forEach(value => localStorage.setItem(key, value))", [key, values])


def slow_twins(visit, aki):
    """Two browsers stand for two tabs, so that the test decides when one learns what the other stored."""
    first = visit(aki.link)
    pledge = first.wait_for(lambda: pledge_of(aki))
    second = visit(aki.link)
    first.wait_for(lambda: pledge_of(aki) != pledge)
    return first, second


def test_two_tabs_of_one_seat_share_the_witnessing_without_a_fight(visit, gm, aki):
    player = visit(aki.link)
    first = player.wait_for(lambda: pledge_of(aki))
    second = player.context.new_page()
    second.goto(player.page.url)
    player.wait_for(lambda: pledge_of(aki) != first)

    for _ in range(3):
        gm.do("say", text="1D6")
    for page in player.page, second:
        expect(marks(page)).to_have_text([HERE] * 3)
        expect(page.locator(".banner")).to_have_count(0)
    assert len(gm.bodies("log.pledged")) == 2


def test_a_pledge_that_is_stored_late_clears_the_doubt_about_its_rolls_and_no_others(visit, gm, aki):
    first, second = slow_twins(visit, aki)
    for _ in range(2):
        gm.do("say", text="1D6")
    expect(marks(first.page)).to_have_text([ELSEWHERE] * 2)
    expect(first.page.locator(".banner")).to_contain_text("Your seat is witnessing from somewhere else.")

    # It is also overwritten at once, as when both tabs store at the same moment.
    key = f"takuroku.pledges.{aki.table}.{aki.id}"
    store_in_another_tab(first, key, stored_by(second, key), stored_by(first, key))
    expect(marks(first.page)).to_have_text([HERE] * 2)
    expect(first.page.locator(".banner")).to_have_count(0)
    expect(first.page.locator(".seal-button")).to_have_accessible_name("Log checked")

    pledge = pledge_of(aki)
    visit(aki.link).wait_for(lambda: pledge_of(aki) != pledge)
    gm.do("say", text="1D6")
    expect(marks(first.page)).to_have_text([HERE, HERE, ELSEWHERE])
    expect(first.page.locator(".banner")).to_contain_text("Your seat is witnessing from somewhere else.")


def test_every_roll_that_another_device_witnessed_says_so_wherever_it_is_shown(visit, gm, aki):
    phone = visit(aki.link, phone=True)
    pledge = phone.wait_for(lambda: pledge_of(aki))
    visit(aki.link).wait_for(lambda: pledge_of(aki) != pledge)
    gm.do("say", text="2D6+1 Listen at the door")
    gm.do("say", text="/w Aki 1D6 psst")
    gm.do("say", text="S1D100 hush")
    gm.do("reveal", seq=gm.bodies("table.rolled")[-1]["seq"])

    def expect_each_marked(within):
        for words in "Listen at the door", "psst", "hush":
            mark = marks(phone.page.locator(within).locator(".slip", has_text=words))
            expect(mark).to_have_text(ELSEWHERE)
            mark.scroll_into_view_if_needed()
            expect(mark).to_be_in_viewport(ratio=0.9)

    expect_each_marked(".log")
    phone.page.evaluate("place => location.hash = place", f"table={aki.table}&entry=9999")
    expect_each_marked(".replay")


def test_a_tab_that_stands_by_warns_again_of_a_new_device(visit, gm, aki):
    standing_by = visit(aki.link)
    banner = standing_by.page.locator(".banner")

    def take_over(open_seat):
        pledge = standing_by.wait_for(lambda: pledge_of(aki))
        open_seat()
        standing_by.wait_for(lambda: pledge_of(aki) != pledge)
        gm.do("say", text="1D6")

    take_over(lambda: visit(aki.link))
    banner.get_by_role("button").last.click()
    take_over(lambda: standing_by.context.new_page().goto(standing_by.page.url))
    expect(marks(standing_by.page)).to_have_text([ELSEWHERE, HERE])
    expect(banner).to_have_count(0)
    take_over(lambda: visit(aki.link))
    expect(banner).to_contain_text("Your seat is witnessing from somewhere else.")


def test_a_nonce_that_is_stored_late_clears_the_doubt_about_its_roll_and_no_other(visit, aki):
    first, second = slow_twins(visit, aki)
    banner = first.page.locator(".banner")
    second.say("1D6")
    expect(banner).to_contain_text("This roll was sent for your seat from somewhere else.")

    key = f"takuroku.nonces.{aki.table}.{aki.id}"
    store_in_another_tab(first, key, stored_by(second, key))
    expect(banner).to_have_count(0)

    second.say("1D8")
    expect(banner).to_contain_text("This roll was sent for your seat from somewhere else.")


def test_a_tab_that_catches_up_on_many_rolls_knows_that_the_other_witnessed_them(visit, gm, aki):
    player = visit()
    held_back = []

    def connected(socket):
        server = socket.connect_to_server()
        server.on_message(lambda text: held_back.append((socket, text)) if is_stalled else socket.send(text))

    is_stalled = False
    player.page.route_web_socket("**/ws", connected)
    pledge = player.open(aki.link).wait_for(lambda: pledge_of(aki))
    second = player.context.new_page()
    second.goto(player.page.url)
    player.wait_for(lambda: pledge_of(aki) != pledge)

    is_stalled = True
    for _ in range(25):
        gm.do("say", text="1D6")
    expect(marks(second)).to_have_count(25)
    for socket, text in held_back:
        socket.send(text)
    is_stalled = False
    expect(marks(player.page)).to_have_text([HERE] * 25)
    expect(player.page.locator(".banner")).to_have_count(0)
