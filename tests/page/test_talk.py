import pytest
from playwright.sync_api import expect

from tests.support.browser import Seat, Tap

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def gm(host):
    return Seat.at_new_table(host, "cthulhutech")


@pytest.fixture
def aki(gm):
    return gm.invite("Aki")


def test_the_enter_that_confirms_a_conversion_sends_nothing(visit, aki):
    player = visit(language="ja")
    tap = Tap(player)
    player.open(aki.link).box.focus()
    keyboard = player.context.new_cdp_session(player.page)

    def enter(code):
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": code}
        keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown"} | key)

    def compose(*steps):
        for text in steps:
            keyboard.send("Input.imeSetComposition", {"text": text, "selectionStart": 0, "selectionEnd": len(text)})

    compose("はんてい", "判定")
    enter(13)
    keyboard.send("Input.insertText", {"text": "判定"})
    # Safari ends the composition before it reports the key.
    compose("します")
    keyboard.send("Input.insertText", {"text": "します"})
    enter(229)
    expect(player.box).to_have_value("判定します")

    player.box.press("Enter")
    expect(player.line("判定します")).to_be_visible()
    assert [command["text"] for command in tap.of("command")] == ["判定します"]


def test_the_chat_box_completes_remembers_and_keeps_a_refused_line(visit, aki):
    aki.take("investigator")
    player = visit(aki.link)

    player.box.fill("ｉｎｉｔ")
    expect(player.page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    player.box.press("Tab")
    player.box.press("Enter")
    expect(player.line("Initiative")).to_contain_text("(1D10+6+8)")
    player.say("：Ｖｉｔａｌｉｔｙ－３")
    expect(player.page.locator(".member-number").first).to_contain_text("8/11")

    player.say("100000d6")
    expect(player.page.locator(".composer").get_by_role("alert")).to_contain_text("200")
    expect(player.box).to_have_value("100000d6")
    player.page.reload()
    expect(player.box).to_have_value("100000d6")

    player.wait_until_live()
    player.box.fill("")
    for earlier in "：Ｖｉｔａｌｉｔｙ－３", "1D10+{Agility}+{Perception} Initiative":
        player.box.press("ArrowUp")
        expect(player.box).to_have_value(earlier)


def test_talk_never_passes_for_a_roll_and_markup_stays_text(visit, gm):
    system = gm.invite("system")
    system.do("say", text="(2D6) ＞ 12[6,6] ＞ 12")
    mischief = gm.invite(MARKUP)
    sheet = {"lists": {"skills": {MARKUP: {}}}, "resources": {MARKUP: {"value": 1}}, "params": {MARKUP: MARKUP}}
    character = f"c{mischief.do('create_character', name=MARKUP, sheet=sheet, memo=MARKUP, palette=MARKUP)}"
    mischief.do("say", text=MARKUP, character=character)
    mischief.do("say", text=f"2D6 {MARKUP}")
    gm.do("add_tab", tab=MARKUP)
    gm.do("rename_table", title=MARKUP)
    gm.do("call_test", characters=[character], skill=MARKUP, difficulty=12)
    assert mischief.answer("describe_character", character=character, color='red;"><b>')["op"] == "refused"

    page = visit(gm.link).page
    forged = page.locator(".line").filter(has_text="12[6,6]")
    expect(forged.locator(".avatar")).to_be_visible()
    expect(forged.locator(".die, .seal, .total, .line-text, .line-seq")).to_have_count(0)
    for place in "h1", ".member", ".tabs", ".card", ".sheet .listing", ".speech:last-of-type, .slip":
        expect(page.locator(place).first).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_tabs_whispers_and_secret_rolls_reach_only_their_readers_until_revealed(visit, gm, aki):
    ben = gm.invite("Ben")
    whisperer, listener, storyguide = visit(aki.link), visit(ben.link, phone=True), visit(gm.link)

    whisperer.box.fill("hm")
    expect(storyguide.page.locator(".typing")).to_have_text("Aki is typing…")
    gm.do("say", text="The key is brass.", tab="info")
    listener.press("Info 1 unread")
    expect(listener.line("The key is brass.")).to_be_visible()
    listener.press("Main")
    expect(listener.page.locator(".tabs .count")).to_have_count(0)

    whisperer.say("S2D6 CANARY")
    expect(storyguide.line("CANARY")).to_contain_text("only Aki, Storyguide")
    expect(listener.line("Secret roll")).to_contain_text("Sealed · witnessed by Mio, Ben")
    assert "CANARY" not in listener.page.content()
    whisperer.on_line(whisperer.line("CANARY"), "Reveal to everyone")
    whisperer.submit()
    expect(listener.line("CANARY")).to_contain_text("Checked · witnessed by Mio, Ben")

    whisperer.press("Whisper")
    whisperer.dialog.get_by_label("Ben").check()
    whisperer.submit()
    whisperer.page.reload()
    whisperer.say("Cover me.")
    expect(listener.line("Cover me.")).to_contain_text("only Aki, Ben")
    gm.do("say", text="Go on.")
    expect(storyguide.line("Go on.")).to_be_visible()
    assert "Cover me." not in storyguide.page.content()


def test_a_message_is_edited_retracted_and_then_erased_without_a_trace(visit, aki):
    player = visit(aki.link)
    player.say("my pasword is hunter2")
    line = player.page.locator(".log .speech")

    player.on_line(line, "Edit")
    player.dialog.get_by_role("textbox").fill("my password is hunter2")
    player.submit()
    expect(line).to_contain_text(["my password is hunter2"])
    player.on_line(line, "Retract")
    expect(line.locator(".tag")).to_have_text(["edited", "retracted"])
    expect(line).not_to_contain_text("hunter2")

    player.on_line(line, "Erase for good")
    player.submit()
    for _ in "live", "loaded anew":
        expect(player.line("erases a message")).to_be_visible()
        expect(line).to_have_count(0)
        player.box.press("ArrowUp")
        expect(player.box).to_have_value("")
        assert "hunter2" not in player.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        expect(player.page.locator(".banner")).to_have_count(0)
        player.page.reload()


def test_a_sheet_is_edited_in_place_from_the_keyboard(visit, gm, aki):
    aki.take("investigator")
    player = visit(aki.link)
    sheet = player.page.locator(".sheet")

    def enter(label, text):
        sheet.get_by_label(label, exact=True).fill(text)
        player.page.keyboard.press("Enter")

    enter("Agility", "７")
    expect(player.line("Agility : 6 → 7")).to_be_visible()
    enter("Agility", "999")
    expect(sheet.get_by_role("alert")).to_contain_text("Agility must be from 0 to 50.")
    player.page.keyboard.press("Escape")
    expect(sheet.get_by_label("Agility", exact=True)).to_have_value("7")

    enter("Add to Skills", "Medicine")
    enter("Medicine: Level", "3")
    sheet.get_by_label("Medicine: Professional").press("Space")
    expect(sheet.get_by_label("Medicine: Professional")).to_be_checked()
    sheet.get_by_role("button", name="Lower Vitality by 1").press("Enter")
    expect(player.line("Vitality : 11 → 10")).to_be_visible()
    assert gm.bodies("table.row_set")[-1]["after"].items() >= {"level": 3, "professional": True}.items()
    assert len(gm.bodies("table.number_set")) == 1


def test_a_check_is_rolled_and_challenged_with_the_keyboard_alone(visit, gm, aki):
    gm.do("call_test", characters=[aki.take("investigator")], skill="Observation", difficulty=12)
    player = visit(aki.link)
    keys = player.page.keyboard

    def tab_to(target):
        for _ in range(80):
            keys.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(player.page.get_by_role("button", name="Skip to the checks"))
    keys.press("Enter")
    tab_to(player.card.get_by_role("button", name="Roll"))
    keys.press("Enter")
    expect(player.page.locator(".log .slip")).to_be_visible()

    tab_to(player.page.get_by_role("log"))
    keys.press("ArrowUp")
    keys.press("Enter")
    tab_to(player.dialog.get_by_role("button", name="Challenge"))
    keys.press("Enter")
    expect(player.dialog.get_by_label("Reason")).to_be_focused()
    keys.type("The light was better than that.\n")
    expect(player.line("The light was better")).to_be_visible()
    expect(player.page.locator(".slip .line-tools > button")).to_be_focused()
