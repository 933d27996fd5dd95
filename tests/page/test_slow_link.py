import signal
import time

from playwright.sync_api import expect

from tests.support.browser import Seat, Tap, ask
from tests.support.pictures import picture_file


def pause_clock(visitor):
    # The time is fixed first, or on a slow machine it would be past by the time that the clock is paused.
    now = time.time()
    visitor.page.clock.set_fixed_time(now)
    visitor.page.clock.pause_at(now)
    visitor.page.clock.set_system_time(now)


def test_a_returning_page_patches_the_view_that_it_has(visit, host):
    gm = Seat.at_new_table(host)
    guard = {"name": "Guard", "memo": "Bribable.", "sheet": {"resources": {"HP": {"value": 9, "max": 9}}}}
    character = f"c{gm.do('create_character', **guard)}"
    player, welcomes = visit(), []
    tap = Tap(player)
    player.open(gm.invite("Aki").link).press("Guard")
    sheet = player.page.locator(".sheet")
    expect(sheet).to_contain_text("Bribable.")

    tap.down = lambda frame: None
    gm.do("describe_character", character=character, memo="Bribed.")
    gm.do("set_resource", character=character, label="MP", resource={"value": 3}, ahead_of="HP")
    tap.down = lambda frame: (frame["op"] == "welcome" and welcomes.append(frame), frame)[1]
    tap.sockets[-1].close()
    expect(sheet).to_contain_text("Bribed.")
    shown = sheet.inner_text()
    assert shown.index("MP") < shown.index("HP")
    assert [("patch" in frame, "view" in frame) for frame in welcomes] == [(True, False)]


def test_an_npcs_texts_come_once_and_a_saved_edit_never_goes_back_to_the_old_text(visit, host):
    seat, gm, asked = Seat.at_new_table(host), visit(), []
    guard = f"c{seat.do('create_character', name='Guard', memo='Bribable.', palette='2D6 Halberd')}"
    tap = Tap(gm)
    gm.page.route("**/texts?*", lambda route: route.abort())
    gm.open(seat.link).page.locator(".composer select").first.select_option(guard)
    gm.box.fill("Halb")
    expect(gm.page.get_by_role("button", name="Load the palette again")).to_be_visible()

    gm.page.unroute("**/texts?*")
    tap.sockets[-1].close()
    notes = gm.page.get_by_label("Character notes")
    expect(gm.page.get_by_role("option", name="Halberd")).to_be_visible()
    expect(notes).to_have_value("Bribable.")
    gm.excuse("ERR_FAILED")

    gm.page.route("**/texts?*", lambda route: asked.append(route))
    edit = '買収済み 🪙\n"Paid"\t\\ 5'
    notes.fill(edit)
    notes.blur()
    gm.wait_for(lambda: seat.bodies("table.character_described"))
    seat.do("describe_character", character=guard, palette="2D6 Sword")
    expect(gm.page.get_by_label("Chat palette")).to_have_value("2D6 Sword")
    expect(notes).to_have_value(edit)
    assert asked == []


def test_in_a_large_fight_the_gms_card_is_in_sight_and_the_attacks_follow_the_table(visit, host):
    seat = Seat.at_new_table(host)
    player = seat.invite("Aki")
    hero = f"c{player.do('create_character', name='Hero')}"
    made = seat.answers([{"type": "create_character", "name": f"Rat {number}"} for number in range(20)])
    seat.do("start_combat")
    player.do("attack", character=hero, target=f"c{made[0]['seq']}", using="2D6")
    gm = visit(seat.link)
    expect(gm.card.get_by_role("button", name="Defend")).to_be_in_viewport()

    seat.do("set_initiative", character=f"c{made[7]['seq']}", initiative=9)
    expect(gm.page.locator(".attacker b").first).to_have_text("Rat 7")
    seat.do("give_character", character=f"c{made[1]['seq']}", owner=player.id)
    expect(gm.page.locator(".targets").first.get_by_role("button")).to_have_text(["Hero", "Rat 1"])


def test_a_phone_fetches_only_the_portraits_that_come_in_sight(visit, host):
    seat, player, asked = Seat.at_new_table(host), visit(phone=True), []
    for number in range(12):
        content = picture_file(number, (30 + number, 40))
        picture = ask(host, "POST", f"/api/tables/{seat.table}/pictures", seat.token, content=content).json()["picture"]
        character = f"c{seat.do('create_character', name=f'Rat {number:02}')}"
        seat.do("describe_character", character=character, picture=picture)
    player.page.on("request", lambda request: "/pictures/" in request.url and asked.append(request.url))
    members = player.open(seat.invite("Aki").link).page.locator(".member")
    expect(members.first.locator("img")).to_have_js_property("naturalWidth", 30)
    members.last.scroll_into_view_if_needed()
    expect(members.last.locator("img")).to_have_js_property("naturalWidth", 41)
    assert len(asked) < 12


def test_a_link_that_takes_everything_and_delivers_nothing_is_given_up(visit, host):
    """On a real socket: a tapped one does not buffer as the browser's does."""
    gm = visit(Seat.at_new_table(host).link)
    host.process.send_signal(signal.SIGSTOP)
    try:
        gm.say("Anyone there?")
        expect(gm.page.locator(".connection.live")).to_have_count(0)
    finally:
        host.process.send_signal(signal.SIGCONT)
    gm.wait_until_live()
    expect(gm.line("Anyone there?")).to_have_count(1)
    gm.excuse("WebSocket")


def test_a_large_command_is_given_the_time_that_a_slow_link_needs(visit, host):
    seat, gm = Seat.at_new_table(host), visit()
    seat.do("create_character", name="Guard")
    tap = Tap(gm)
    gm.page.clock.install()
    palette = gm.open(seat.link).page.get_by_label("Chat palette")
    expect(palette).to_be_visible()
    pause_clock(gm)
    palette.fill(("2D6 " + "Sword " * 50 + "\n") * 100)
    tap.up = tap.down = lambda frame: None
    palette.blur()
    gm.wait_for(lambda: tap.of("command"))
    gm.page.clock.run_for(15_000)
    assert gm.page.locator(".connection.live").count() == 1
    gm.page.clock.run_for(15_000)
    expect(gm.page.locator(".connection.live")).to_have_count(0)


def test_each_part_of_a_large_frame_shows_that_the_link_still_delivers(visit, host):
    gm, player, sockets, held = Seat.at_new_table(host), visit(), [], []
    for number in range(4):
        gm.do("create_character", name=f"Guard {number}", sheet={"params": {str(n): "x" * 999 for n in range(40)}})

    def hold_back(page):
        sockets.append(page)
        page.connect_to_server().on_message(held.append)

    player.context.route_web_socket("**/ws", hold_back)
    player.page.clock.install()
    player.page.goto(player.origin + gm.link)
    player.wait_for(lambda: held and '"op":"checkpoint"' in held[-1])
    assert '"op":"part"' in held[5]
    pause_clock(player)
    for text in held:
        sockets[0].send(text)
        player.page.clock.run_for(10_000 if '"op":"part"' in text else 100)
    player.wait_until_live()
    assert len(sockets) == 1
