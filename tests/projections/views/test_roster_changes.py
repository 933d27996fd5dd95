"""Views while characters come, go, and change their names and players."""

import random
from contextlib import suppress

import pytest

from takuroku.testing.bots import moves
from takuroku.testing.table import AKI, BEN, GM, WATCHER, Table
from takuroku_events.refusal import Refusal
from takuroku_projections.views.table_view import Views


def change_the_roster(table, choices):
    state = table.state
    character = {"character": choices.choice([*state.characters, *state.removed, "nobody"])}
    command = choices.choice([
        {"type": "create_character", "name": "New", "hidden": choices.random() < 0.5},
        character | {"type": "describe_character", "name": f"Name {table.head}"},
        character | {"type": "give_character", "owner": choices.choice([AKI, BEN, None])},
        character | {"type": "place_character", "place": choices.choice(["stage", "backstage"])},
        character | {"type": choices.choice(["show_character", "duplicate_character"])},
        character | {"type": choices.choice(["remove_character", "restore_character"])},
    ])  # fmt: skip
    with suppress(Refusal):
        return [type(event).__name__ for event in table.do(GM, command)]
    return []


@pytest.mark.parametrize("game", ["plain", "cthulhutech", "cypher", "steam", "yuragi"])
def test_a_kept_view_is_the_one_that_would_be_computed_afresh(game):
    table, choices, happened = Table(game, seed=7), random.Random(7), set()
    public, gms = Views(table.game), Views(table.game)
    for _ in moves(table, 120):
        happened.update(change_the_roster(table, choices))
        # A seat that is away lets several changes add up.
        for seat in choices.sample([GM, AKI, BEN, WATCHER], 2):
            reader = table.state.seats[seat].reader
            assert (gms if seat == GM else public).of(table.knowledge.of(reader), reader) == table.view(seat)
    assert happened >= {"CharacterCreated", "CharacterDescribed", "CharacterGiven", "CharacterRemoved"}


@pytest.mark.parametrize("seat", [GM, WATCHER])
@pytest.mark.parametrize(
    "command",
    [
        {"type": "duplicate_character"},
        {"type": "describe_character", "name": "Troll"},
        {"type": "give_character", "owner": BEN},
        {"type": "remove_character"},
    ],
    ids=lambda command: command["type"],
)
def test_a_change_of_who_one_character_is_computes_no_other_again(seat, command):
    table = Table("cthulhutech")
    rin, ogre = table.make(AKI, "Rin"), table.make(GM, "Ogre")
    views, reader = Views(table.game), table.state.seats[seat].reader
    before = views.of(table.state, reader)
    table.do(GM, command | {"character": ogre})
    after = views.of(table.state, reader)
    assert after.characters != before.characters
    assert after.characters[rin] is before.characters[rin]


def test_effects_are_offered_in_their_new_order_after_a_character_left_and_came_back_unseen():
    table = Table("cypher")
    rin, first, second = table.make(AKI, "Rin"), table.make(GM, "Izren"), table.make(GM, "Nico")
    for npc in first, second:
        table.do(GM, {"type": "declare_fall", "character": npc, "fall": "faint"})
    views, reader = Views(table.game), table.state.seats[AKI].reader

    def offered():
        field = views.of(table.state, reader).characters[rin].actions["add_effect"].fields[-1]
        return [table.state.effects[option.value].character for option in field.options]

    assert offered() == [first, second]
    for command in "remove_character", "restore_character":
        table.do(GM, {"type": command, "character": first})
    assert offered() == [second, first]


def test_views_keep_nothing_of_characters_that_are_gone():
    table = Table("cthulhutech")
    views = Views(table.game)
    table.make(AKI, "Rin")

    def look():
        for seat in table.state.seats.values():
            views.of(table.state, seat.reader)

    def kept_after(characters):
        for _ in range(characters):
            extra = table.make(BEN, "Extra")
            look()
            table.do(GM, {"type": "remove_character", "character": extra})
            look()
        cache = views._cache
        return len(cache.parts), len(cache.derived), len(cache._dependents), sum(map(len, cache._dependents.values()))

    assert kept_after(2) == kept_after(20)
