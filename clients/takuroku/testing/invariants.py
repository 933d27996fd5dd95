"""What must hold in every game. Each check fails with an `AssertionError`."""

import io
from collections.abc import Collection
from contextlib import suppress

from takuroku.testing.bots import moves, plain, played
from takuroku.testing.table import AKI, BEN, GM, WATCHER, Table
from takuroku_events.refusal import Refusal
from takuroku_projections.verification import verify_archive
from takuroku_projections.views.merge_patch import patch_between, patched
from takuroku_projections.views.table_view import TableView, Views
from takuroku_rules.core.event import Event
from takuroku_rules.core.knowledge import Knowledge, evolve
from takuroku_rules.core.roll import Roll
from takuroku_rules.core.state import State
from takuroku_rules.games import game_named
from takuroku_rules.table.rulings.findings import follows_from_dice
from takuroku_rules.table.sessions import EndSession, StartSession

_MOST_GAMES = 100
_FORECAST_EVERY = 5


def check_random_play(game: str, seed: int = 1, count: int = 500) -> None:
    """Bots play `count` commands. The invariants are checked after each, and every seat's archive at the end."""
    table = Table(game, seed)
    followers = {seat: _Follower(table, seat) for seat in (GM, AKI, BEN, WATCHER)}
    for played_so_far, (seat, _, events) in enumerate(moves(table, count)):
        for follower in followers.values():
            assert follower.catch_up() == table.knowledge.of(follower.reader), "a seat's own fold gives its state"
        for follower in followers.values():
            follower.update_view()
        checked = list(followers.values())[played_so_far % len(followers)]
        view = table.view(checked.reader.seat)
        assert checked.view == patched({}, plain(view)), "patches keep a view up to date"
        _check_offered_commands(view)
        _check_state(table)
        _check_events(table, events)
        if played_so_far % _FORECAST_EVERY == 0:
            _check_forecasts(table, seat)
    if not table.state.session:
        table.do(GM, StartSession())
    table.do(GM, EndSession())
    assert not table.state.checks, "no check can get stuck"
    for seat in GM, AKI:
        assert plain(table.lines(seat))
        report = verify_archive(io.BytesIO(table.archive(seat)))
        assert report.ok, report.findings


def unreached_events(game: str, wanted: Collection[str] | None = None) -> set[str]:
    """The tags, of `wanted` or else of the game's own events, that bots never bring about by pressing its buttons."""
    left = {tag for tag in game_named(game).vocabulary.events if tag.startswith(f"{game}.")}
    left = left if wanted is None else set(wanted)
    for seed in range(_MOST_GAMES):
        left -= {str(event.__struct_config__.tag) for event in played(game, seed, 400).events}
        if not left:
            break
    return left


def check_demo(game: str, tries: int = 60) -> None:
    """The scene plays to its end whatever the dice, in both languages."""
    for seed in range(tries):
        table = Table(game, seed)
        table.play_scene("ja" if seed % 2 else "en")
        assert sum(1 for event in table.events if event.draw) >= 6, "a demo has at least six rolls"
        assert not table.state.checks, "a demo leaves no check open"


class _Follower:
    """One seat's own fold of the entries that it may read, and its view as a client would have it."""

    def __init__(self, table: Table, seat: str) -> None:
        self._table, self._read = table, 0
        self.reader, self.state = table.state.seats[seat].reader, State()
        self._views = Views(table.game)
        self._sent = self._views.of(self.catch_up(), self.reader)
        self.view = patched({}, plain(self._sent))

    def catch_up(self) -> State:
        for stored in self._table.log[self._read :]:
            if body := stored.for_reader(self.reader).body:
                self.state = evolve(self.state, self._table.game.vocabulary.event(body))
        self._read = self._table.head
        return self.state

    def update_view(self) -> None:
        before, self._sent = self._sent, self._views.of(self.state, self.reader)
        self.view = patched(self.view, plain(patch_between(before, self._sent)))


def _check_offered_commands(view: TableView) -> None:
    for actions in view.actions, *(shown.actions for shown in view.characters.values()):
        for command in (plain(action.command) for action in actions.values()):
            assert patched({}, command) == command, "an offered command has no null, which a patch cannot carry"


def _check_state(table: Table) -> None:
    assert Knowledge.restore(table.game.vocabulary, plain(table.knowledge)) == table.knowledge, "a snapshot reads back"
    assert all(character.points >= 0 for character in table.state.characters.values()), "points stay at 0 or above"
    assert not any(character.hidden for character in table.knowledge.public.characters.values())


def _check_events(table: Table, events: list[Event]) -> None:
    assert not any(isinstance(event, Roll) or event.draw for event in events[1:]), "a roll comes first"
    if isinstance(roll := events[0], Roll):
        assert follows_from_dice(table.game, roll), "a roll follows from its own terms and dice"
        assert roll.explain(table.viewpoint(GM))
        if (odds := roll.odds(table.game)) and roll.outcome:
            assert sum(odds.outcomes.values()) == 1, "chances add up to 1"
            assert odds.outcomes[roll.outcome] > 0, "what came up was possible"


def _check_forecasts(table: Table, seat: str) -> None:
    for card in plain(table.view(seat))["cards"].values():
        for action in card.get("actions", ()):
            if action.get("forecasts"):
                with suppress(Refusal):
                    for forecast in table.forecast(seat, table.game.vocabulary.command(action["command"])):
                        assert forecast.odds is None or sum(forecast.odds.outcomes.values()) == 1
