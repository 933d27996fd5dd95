import gc
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from takuroku.testing.bots import moves, plain
from takuroku.testing.table import AKI, BEN, GM, WATCHER, Table
from takuroku_projections.views.merge_patch import patch_between, patched
from takuroku_projections.views.reads import Part
from takuroku_projections.views.table_view import Views
from takuroku_rules.display.offers import Action
from takuroku_rules.games.plain import GAME
from takuroku_rules.table.chat.say import Say
from tests.support.fights import Fight
from tests.support.patches import merge_patch

KEYS = st.sampled_from("abcd")
VALUES = st.recursive(
    st.sampled_from([0, 1, True, False, "", "x", [], [None], [{"a": 2}]]), lambda inner: st.dictionaries(KEYS, inner)
)
OBJECTS = st.dictionaries(KEYS, VALUES)
HERO = {"memo": "Owes a favour.", "palette": "2D6 Sword", "sheet": {"resources": {"HP": {"value": 9, "max": 9}}}}


@given(OBJECTS, OBJECTS)
def test_a_patch_is_standard_and_also_keeps_the_order_of_keys(old, new):
    before, patch = json.dumps(old), plain(patch_between(old, new))
    assert merge_patch(old, patch) == new
    assert json.dumps(patched(old, patch)) == json.dumps(new)
    assert json.dumps(old) == before
    assert bool(patch) == (before != json.dumps(new))


def hero(table, seat, name):
    return table.do(seat, {"type": "create_character", "name": name} | HERO)[0].character.id


@pytest.mark.parametrize("seat", [GM, AKI, BEN, WATCHER])
def test_a_change_of_one_number_patches_only_that_number_and_computes_no_other_character(seat):
    table = Table("cthulhutech")
    rin, sora = hero(table, AKI, "Rin"), hero(table, BEN, "Sora")
    views, reader = Views(table.game), table.state.seats[seat].reader
    before = views.of(table.state, reader)
    table.do(AKI, Say(":HP-1", character=rin))
    after = views.of(table.state, reader)
    changed = {"character": {"sheet": {"resources": {"HP": {"value": 8}}}}}
    assert plain(patch_between(before, after)) == {"characters": {rin: changed}}
    assert after.characters[sora] is before.characters[sora]
    assert after.actions is before.actions


def test_a_form_that_reads_other_characters_resources_follows_them():
    class Healing(type(GAME)):
        def actions(self, view):
            for character in view.state.characters.values():
                if {**character.sheet.resources}["HP"].value < 9:
                    yield Action(self.title, Say(character.name))

    table, views = Table("plain"), Views(Healing())
    rin, reader = hero(table, AKI, "Rin"), table.state.seats[BEN].reader
    assert views.of(table.state, reader).actions == {}
    table.do(AKI, Say(":HP-1", character=rin))
    assert [action.command.text for action in views.of(table.state, reader).actions.values()] == ["Rin"]


def test_the_parts_of_closed_checks_do_not_pile_up():
    table = Table("cthulhutech")
    rin, views, reader = hero(table, AKI, "Rin"), Views(table.game), table.state.seats[GM].reader

    def parts_after(checks):
        for _ in range(checks):
            table.do(GM, {"type": "call_test", "characters": [rin], "skill": "Research", "difficulty": 12})
            (check,) = views.of(table.state, reader).cards
            table.do(GM, {"type": "close_check", "check": check})
            assert views.of(table.state, reader).cards == {}
        gc.collect()
        return sum(type(each) is Part for each in gc.get_objects())

    assert parts_after(2) >= parts_after(20)


@pytest.mark.parametrize("combat", [False, True])
def test_attack_forms_are_kept_while_a_foe_is_hurt_and_go_when_it_falls(combat):
    table = Table("plain")
    rin, ogre = hero(table, AKI, "Rin"), hero(table, GM, "Ogre")
    if combat:
        table.do(GM, {"type": "start_combat"})
    views, reader = Views(table.game), table.state.seats[AKI].reader

    def attacks():
        view = views.of(table.state, reader)
        offered = (*view.attacks.values(), *view.characters[rin].actions.values())
        return [action for action in offered if plain(action.command)["type"] == "attack"]

    (before,) = attacks()
    table.do(GM, Say(":HP-8", character=ogre))
    assert attacks()[0] is before
    table.do(GM, Say(":HP-1", character=ogre))
    assert attacks() == []
    table.do(GM, Say(":HP+1", character=ogre))
    assert attacks() == [before]


