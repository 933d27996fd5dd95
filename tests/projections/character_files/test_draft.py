import json

import pytest
from msgspec.structs import replace

from takuroku.testing import AKI, BEN, GM, Table, refused
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_projections.character_files import read_characters, targets, write_character
from takuroku_rules.games import PACKAGES, game_named
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.chat.say import Say
from tests.support.character_files import ccfolia, udonarium

CTHULHUTECH = game_named("cthulhutech")


def draft_of(data, game=CTHULHUTECH, **options):
    (draft,) = read_characters(data, game, **options)
    return draft


def notes(draft):
    return "\n".join(note.en for note in draft.notes)


def created(table, seat, draft):
    return table.do(seat, draft.command)[0].character


def test_a_ccfolia_character_keeps_its_name_colour_memo_initiative_and_palette():
    data = ccfolia(
        color="#a0F", memo="a\r\nb", externalUrl="https://example.com/1", initiative=2.5, commands="2d6\r\n1d4"
    )
    made = draft_of(data).command
    assert (made.name, made.color, made.initiative) == ("アキ", "#aa00FF", 2.5)
    assert (made.memo, made.palette) == ("a\nb\nhttps://example.com/1", "2d6\n1d4")


def test_statuses_read_however_they_are_bent():
    draft = draft_of(
        ccfolia(
            [
                (" HP", "８", "10"),
                ("MP", 3.0, 0),
                ("SAN", None, 50),
                ("傷:腕",),
                ("HP", -1),
                ("円", "1,000"),
                ("DB", "1d4"),
            ]
        )
    )
    assert draft.command.sheet.resources == {
        "HP": Resource(8, 10),
        "MP": Resource(3),
        "SAN": Resource(50, 50),
        "傷:腕": Resource(0),
        "HP (2)": Resource(-1),
        "円": Resource(1000),
    }
    assert draft.command.sheet.params == {"DB": "1d4"}
    for said in ("“SAN” has no value", "“HP” is repeated", "“DB” is kept as a free value"):
        assert said in notes(draft)


def test_labels_are_matched_in_japanese_and_english_and_the_rest_stay_free():
    params = [
        ("【敏捷】", "7"),
        ("ＩＮＴＥＬＬＥＣＴ", 6),
        ("能力値:筋力", "4"),
        ("調査", "3"),
        ("Skills: Cooking", "2"),
        ("DEX", "9"),
    ]
    draft = draft_of(ccfolia(params=params))
    assert [match.target for match in draft.matches] == [
        "number:agility",
        "number:intellect",
        "number:strength",
        "list:skills:Research",
        "list:skills",
        "param",
    ]
    sheet = draft.command.sheet
    assert sheet.numbers == {"agility": 7, "intellect": 6, "strength": 4}
    assert sheet.lists == {"skills": {"Research": {"level": 3}, "Cooking": {"level": 2}}}
    assert sheet.params == {"DEX": "9"}
    assert "at their defaults: Perception" in notes(draft)
    assert "no “Attribute” for Cooking" in notes(draft)


def test_a_bare_value_goes_to_a_rows_first_column():
    draft = draft_of(ccfolia(params=[("絶技:雷", "3"), ("呪力:霧", "隠れる")]), game_named("yuragi"))
    assert draft.command.sheet.lists == {"arts": {"雷": {"bonus": 3}}, "powers": {"霧": {"note": "隠れる"}}}


def test_a_value_that_does_not_fit_its_place_stays_free_with_the_reason():
    draft = draft_of(ccfolia(params=[("敏捷", "700"), ("知力", "high"), ("筋力", "4"), ("Strength", "5")]))
    assert draft.command.sheet.numbers == {"strength": 4}
    assert draft.command.sheet.params == {"敏捷": "700", "知力": "high", "Strength": "5"}
    for cause in ("must be from", "not a whole number", "already there"):
        assert cause in notes(draft)


def test_a_player_can_send_a_value_elsewhere_and_the_palette_follows():
    data = ccfolia(params=[("DEX", "9"), ("図書館", "3"), ("Junk", "x")], commands="{図書館}D10+{DEX}>=12")
    draft = draft_of(data, assigned={"DEX": "number:agility", "図書館": "list:skills:Research", "Junk": "skip"})
    table = Table("cthulhutech")
    character = created(table, AKI, draft)
    assert (character.sheet.numbers["agility"], character.sheet.params) == (9, {})
    assert "“Junk” is left out" in notes(draft)
    table.do(AKI, Say(character.palette.splitlines()[0]), dice=[2, 7, 9])
    assert table.lines()[-1].total == 18


def test_a_place_that_the_game_lacks_is_refused():
    with refused("bad_target"):
        draft_of(ccfolia(), assigned={"DEX": "number:luck"})


