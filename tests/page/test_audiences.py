"""Nothing in the chat box is ever one Enter from more readers than it was written for."""

import pytest
from playwright.sync_api import expect

from tests.page.chatting import (
    cut_off,
    effect,
    new_browser_tab,
    open_tab,
    readers,
    said,
    speak_as,
    whisper_to,
    wired,
)
from tests.support.browser import Seat

GHOUL = {"name": "Ghoul", "hidden": True, "sheet": {"params": {"def": "37"}}}


@pytest.fixture
def seats(host):
    gm = Seat.at_new_table(host)
    return gm, gm.invite("Aki"), gm.invite("Ben")


def test_each_tab_and_each_set_of_recipients_keeps_its_own_draft(visit, seats):
    seat, aki, _ = seats
    gm = visit(seat.link)
    gm.box.fill("written first, for Aki")
    whisper_to(gm, "Aki")
    expect(gm.box).to_have_value("written first, for Aki")
    whisper_to(gm, "Aki", "Ben")
    expect(gm.box).to_have_value("")
    gm.box.fill("for both")

    open_tab(gm, "GM")
    expect(gm.box).to_have_value("")
    expect(readers(gm)).to_have_text("GM only")
    gm.say("a note")
    gm.say("1D100")
    expect(gm.line("1D100")).to_be_visible()
    gm.box.fill("half a note")
    assert (said(seat), said(aki), aki.bodies("table.rolled")) == (["a note"], [], [])

    new_browser_tab(gm, seat, close_old=True)
    expect(gm.box).to_have_value("half a note")
    open_tab(gm, "Main")
    expect(gm.box).to_have_value("for both")
    expect(readers(gm)).to_have_text("Whisper to Aki, Ben")
    gm.press("Stop whispering")
    expect(gm.box).to_have_value("")
    gm.press("Go on writing", gm.page.locator(".unsent > div").first)
    expect(gm.box).to_have_value("written first, for Aki")
    expect(readers(gm)).to_have_text("Whisper to Aki")


def test_history_the_palette_and_help_never_carry_a_private_line_to_more_readers(visit, seats):
    seat, aki, _ = seats
    seat.do("say", text="open words")
    seat.do("say", text="1D100<={def} it lies", character=f"c{seat.do('create_character', **GHOUL)}")
    seat.do("say", text="whispered words", whisper=[aki.id])
    seat.do("say", text="noted words", tab="gm")
    gm = visit(seat.link)

    def recalls(only):
        for _ in range(3):
            gm.box.press("ArrowUp")
            expect(gm.box).to_have_value(only)
        gm.box.fill("")

    recalls("open words")
    whisper_to(gm, "Aki")
    recalls("whispered words")
    gm.press("Stop whispering")
    open_tab(gm, "GM")
    recalls("noted words")
    open_tab(gm, "Main")

    gm.box.fill("/w Aki run")
    gm.press("Palette")
    gm.page.get_by_role("option", name="1D20").click()
    expect(gm.box).to_have_value("1D20")
    gm.press("Put back")
    expect(gm.box).to_have_value("/w Aki run")
    gm.from_menu("Help")
    gm.press("Dice notation", gm.dialog)
    gm.dialog.locator(".examples button").first.click()
    expect(gm.page.locator(".unsent")).to_contain_text("/w Aki run")
    assert "run" not in gm.box.input_value()


def test_a_refused_whisper_comes_back_to_its_own_recipients_even_if_they_have_left(visit, seats):
    seat, aki, ben = seats
    player, wire = wired(visit, aki)
    whisper_to(player, "Ben")
    cut_off(player, wire)
    player.say("CANARY")
    player.press("Stop whispering")
    seat.do("remove_seat", seat=ben.id)
    wire.mend()

    expect(player.page.locator(".unsent")).to_contain_text("not at this table")
    expect(player.box).to_have_value("")
    player.press("Put back")
    expect(player.box).to_have_value("CANARY")
    expect(readers(player)).to_have_text("Whisper to Ben")
    player.box.press("Enter")
    expect(player.page.locator(".composer").get_by_role("alert")).to_contain_text("not at this table")
    expect(player.box).to_have_value("CANARY")
    assert said(aki) == []


def test_a_new_role_or_a_second_browser_tab_never_changes_who_a_draft_is_for(visit, seats):
    seat, aki, _ = seats
    seat.do("switch_spectator_talk", on=True)
    gm = visit(seat.link)
    open_tab(gm, "GM")
    gm.box.fill("CANARY")
    first = new_browser_tab(gm, seat)
    open_tab(gm, "Chatter")
    whisper_to(gm, "Ben")
    gm.box.fill("LINNET")
    first.reload()
    expect(first.locator(".composer textarea")).to_have_value("CANARY")
    expect(first.locator(".readers b")).to_have_text("GM only")

    first.locator(".composer textarea").focus()
    seat.do("hand_over", seat=aki.id)
    expect(first.locator(".readers b")).to_have_text("To everyone")
    expect(first.locator(".composer textarea")).to_have_value("")
    expect(first.locator(".composer textarea")).not_to_be_focused()
    aki.do("change_role", seat=seat.id, role="spectator")
    expect(readers(gm)).to_have_text("To everyone")
    expect(gm.box).to_have_value("")


