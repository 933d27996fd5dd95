"""Starting and ending the sessions of a campaign."""

from typing import ClassVar

from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.command import GmCommand
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import Event, Events
from takuroku_rules.core.state import Effect, Session, State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Line
from takuroku_rules.table.characters.effects import end_effects
from takuroku_rules.table.checks import close_check, with_stakes
from takuroku_rules.table.notices import notice
from takuroku_rules.table.rounds import CombatEnded
from takuroku_rules.values.limits import Title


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


class StartSession(GmCommand, frozen=True, tag="start_session"):
    title: Title = ""

    def decide(self, context: Context) -> Events:
        if context.state.session:
            raise Refusal("session_open", Text("セッションはすでに始まっています。", "A session is already under way."))
        yield SessionStarted(
            number=len(context.state.sessions) + 1, title=self.title, first=context.seq, at=context.now
        )


class EndSession(GmCommand, frozen=True, tag="end_session"):
    """Closes every check, and ends a combat that is still on."""

    looks_back: ClassVar[bool] = True

    def cites(self, state: State) -> tuple[int, ...]:
        return with_stakes(state.checks.values())

    def decide(self, context: Context) -> Events:
        session = context.state.session
        if session is None:
            raise Refusal("no_session", Text("セッションは始まっていません。", "No session is under way."))
        while context.state.checks:
            yield from close_check(context, min(context.state.checks))
        ending = ("session", "combat") if context.version.table > 1 else ("session",)
        # These get a thread of their own. Otherwise voiding a check that was closed here would bring them back.
        yield from end_effects(context, lambda effect: effect.ends_with in ending, context.seq)
        if context.state.clock.combat and "combat" in ending:
            yield CombatEnded()
        yield SessionEnded(number=session.number, last=context.seq, at=context.now)
