"""The ranking of a contest, and the GM's word on a tie."""

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import Line
from takuroku_rules.event import Event
from takuroku_rules.games.cypher import words
from takuroku_rules.games.cypher.checks import Trial
from takuroku_rules.phrases import titled
from takuroku_rules.state import State
from takuroku_rules.viewpoint import Viewpoint


class Place(Struct, frozen=True, kw_only=True, omit_defaults=True):
    rank: int
    character: str
    name: str
    total: int
    fumble: bool = False
    passive: bool = False

    def words(self) -> Text:
        score = words.DICE_OUTCOMES["fumble"] if self.fumble else self.total
        text = Text("{rank}位 {name} {score}", "{rank}. {name} {score}").fill(
            rank=self.rank, name=self.name, score=score
        )
        return text + Text("（{side}）", " ({side})").fill(side=words.PASSIVE) if self.passive else text


class ContestRanked(Event, frozen=True, kw_only=True, tag="cypher.contest_ranked"):
    thread: int
    title: str = ""
    places: tuple[Place, ...]
    """Best first."""
    former_winners: tuple[str, ...] = ()
    """Where Again or the GM has changed a total, who was first before."""

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(place.character for place in self.places if place.rank == 1)

    def evolve(self, state: State) -> State:
        """After a correction, the contest may be closed."""
        check = state.checks.get(self.thread)
        return state.with_check(replace(check, ranked=True, winners=self.winners)) if check else state

    def line(self, view: Viewpoint) -> Line:
        text = Text("判定し直し。", "Judged anew. ") if self.former_winners else Text.of("")
        text += listed(place.words() for place in self.places) + Text("。", ". ") + self._verdict()
        return Line(kind="check", text=titled(self.title, text))

    def _verdict(self) -> Text:
        if len(self.winners) > 1:
            return Text("1位は同値です。", "First place is tied.")
        if self.former_winners in ((), self.winners):
            return Text("{name}の勝ち。", "{name} wins.").fill(name=self.places[0].name)
        return Text("勝者は{name}に変わりました。", "{name} now wins.").fill(name=self.places[0].name)


class TieRuled(Event, frozen=True, kw_only=True, tag="cypher.tie_ruled"):
    thread: int
    characters: tuple[str, ...]
    names: tuple[str, ...]
    roll_again: bool = False
    """A contest among just these follows."""

    def evolve(self, state: State) -> State:
        check = state.open_check(self.thread, Trial)
        return state.with_check(replace(check, ruled_ties=(*check.ruled_ties, self.characters)))

    def line(self, view: Viewpoint) -> Line:
        text = (
            Text("同値の{names}は振り直します。", "The tie goes to a new roll: {names}.")
            if self.roll_again
            else Text("同値の{names}は引き分けです。", "The tie is a draw: {names}.")
        )
        return Line(kind="check", text=text.fill(names=listed(self.names)))