def test_a_udonarium_palette_works_at_the_table():
    table = Table("cthulhutech")
    character = created(table, AKI, draft_of(udonarium()))
    table.do(AKI, Say(character.palette.splitlines()[0]), dice=[5])
    assert table.lines()[-1].total == 14


@pytest.mark.parametrize("game", [name for name in PACKAGES if game_named(name).layout.points])
def test_no_label_and_no_assignment_gives_a_player_points(game):
    table = Table(game)
    layout = table.game.layout
    usual = created(table, BEN, draft_of(ccfolia(), table.game)).points
    guarded = [number for number in layout.numbers if number.gm_only]
    labels = [layout.points.ja, *layout.points_aliases, *(number.label.en for number in guarded)]
    data = ccfolia([(label, 9, 9) for label in labels], [(label, "9") for label in labels])
    for place in (None, "resource", "points", *(f"number:{number.key}" for number in guarded)):
        draft = draft_of(data, table.game, assigned=dict.fromkeys(labels, place) if place else {})
        assert created(table, AKI, draft).points == usual
        assert layout.points.ja in notes(draft) or place.startswith("number")


def test_the_gm_can_bring_points_in():
    assert created(Table("cthulhutech"), GM, draft_of(ccfolia([("DP", 4)]), gm=True)).points == 4


def test_whatever_is_not_kept_is_named():
    data = ccfolia(
        params=[("Story", "長" * 1_001), ("", "nameless")],
        name="A\u202eB" + "c" * 100,
        color='red;"><b>',
        initiative="fast",
        iconUrl="x.png",
        secret=True,
        mood="grim",
        commands="x" * 30_001,
    )
    draft = draft_of(data)
    assert created(Table("cthulhutech"), AKI, draft).color is None
    assert draft.command.memo == "Story: " + "長" * 1_001
    said = ["in the memo", "has no name", "control characters", "cut at 100", "cut at 30,000", "the colour"]
    for words in [*said, "the initiative “fast”", "pictures, settings for who sees it, mood"]:
        assert words in notes(draft)


def test_more_than_a_sheet_can_hold_still_makes_a_character():
    data = ccfolia([("体" * 100, 1, 1)] * 300, [(f"技能:{'技' * 90}{n}", "1") for n in range(300)])
    draft = draft_of(data)
    assert created(Table("cthulhutech"), AKI, draft).name == "アキ"
    assert "The sheet is full" in notes(draft)


def test_values_that_together_break_a_rule_are_kept_free():
    class Strict(type(CTHULHUTECH)):
        def check_sheet(self, sheet):
            if sheet.numbers["agility"] > sheet.numbers["strength"]:
                raise Refusal("bad_sheet", Text.of("Too nimble."))

    draft = draft_of(ccfolia([("HP", 3)], [("敏捷", "9")]), Strict())
    assert (draft.command.sheet.numbers, draft.command.sheet.params) == ({}, {"敏捷": "9"})
    assert "Too nimble." in notes(draft)


@pytest.mark.parametrize(("format", "language"), [("takuroku", "en"), ("ccfolia", "ja"), ("ccfolia", "en")])
@pytest.mark.parametrize("game", PACKAGES)
def test_every_ready_made_character_comes_back_as_it_went_out(game, format, language):
    table = Table(game)
    originals = [table.do(AKI, TakeReadyMade(ready.key))[0].character for ready in table.game.ready_made]
    for original in [*originals, created(table, AKI, draft_of(udonarium(), table.game))]:
        draft = draft_of(write_character(original, table.game, format, language), table.game)
        copy = created(table, AKI, draft)
        assert replace(copy, id=original.id, palette=original.palette) == original
        assert copy.palette.startswith(original.palette)
        assert {match.target for match in draft.matches} <= {place.value for place in targets(table.game)}


def test_ccfolia_gets_its_own_shapes_and_a_palette_that_works_there():
    table = Table("cthulhutech")
    character = created(table, AKI, draft_of(ccfolia([("HP", 3)], [("Agility", "7")], commands="1D10+{Agility}")))
    written = json.loads(write_character(character, table.game, "ccfolia", "ja"))
    assert written["kind"] == "character"
    assert written["data"]["status"][0] == {"label": "HP", "value": 3, "max": 0}
    assert {"label": "敏捷", "value": "7"} in written["data"]["params"]
    assert written["data"]["commands"] == "1D10+{Agility}\n//Agility={敏捷}"


def test_our_own_file_taken_to_another_game_keeps_every_value():
    table = Table("cthulhutech")
    character = created(table, AKI, draft_of(ccfolia(params=[("調査", "3"), ("調査:特化", "古書")])))
    draft = draft_of(write_character(character, table.game, "takuroku"), game_named("plain"))
    expected = {"Agility": "5", "Research": "3", "Research:Specialisation": "古書", "Drama Points": "10"}
    assert expected.items() <= draft.command.sheet.params.items()
    assert "another game" in notes(draft)
