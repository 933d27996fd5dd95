"""Play sessions: the evenings of a campaign."""

from typing import ClassVar

from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import GM, Command, Roles
from takuroku_rules.display import Line
from takuroku_rules.event import Event, Events
from takuroku_rules.limits import Title
from takuroku_rules.state import Effect, Session, State
from takuroku_rules.table.checks import close_check, with_stakes
from takuroku_rules.table.effects import end_effects
from takuroku_rules.table.notices import notice
from takuroku_rules.table.rounds import CombatEnded
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class SessionStarted(Event, frozen=True, kw_only=True, tag="table.session_started"):
    shows_attendance: ClassVar[bool] = True

    number: int
    title: str
    first: int
    at: str

    def evolve(self, state: State) -> State:
        return state.with_session(Session(self.number, self.title, self.first, self.at))

    def line(self, view: Viewpoint) -> Line:
        title = Text("「{title}」", ", “{title}”,").fill(title=self.title) if self.title else ""
        return notice(
            "第{number}回{title}を開始します。", "Session {number}{title} begins.", number=self.number, title=title
        )


class SessionEnded(Event, frozen=True, kw_only=True, tag="table.session_ended"):
    number: int
    last: int
    at: str

    def evolve(self, state: State) -> State:
        return state.with_session(replace(state.sessions[self.number - 1], last=self.last, ended_at=self.at))

    def line(self, view: Viewpoint) -> Line:
        return notice("第{number}回を終了します。", "Session {number} ends.", number=self.number)

    def ends(self, effect: Effect) -> bool:
        return effect.ends_with is not None


class StartSession(Command, frozen=True, tag="start_session"):
    roles: ClassVar[Roles] = GM

    title: Title = ""

    def decide(self, turn: Turn) -> Events:
        if turn.state.session:
            raise Refusal("session_open", Text("セッションはすでに始まっています。", "A session is already under way."))
        yield SessionStarted(number=len(turn.state.sessions) + 1, title=self.title, first=turn.seq, at=turn.now)


class EndSession(Command, frozen=True, tag="end_session"):
    """Closes every check, and ends a combat that is still on."""

    roles: ClassVar[Roles] = GM
    looks_back: ClassVar[bool] = True

    def cites(self, state: State) -> tuple[int, ...]:
        return with_stakes(state.checks.values())

    def decide(self, turn: Turn) -> Events:
        session = turn.state.session
        if session is None:
            raise Refusal("no_session", Text("セッションは始まっていません。", "No session is under way."))
        while turn.state.checks:
            yield from close_check(turn, min(turn.state.checks))
        ending = ("session", "combat") if turn.version.table > 1 else ("session",)
        # In a thread of their own, or voiding a check that was closed here would bring them back.
        yield from end_effects(turn, lambda effect: effect.ends_with in ending, turn.seq)
        if turn.state.clock.combat and "combat" in ending:
            yield CombatEnded()
        yield SessionEnded(number=session.number, last=turn.seq, at=turn.now)
