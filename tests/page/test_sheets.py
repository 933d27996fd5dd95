"""What is typed on a sheet survives a slow link, a reload, another editor and a slip of the finger."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import Seat, Tap

SHEET = {
    "resources": {"Vitality": {"value": 9, "max": 15}, "Ammo": {"value": 4, "max": 6}},
    "lists": {"skills": {"Research": {"level": 3, "specialisation": "Cults", "specialisation_dice": 2}}},
    "params": {"Money": "300"},
}


class Rei:
    """A player's character, as the server has it."""

    def __init__(self, host):
        self.gm = Seat.at_new_table(host, "cthulhutech")
        self.seat = self.gm.invite("Aki")
        self.id = f"c{self.seat.do('create_character', name='Rei', memo='Owes a favour.', sheet=SHEET)}"

    def stored(self):
        head = self.gm.standing()["seq"]
        shown = self.gm.read(f"replay?after={head}&limit=1").json()["view"]["characters"][self.id]
        return shown["character"] | self.gm.read(f"characters/{self.id}/texts").json()


@pytest.fixture
def rei(host):
    return Rei(host)


def box(visitor, name):
    return visitor.page.locator(".sheet").get_by_role("textbox", name=name, exact=True)


def notices(visitor):
    return visitor.page.locator(".sheet .field-notice")


def test_quick_edits_on_a_slow_link_all_land(visit, rei):
    aki, held = visit(), []
    tap = Tap(aki)
    aki.open(rei.seat.link)
    tap.down = held.append
    for name, typed in ("Vitality", "20"), ("Most Vitality", "２０"), ("Ammo", "1"), ("Ammo", "4"):
        box(aki, name).fill(typed)
        aki.page.keyboard.press("Tab")
    for notes in "One.", "One. Two.":
        box(aki, "Character notes").fill(notes)
        box(aki, "Character notes").blur()
    for name in "Rope", "Torch":
        aki.page.get_by_label("Add a value").fill(name)
        aki.page.keyboard.press("Enter")
    flag = aki.page.locator(".listing").get_by_role("checkbox").first
    flag.check()
    flag.uncheck()
    box(aki, "Research: Level").fill("4")
    aki.page.keyboard.press("Enter")

    tap.down = lambda frame: frame
    for frame in held:
        tap.sockets[-1].send(json.dumps(frame))
    expect(aki.line("Level 4")).to_be_visible()
    stored = rei.stored()
    assert stored["sheet"]["resources"] == {"Vitality": {"value": 20, "max": 20}, "Ammo": {"value": 4, "max": 6}}
    assert (stored["memo"], list(stored["sheet"]["params"])) == ("One. Two.", ["Money", "Rope", "Torch"])
    assert [list(frame["cells"].values()) for frame in tap.of("command") if "cells" in frame] == [[True], [False], [4]]
    expect(notices(aki)).to_have_count(0)


@pytest.mark.parametrize(("label", "key"), [("Character notes", "memo"), ("Chat palette", "palette")])
def test_a_long_text_survives_a_closed_tab_and_its_second_editor_is_shown_the_conflict(visit, rei, label, key):
    aki = visit(rei.seat.link)
    box(aki, label).fill("Aki's words")
    aki.page.keyboard.press("Escape")
    rei.gm.do("describe_character", character=rei.id, **{key: "The GM's words"})
    expect(notices(aki)).to_contain_text("Someone else changed this")
    aki.page.close()
    aki.page = aki.context.new_page()
    aki.open(rei.seat.link)
    expect(box(aki, label)).to_have_value("Aki's words")
    expect(notices(aki).locator("blockquote")).to_have_text("The GM's words")
    assert aki.serious_findings() == []
    assert rei.stored()[key] == "The GM's words"
    box(aki, label).fill("Both their words")
    aki.press("Save mine over it")
    aki.wait_for(lambda: rei.stored()[key] == "Both their words")
    expect(notices(aki)).to_have_count(0)