def test_the_box_says_who_will_read_a_line_and_whether_it_rolls(visit, seats):
    seat = seats[0]
    seat.do("create_character", **GHOUL)
    gm, wire = wired(visit, seat, phone=True)
    looks = {}
    for voice, text, who, does in [
        ("Mio", "Good evening", "To everyone", "Speech"),
        ("Mio", "2D6", "To everyone", "Rolls dice"),
        ("Mio", "/w Aki psst", "Whisper to Aki", "Speech"),
        ("Mio", "/gmroll 1d20", "Secret: only you", "Rolls dice"),
        ("Narration", "S1D100<=40 is the tea poisoned", "Secret: only you", "Rolls dice"),
        ("Ghoul", "1D100<={def}", "Secret: only you", "Rolls dice"),
        ("Mio", "/w Aki 100000d6", "Whisper to Aki", "Can't be sent"),
        ("Mio", "/w Nobody psst", "Readers not checked", "Can't be sent"),
        ("Mio", "a note", "GM only", "Speech"),
    ]:
        if who == "GM only":
            open_tab(gm, "GM")
        speak_as(gm, voice)
        gm.box.fill(text)
        expect(effect(gm)).to_have_text(does)
        expect(readers(gm)).to_have_text(who)
        if who not in looks:
            looks[who] = gm.box.evaluate("box => getComputedStyle(box).borderTopStyle")
            assert gm.serious_findings() == []
    assert len(set(looks.values())) == 4

    open_tab(gm, "Main")
    gm.box.fill("S2D6")
    expect(readers(gm)).to_have_text("Secret: only you")
    wire.down = lambda frame: None if frame["op"] == "preview" else frame
    gm.box.fill("2D6")
    expect(effect(gm)).to_have_text("Checking…")
    expect(readers(gm)).to_have_text("Readers not checked")
    cut_off(gm, wire)
    expect(effect(gm)).to_have_text("Sent once online")
    wire.mend()
    expect(effect(gm)).to_have_text("Rolls dice")
    expect(readers(gm)).to_have_text("To everyone")
    assert wire.of("command") == []


def test_a_refused_line_stays_in_the_box_and_one_tap_sends_it_as_speech(visit, seats):
    aki = seats[1]
    player = visit(aki.link, language="ja")
    player.say("S100000d6")
    expect(player.page.locator(".composer").get_by_role("alert")).to_be_visible()
    expect(player.page.get_by_role("button", name="発言として送る")).to_have_count(0)
    player.say("100000d6 も振れない")
    player.press("発言として送る")
    expect(player.line("100000d6 も振れない")).to_be_visible()
    expect(player.box).to_have_value("")
    assert said(aki) == ["100000d6 も振れない"]


def test_the_table_is_told_of_typing_only_for_what_it_will_read(visit, seats):
    seat = seats[0]
    seat.do("create_character", **GHOUL)
    gm, wire = wired(visit, seat)

    def type_slowly(*steps):
        for text in steps:
            gm.box.fill(text)
            expect(gm.page.locator(".readers .effect:not(.waiting)")).to_be_visible()
        gm.box.fill("")

    type_slowly("S", "S2", "S2D6", "/", "/w", "/w Aki", "/w Aki psst", "ｓ")
    speak_as(gm, "Ghoul")
    type_slowly("1D100")
    speak_as(gm, "Mio")
    open_tab(gm, "GM")
    type_slowly("a note")
    open_tab(gm, "Main")
    whisper_to(gm, "Aki")
    type_slowly("psst")
    gm.press("Stop whispering")
    assert wire.of("typing") == []
    gm.box.fill("So it begins")
    gm.wait_for(lambda: wire.of("typing"))


def test_a_voice_moves_only_by_its_players_own_act(visit, host):
    gm = Seat.at_new_table(host, "cthulhutech")
    aki = gm.invite("Aki")
    older = f"c{gm.do('create_character', name='Older', sheet={'resources': {'Vitality': {'value': 20}}})}"
    own = aki.take("investigator")
    player = visit(aki.link)
    voice = player.page.locator("select.voice")

    gm.do("give_character", character=older, owner=aki.id)
    expect(voice).to_contain_text("Older")
    player.page.reload()
    player.say(":Vitality-3")
    expect(player.line("Vitality : 11 → 8")).to_be_visible()

    made = f"c{aki.do('create_character', name='Newer')}"
    expect(voice).to_have_value(made)
    gm.do("remove_character", character=made)
    expect(player.page.locator(".composer").get_by_role("alert")).to_contain_text("no longer yours")
    player.say("Who am I?")
    voice.select_option(own)
    player.box.press("Enter")
    expect(player.line("Who am I?")).to_be_visible()
    assert [body["character"] for body in gm.bodies("table.said")] == [own]


def test_a_voice_follows_a_character_made_while_the_page_was_away_and_only_once(visit, host):
    aki = Seat.at_new_table(host).invite("Aki")
    first = f"c{aki.do('create_character', name='First')}"
    player = visit(aki.link)
    voice = player.page.locator("select.voice")
    expect(voice).to_have_value(first)

    player.page.goto("about:blank")
    second = f"c{aki.do('create_character', name='Second')}"
    player.open(aki.link)
    expect(voice).to_have_value(second)

    voice.select_option(first)
    player.page.reload()
    player.wait_until_live()
    expect(voice).to_have_value(first)
