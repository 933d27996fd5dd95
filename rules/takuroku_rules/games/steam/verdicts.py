"""How a check came out: who won, the ranking, and a level that a correction changed."""

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import Line
from takuroku_rules.event import Event
from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.checks import SuccessCheck
from takuroku_rules.games.steam.events import steps_of
from takuroku_rules.games.steam.rules import Reading, outcome_of
from takuroku_rules.phrases import titled
from takuroku_rules.state import State
from takuroku_rules.viewpoint import Viewpoint


class JudgedAnew(Event, frozen=True, kw_only=True, tag="steam.judged_anew"):
    """A correction changed this side's level. If it opened the check again, this puts the roll back in it."""

    thread: int
    character: str
    name: str
    reading: Reading
    total: int

    def evolve(self, state: State) -> State:
        check = state.checks.get(self.thread)
        if not isinstance(check, SuccessCheck):
            return state
        side = replace(check.side(self.character), reading=self.reading, total=self.total)
        return state.with_check(check.with_side(side))

    def line(self, view: Viewpoint) -> Line:
        level, whose = self.reading.level, Text("判定し直し：{name}", "Judged anew: {name}").fill(name=self.name)
        text = steps_of(whose, words.level_words(level), words.result_words(level))
        return Line(kind="check", character=self.character, text=text, outcome=outcome_of(level))


class OpposedDecided(Event, frozen=True, kw_only=True, tag="steam.opposed_decided"):
    thread: int
    active: str
    passive: str
    active_wins: bool
    level: int | None
    """The passive side's, or None if the active side missed the Master's target."""

    def line(self, view: Viewpoint) -> Line:
        if self.level is None:
            text = Text(
                "{active}が失敗したため、{passive}は振らずに済みます。", "{active} fails, so {passive} need not roll."
            )
        elif self.active_wins:
            text = Text("{active}の勝ち（{passive}の{level}）。", "{active} wins ({passive} is at {level}).")
        else:
            text = Text("{passive}の勝ち（{level}）。", "{passive} wins, at {level}.")
        level = words.level_words(self.level or 0)
        return Line(kind="check", text=text.fill(active=self.active, passive=self.passive, level=level))


class Place(Struct, frozen=True):
    rank: int
    character: str
    name: str
    level: int


class EqualsRanked(Event, frozen=True, kw_only=True, tag="steam.equals_ranked"):
    thread: int
    places: tuple[Place, ...]
    """Best first."""

    def line(self, view: Viewpoint) -> Line:
        place = Text("{rank}位 {name}（{level}）", "{rank}. {name} ({level})")
        places = (place.fill(rank=p.rank, name=p.name, level=words.level_words(p.level)) for p in self.places)
        return Line(kind="check", text=titled(Text("順位", "Ranking"), listed(places)))
