"""Random play of every game, with the invariants checked after each command."""

import contextlib
import random

import msgspec
import pytest

from takuroku_events.refusal import Refusal
from takuroku_projections.table_view import table_view
from takuroku_rules.games import PACKAGES
from takuroku_rules.knowledge import Knowledge, evolve
from takuroku_rules.roll import Roll
from takuroku_rules.state import State
from takuroku_rules.table.findings import follows_from_dice
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_rules.viewpoint import Viewpoint
from tests.support.bots import moves, plain
from tests.support.table import AKI, BEN, GM, WATCHER, Table

GAMES = list(PACKAGES)
MOST_GAMES = 100
# Seats come and go outside the bots' games, and the server makes the log's own events. They have tests of their own.
NOT_BY_BOTS = {
    "log.commitment_renewed",
    "log.locked",
    "log.pledged",
    "table.invites_renewed",
    "table.role_changed",
    "table.seat_link_issued",
    "table.seat_removed",
}


class Follower:
    """One seat's own fold of the entries that it may read."""

    def __init__(self, table, seat):
        self.table, self.reader, self.state, self.read = table, table.state.seats[seat].reader, State(), 0

    def catch_up(self):
        for stored in self.table.log[self.read :]:
            if body := stored.for_reader(self.reader).body:
                self.state = evolve(self.state, self.table.game.vocabulary.event(body))
        self.read = self.table.head
        return self.state


def check_roll(table, roll):
    assert follows_from_dice(table.game, roll)
    assert roll.explain(table.viewpoint(GM))
    odds = roll.odds(table.game)
    if odds and roll.outcome:
        assert sum(odds.outcomes.values()) == 1
        assert odds.outcomes[roll.outcome] > 0


def check_forecasts(table, seat):
    for card in plain(table.view(seat))["cards"].values():
        for action in card.get("actions", ()):
            if action.get("forecasts"):
                with contextlib.suppress(Refusal):
                    for forecast in table.forecast(seat, table.game.vocabulary.command(action["command"])):
                        assert forecast.odds is None or sum(forecast.odds.outcomes.values()) == 1


@pytest.mark.parametrize("game", GAMES)
def test_each_seats_view_is_the_fold_of_what_it_may_read_and_no_invariant_breaks(game):
    table = Table(game, seed=1)
    followers = [Follower(table, seat) for seat in (GM, AKI, BEN, WATCHER)]
    for seat, _, events in moves(table, 500):
        for follower in followers:
            assert follower.catch_up() == table.knowledge.of(follower.reader)
        assert table_view(Viewpoint(table.game, followers[1].state, followers[1].reader)) == table.view(AKI)
        assert Knowledge.restore(table.game.vocabulary, plain(table.knowledge)) == table.knowledge
        assert all(character.points >= 0 for character in table.state.characters.values())
        assert not any(character.hidden for character in table.knowledge.public.characters.values())
        assert not any(isinstance(event, Roll) or event.draw for event in events[1:]), "a roll comes first"
        if isinstance(events[0], Roll):
            check_roll(table, events[0])
        if random.Random(table.head).random() < 0.2:
            check_forecasts(table, seat)

    replayed = Knowledge()
    for stored in table.log:
        if stored.entry.body:
            replayed = replayed.after(table.game.vocabulary.event(stored.entry.body))
    assert (replayed.public, replayed.gm or replayed.public) == (table.knowledge.public, table.state)
    assert all(msgspec.json.encode(table.lines(seat)) for seat in (GM, AKI))

    if not table.state.session:
        table.do(GM, StartSession())
    table.do(GM, EndSession())
    assert not table.state.checks, "no check can get stuck"


def reach(game, wanted):
    for seed in range(MOST_GAMES):
        table = Table(game, seed)
        for _ in moves(table, 400):
            pass
        wanted = wanted - {event.__struct_config__.tag for event in table.events}
        if not wanted:
            break
    return wanted


@pytest.mark.parametrize("game", [game for game in GAMES if game != "plain"])
def test_bots_reach_every_event_of_the_game(game):
    events = Table(game).game.vocabulary.events
    assert not reach(game, {tag for tag in events if tag.startswith(game)})


def test_bots_reach_every_event_of_the_table():
    assert not reach("cthulhutech", set(Table("plain").game.vocabulary.events) - NOT_BY_BOTS)


@pytest.mark.parametrize("game", GAMES)
def test_the_demo_scene_plays_to_its_end_whatever_the_dice(game):
    for seed in range(60):
        table = Table(game, seed)
        table.play_scene("ja" if seed % 2 else "en")
        assert sum(1 for event in table.events if event.draw) >= 6
        assert not table.state.checks
