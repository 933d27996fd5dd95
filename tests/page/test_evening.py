"""A GM and two players mix every kind of secret over links that drop."""

import re
from io import BytesIO

from playwright.sync_api import expect

from takuroku_projections.verification import verify_archive
from tests.page.chatting import cut_off, new_browser_tab, open_tab, speak_as, stored, whisper_to, wired
from tests.support.browser import Seat

READERS = {
    "MARK-opening": "gm aki ben",
    "MARK-dream": "gm aki",
    "MARK-note": "gm",
    "MARK-ambush": "gm",
    "MARK-tea": "gm",
    "MARK-ghoul": "gm",
    "MARK-plot": "aki ben",
    "MARK-sneak": "gm aki",
    "MARK-shout": "gm aki ben",
    "MARK-theft": "gm ben",
    "MARK-listen": "gm aki ben",
    "MARK-closing": "gm aki ben",
}


def marks_in(text):
    return re.findall(r"MARK-[a-z]+", text)


def test_each_sees_exactly_what_was_meant_for_them_once(visit, host):
    seats = {"gm": Seat.at_new_table(host)}
    seats |= {name.lower(): seats["gm"].invite(name) for name in ("Aki", "Ben")}
    seats["gm"].do("create_character", name="Ghoul", hidden=True, sheet={"params": {"aim": "40 MARK-ghoul"}})
    gm, gm_wire = wired(visit, seats["gm"])
    aki, aki_wire = wired(visit, seats["aki"], phone=True)
    ben, ben_wire = wired(visit, seats["ben"], phone=True, language="ja", dark=True)
    received = []
    ben_wire.down = lambda frame: received.append(str(frame)) or frame

    speak_as(gm, "Narration")
    gm.say("Rain on the roof. MARK-opening")
    whisper_to(gm, "Aki")
    gm.say("You have dreamt of this house. MARK-dream")
    open_tab(gm, "GM")
    gm.say("The butler did it. MARK-note")
    gm.say("1D100 MARK-ambush")
    gm.say("a slip")
    gm.on_line(gm.line("a slip"), "Erase for good")
    gm.submit()
    expect(gm.line("erases a message")).to_be_visible()
    gm.box.fill("Never sent. MARK-draft")
    ben.say("1D100<=50 MARK-listen")
    for player in aki, ben:
        expect(player.line("MARK-listen")).to_be_visible()
        expect(player.page.locator(".log .slip")).to_have_count(1)
        expect(player.page.locator(".tabs .count")).to_have_count(0)
    expect(aki.line("erases")).to_have_count(0)

    # Aki's whisper arrives and its answer is lost. She types on in the tunnel, and her phone then drops the page.
    whisper_to(aki, "Ben")
    aki_wire.down = lambda frame: None
    aki.say("Keep him talking. MARK-plot")
    expect(ben.line("MARK-plot")).to_be_visible()
    cut_off(aki, aki_wire)
    aki.press("Stop whispering")
    aki.say("S2D6 MARK-sneak")
    aki.say("Who is there? MARK-shout")
    ben.say("/w GM I take the spoon. MARK-theft")
    new_browser_tab(aki, seats["aki"], close_old=True)
    aki_wire.mend()
    expect(ben.line("MARK-shout")).to_be_visible()

    cut_off(gm, gm_wire)
    open_tab(gm, "Main")
    gm.press("Stop whispering")
    gm.say("S1D100<=40 is it poisoned MARK-tea")
    speak_as(gm, "Ghoul")
    gm.say("1D100<={aim}")
    speak_as(gm, "Narration")
    gm.say("The lamp goes out. MARK-closing")
    gm.page.reload()
    gm_wire.mend()

    for name, visitor in {"gm": gm, "aki": aki, "ben": ben}.items():
        expected = sorted(mark for mark, readers in READERS.items() if name in readers.split())
        expect(visitor.line("MARK-closing")).to_be_visible()
        expect(visitor.page.locator(".pending, .unsent, .banner")).to_have_count(0)
        shown = []
        for tab in visitor.page.locator(".tabs button").all():
            tab.click()
            expect(tab).to_have_attribute("aria-current", "true")
            shown += marks_in(visitor.page.locator(".log").inner_text())
        # A roll shows its line as it was typed, so the ghoul's value is in the entry alone.
        assert sorted(shown) == [mark for mark in expected if mark != "MARK-ghoul"]
        archive = seats[name].read("archive")
        assert sorted(set(marks_in(archive.text))) == expected
        assert verify_archive(BytesIO(archive.content)).ok
        assert marks_in(stored(visitor)) == (["MARK-draft"] if name == "gm" else [])
    assert set(marks_in(" ".join(received))) == {mark for mark, readers in READERS.items() if "ben" in readers}
    assert len(seats["gm"].bodies("table.rolled")) == 5
