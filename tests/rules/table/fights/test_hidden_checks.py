"""An ordinary check or contest keeps the numbers of an NPC on stage as hidden as an attack does."""

import pytest

from takuroku.testing import AKI, GM, WATCHER
from takuroku.testing.bots import plain
from takuroku_projections.explain import explanation_of
from takuroku_projections.replay.statistics import statistics_of
from takuroku_rules.core.roll import Roll
from takuroku_rules.table.fights.results import ResultAnnounced
from tests.rules.table.fights.test_attacks import CONTESTS, STRONG, TWINS, WEAK, roll
from tests.support.archives import edited, first_fault, log_of, verified
from tests.support.fights import Fight

pytestmark = pytest.mark.usefixtures("percentile")


def call(table, kind):
    game, ghoul, hero = table.game.name, table.ghoul, table.hero
    own = table.game.attacks.defence
    if kind == "check":
        command = {"type": "call_test" if game == "cthulhutech" else "call_check", "characters": [ghoul]}
        command |= {"using": "Bite", "target": 11} if game == "cypher" else {"skill": "Bite"}
    elif game == "cypher":
        sides = [{"character": ghoul, "using": "Bite"}, {"character": hero, "using": own}]
        command = {"type": "call_contest", "sides": sides}
    elif game == "steam":
        command = {"type": "call_opposed", "active": ghoul, "skill": "Bite", "passive": hero, "passive_skill": own}
    else:
        command = {"type": "call_contest", "initiator": ghoul, "skill": "Bite", "opponent": hero, "opponent_skill": own}
    table.do(GM, command, [1, 1] if game == "steam" else None, fair=game == "steam")


def audit(table):
    with log_of(table, AKI) as log:
        rolls = [event.seq for event in table.events if isinstance(event, Roll) and not event.to]
        return plain(statistics_of(log)), [plain(explanation_of(log, seq).sections) for seq in rolls]


@pytest.mark.parametrize("kind", ["check", "contest"])
@pytest.mark.parametrize("game", CONTESTS)
def test_players_cannot_tell_two_monsters_apart_whose_results_are_the_same(game, kind):
    seen = []
    for might, dice in TWINS[game]:
        table = Fight(game, might=might)
        call(table, kind)
        steps = [table.seen_by(AKI)]
        roll(table, GM, dice)
        steps.append(table.seen_by(AKI))
        if kind == "contest" and table.view(AKI).cards:
            roll(table, AKI, WEAK[game])
        seen.append([*steps, table.seen_by(AKI), table.seen_by(WATCHER), audit(table)])
        table.assert_verifies()
    assert seen[0] == seen[1]


@pytest.mark.parametrize("dice", [STRONG, WEAK])
@pytest.mark.parametrize("game", ["cthulhutech", "cypher", "steam"])
def test_a_contest_ends_as_it_would_with_an_open_sheet(game, dice):
    endings = []
    for place in "stage", "open":
        table = Fight(game, place=place)
        call(table, "contest")
        roll(table, GM, dice[game])
        if table.view(AKI).cards:
            roll(table, AKI, [4, 5])
        endings.append(table.texts(AKI)[-1])
    assert "Hero" in endings[0]
    assert endings[0] == endings[1]


def test_a_tie_is_rolled_again_on_the_real_numbers():
    table = Fight("cypher")
    call(table, "contest")
    for seat in GM, AKI:
        roll(table, seat, [5, 3])
    table.press(GM, "Order a new roll")
    roll(table, GM, [6, 3])
    assert table.texts(AKI)[-1] == "Ghoul rolls in secret: 10."


def test_a_hidden_resistance_follows_the_casters_again():
    table = Fight("cypher")
    table.do(GM, {"type": "call_check", "characters": [table.hero], "using": "Sword"})
    cast = roll(table, AKI, [2, 3])
    table.do(GM, {"type": "call_spell_resistance", "characters": [table.ghoul], "roll": cast})
    roll(table, GM, [8, 3])
    resistance = max(table.state.checks)
    assert table.view(AKI).cards[resistance].sides[0].outcome == "success"
    table.press(AKI, "Again", [10, 9])
    assert table.view(AKI).cards[resistance].sides[0].outcome == "failure"
    table.assert_verifies()


def test_the_form_warns_only_of_an_npc_backstage():
    table = Fight("cypher")
    lurker = table.add("Lurker", 5, hidden=True)
    who = next(iter(table.view(GM).actions.values())).fields[0]
    assert [option.value for option in who.options if option.shows] == [lurker]


@pytest.mark.parametrize("game", CONTESTS)
def test_a_player_catches_a_false_announcement_once_the_roll_is_revealed(game):
    table = Fight(game)
    call(table, "contest")
    roll(table, GM, None)
    ((seq, told),) = [(seq, event) for seq, event in enumerate(table.events, 1) if isinstance(event, ResultAnnounced)]
    table.do(GM, {"type": "reveal", "seq": told.roll})
    entries, lie = table.entries(AKI), plain(told.result) | {"total": told.result.total + 1}
    assert verified(table, entries).ok
    for forged in {"result": lie}, {"result": lie, "quiet": True}:
        assert first_fault(verified(table, edited(entries, seq, **forged))) == (seq, "wrong_result")
    assert first_fault(verified(table, edited(entries, seq, roll=1))) == (seq, "uncaused")


def test_a_point_from_an_npc_backstage_is_offered_with_the_note_that_players_will_not_see_it():
    table = Fight("cthulhutech")
    lurker = table.add("Lurker", 9, hidden=True, points=1)
    call(table, "contest")
    spend = next(action for action in table.offered(GM) if action["command"].get("payer") == lurker)
    assert spend["shows"]["en"] == "Lurker is hidden. Players will not see what this does to Lurker."
    table.do(GM, spend["command"])
    assert "Lurker" not in table.seen_by(AKI)