def test_the_server_stops_an_edit_that_crossed_another_on_its_way(visit, rei):
    aki = visit()
    tap = Tap(aki)
    aki.open(rei.seat.link)

    def overtaken(frame):
        if frame.get("type") == "describe_character":
            rei.gm.do("describe_character", character=rei.id, memo="The GM's words")
        return frame

    tap.up = overtaken
    box(aki, "Character notes").fill("Aki's words")
    box(aki, "Character notes").blur()
    aki.press("Take theirs")
    expect(box(aki, "Character notes")).to_have_value("The GM's words")
    assert rei.stored()["memo"] == "The GM's words"


def test_a_mistake_stays_at_its_field_and_unsaved_text_comes_back_after_a_reload(visit, rei):
    aki = visit(rei.seat.link)
    for name, typed, words in [
        ("Vitality", "十", "Enter a whole number"),
        ("Research: Level", "7.5", "Enter a whole number"),
        ("Agility", "999", "must be from"),
        ("Initiative", "abc", "Enter a number"),
        ("Character's name", " ", "cannot be blank"),
    ]:
        box(aki, name).fill(typed)
        aki.page.keyboard.press("Tab")
        expect(notices(aki)).to_contain_text(words)
        expect(box(aki, name)).to_have_accessible_description(notices(aki).locator("span").inner_text())
        expect(box(aki, name)).to_have_value(typed)
        aki.press("Discard")
        expect(notices(aki)).to_have_count(0)

    box(aki, "Character notes").fill("Half a thought")
    aki.page.reload()
    expect(box(aki, "Character notes")).to_have_value("Half a thought")
    aki.press("Save", notices(aki))
    aki.wait_for(lambda: rei.stored()["memo"] == "Half a thought")


def test_removing_a_resource_a_row_or_a_value_can_be_undone_on_a_phone(visit, rei):
    before = rei.stored()["sheet"]
    aki = visit(rei.seat.link, phone=True)
    aki.press("Rei")
    for name in "Ammo", "Research", "Money":
        aki.dialog.get_by_role("button", name=f"Remove {name}").click()
        expect(aki.dialog).to_contain_text(f"{name} is removed.")
    assert aki.serious_findings() == []
    aki.page.reload()
    aki.press("Rei")
    for left in 2, 1, 0:
        aki.press("Undo", aki.dialog)
        expect(notices(aki)).to_have_count(left)
    assert rei.stored()["sheet"] == before


@pytest.mark.parametrize("undone", ["AB", "BA"])
def test_undone_removals_go_back_to_their_places(visit, rei, undone):
    parts = {
        "resources": {f"Gauge {letter}": {"value": 1} for letter in "ABC"},
        "lists": {"skills": {f"Skill {letter}": {"level": 1} for letter in "ABC"}},
        "params": {f"Value {letter}": "1" for letter in "ABC"},
    }
    seat = rei.gm.invite("Ben")
    rei.id = f"c{seat.do('create_character', name='Ren', sheet=parts)}"
    before, ben = json.dumps(rei.stored()["sheet"]), visit(seat.link)
    for kind in "Gauge", "Skill", "Value":
        for letter in "BA":
            ben.press(f"Remove {kind} {letter}")
            expect(notices(ben).filter(has_text=f"{kind} {letter}")).to_be_visible()
        for left, letter in zip((1, 0), undone, strict=True):
            ben.press("Undo", notices(ben).filter(has_text=f"{kind} {letter}"))
            expect(notices(ben)).to_have_count(left)
    assert json.dumps(rei.stored()["sheet"]) == before


def test_names_that_were_added_while_cut_off_survive_a_closed_tab(visit, rei):
    aki = visit()
    tap = Tap(aki)
    aki.open(rei.seat.link)
    tap.up = lambda frame: None
    for name in "Rope", "Torch":
        aki.page.get_by_label("Add a value").fill(name)
        aki.page.keyboard.press("Enter")
    aki.page.close()
    tap.up = lambda frame: frame
    rei.gm.do("set_param", character=rei.id, label="Torch", value="3")
    aki.page = aki.context.new_page()
    aki.open(rei.seat.link)
    expect(notices(aki).locator("span")).to_have_text(["Rope: Not added yet."])
    aki.press("Add", notices(aki))
    expect(box(aki, "Rope")).to_be_visible()
    expect(notices(aki)).to_have_count(0)
    assert rei.stored()["sheet"]["params"] == {"Money": "300", "Torch": "3", "Rope": ""}