@pytest.mark.parametrize("game", ["plain", "cthulhutech", "cypher", "steam", "yuragi"])
def test_in_a_fight_no_form_is_built_or_sent_again_for_an_initiative_or_a_finished_turn(game):
    table = Fight(game)
    orc = table.add("Orc", 9)
    table.do(GM, {"type": "add_effect", "character": orc, "label": "Rage", "duration": 3})
    views, gm = Views(table.game), table.state.seats[GM].reader
    before = views.of(table.state, gm)
    table.do(AKI, {"type": "mark_acted", "character": table.hero})
    table.do(BEN, {"type": "set_initiative", "character": table.healer, "initiative": 9})
    after = views.of(table.state, gm)
    assert after.actions is before.actions
    assert after.characters[orc] is before.characters[orc]
    assert [after.attacks[npc] is before.attacks[npc] for npc in (orc, table.ghoul)] == [True, True]

    for initiative, (first, second) in enumerate([(table.ghoul, orc), (orc, table.ghoul)], 20):
        before = after
        table.do(GM, {"type": "set_initiative", "character": first, "initiative": initiative})
        after = views.of(table.state, gm)
        patch = patch_between(before, after)
        assert list(patch["attacks"].items()) == [(first, {}), (second, {})]
        assert "clock_actions" not in patch


@pytest.mark.parametrize("game", ["plain", "cthulhutech", "cypher", "steam", "yuragi"])
def test_the_gms_forms_are_kept_while_the_weakest_fighter_is_hurt_further(game):
    table = Fight(game)
    views, gm = Views(table.game), table.state.seats[GM].reader
    table.say(AKI, f":{table.health}-1", character=table.hero)
    before = views.of(table.state, gm)
    table.say(AKI, f":{table.health}-1", character=table.hero)
    after = views.of(table.state, gm)
    assert (after.actions is before.actions, after.attacks is before.attacks) == (True, True)


@pytest.mark.parametrize("game", ["cthulhutech", "cypher", "steam", "yuragi"])
def test_a_patch_leaves_out_each_form_that_stayed_the_same(game):
    """The GM's patches are not compressed while an NPC is hidden, so whole lists would fill a slow link."""
    table = Table(game, seed=4)
    views, gm = Views(table.game), table.state.seats[GM].reader
    before, kept = views.of(table.state, gm), 0
    for _ in moves(table, 200):
        after = views.of(table.state, gm)
        patch = plain(patch_between(before, after))
        places = [(before, after, patch)] + [
            (before.characters[key], after.characters[key], changes)
            for key, changes in patch.get("characters", {}).items()
            if key in before.characters and changes
        ]
        for old, new, changes in places:
            if changes.get("actions"):
                same = [key for key, action in new.actions.items() if old.actions.get(key) == action]
                assert not any(changes["actions"].get(key) for key in same)
                kept += len(same)
        before = after
    assert kept > 50


def test_two_actions_of_one_type_are_both_offered_and_keep_their_order():
    class Greeting(type(GAME)):
        def actions(self, view):
            yield from (Action(self.title, Say(each.name)) for each in view.state.characters.values())

    table = Table("plain")
    for name in "Rin", "Sora", "Kai":
        hero(table, GM, name)
    offered = Views(Greeting()).of(table.state, table.state.seats[GM].reader).actions
    assert [(key, action.command.text) for key, action in offered.items()] == [
        ("say", "Rin"),
        ("say 2", "Sora"),
        ("say 3", "Kai"),
    ]


def test_views_keep_nothing_of_checks_that_are_over():
    table = Table("cthulhutech")
    rin, views = hero(table, AKI, "Rin"), Views(table.game)

    def play(command):
        table.do(GM, command)
        for seat in table.state.seats.values():
            views.of(table.state, seat.reader)

    def kept_after(checks):
        for _ in range(checks):
            play({"type": "call_test", "characters": [rin], "skill": "Research"})
            play({"type": "close_check", "check": next(iter(table.state.checks))})
        dependents = views._cache._dependents
        return len(views._cache.parts), len(dependents), sum(map(len, dependents.values()))

    assert kept_after(2) == kept_after(20)


def test_only_a_characters_player_is_sent_its_texts_and_the_rest_see_when_they_change():
    table = Table("plain")
    rin = hero(table, AKI, "Rin")
    own, other = (table.view(seat).characters[rin] for seat in (AKI, BEN))
    assert (own.character.memo, own.character.palette, own.texts) == (HERO["memo"], HERO["palette"], "")
    for seat in GM, BEN, WATCHER:
        assert table.view(seat).characters[rin].character == replace(own.character, memo="", palette="")
    table.do(AKI, {"type": "describe_character", "character": rin, "memo": "Paid."})
    assert table.view(BEN).characters[rin].texts not in ("", other.texts)
