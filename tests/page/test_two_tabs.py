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
