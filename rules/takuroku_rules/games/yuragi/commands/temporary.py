"""Asking for a temporary power, and the SD's three answers: yes, no, or a check."""

from typing import ClassVar

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.games.yuragi.checks import PowerCheck, PowerRequest, Setup, Task
from takuroku_rules.games.yuragi.commands.tasks import Cap, entrant, prospects
from takuroku_rules.games.yuragi.consequences import granted
from takuroku_rules.games.yuragi.events.course import TaskStated
from takuroku_rules.games.yuragi.events.temporary import PowerRefused, PowerRequested
from takuroku_rules.games.yuragi.rules import MAX_TEMPORARY, Lasts
from takuroku_rules.games.yuragi.sheet import Grant, held_powers, same_name, temporary_powers
from takuroku_rules.limits import Id, Name, Note, Reason, Seq, Small, Title
from takuroku_rules.odds import Forecast
from takuroku_rules.state import State
from takuroku_rules.table.checks import CheckClosed, new_check
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class Granting(Command, frozen=True, kw_only=True):
    roles: ClassVar[Roles] = GM

    lasts: Lasts | None = None
    """Left out, it is until the condition if there is one, and otherwise for one check."""
    until: Title = ""

    def grant(self, view: Viewpoint, holder: str, power: str) -> Grant:
        character, until = view.controlled(holder), self.until.strip()
        lasts = self.lasts or ("condition" if until else "check")
        if lasts == "condition" and not until:
            raise Refusal("condition_needed", Text("終了条件を書いてください。", "Say what condition ends it."))
        if not has_room(view.state, holder):
            problem = Text(
                "一時呪力は{most}つまでです（判定で獲得を狙っているものを含む）。",
                "A character holds at most {most} temporary powers, counting any that an open check would win.",
            )
            raise Refusal("too_many_temporary", problem.fill(most=MAX_TEMPORARY))
        if same_name(power, (*held_powers(view.state, character), *_at_stake(view.state, holder))):
            problem = Text("{name}はすでに〈{power}〉を持っています。", "{name} already has “{power}”.")
            raise Refusal("already_held", problem.fill(name=character.name, power=power))
        return Grant(holder, power.strip(), lasts, until if lasts == "condition" else "")


class GrantPower(Granting, frozen=True, tag="grant_power"):
    character: Id
    power: Name

    def decide(self, turn: Turn) -> Events:
        yield granted(turn, self.grant(turn, self.character, self.power))


class RequestPower(Granting, frozen=True, tag="request_power"):
    roles: ClassVar[Roles] = PLAYERS

    character: Id
    power: Name
    reason: Reason

    def decide(self, turn: Turn) -> Events:
        character = turn.controlled(self.character)
        if character.hidden:
            problem = Text(
                "申請は全員に見えます。非公開のNPCには直接与えてください。",
                "Everyone sees a request. Grant the power to a hidden NPC directly.",
            )
            raise Refusal("hidden_character", problem)
        if is_asking(turn.state, character.id):
            problem = Text("前の申請がSDの回答待ちです。", "The SD has yet to answer the last request.")
            raise Refusal("proposal_pending", problem)
        wanted = self.grant(turn, character.id, self.power)
        yield PowerRequested(thread=new_check(turn), name=character.name, wanted=wanted, reason=self.reason)


class Answering(Granting, frozen=True):
    """The SD says how long the power will last, whatever was asked for."""

    check: Seq

    def agreed(self, view: Viewpoint) -> Grant:
        wanted = view.check(self.check, PowerRequest).wanted
        return self.grant(view, wanted.character, wanted.power)


class GrantRequest(Answering, frozen=True, tag="grant_request"):
    def decide(self, turn: Turn) -> Events:
        yield granted(turn, self.agreed(turn), self.check)
        yield CheckClosed(thread=self.check)


class SetCheckForPower(Answering, frozen=True, tag="set_check_for_power"):
    difficulty: Small
    cap: Cap
    title: Title = ""

    def decide(self, turn: Turn) -> Events:
        setup = self._setup(turn)
        yield CheckClosed(thread=self.check)
        yield TaskStated(thread=new_check(turn), setup=setup)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        return prospects(view, self._setup(view))

    def _setup(self, view: Viewpoint) -> Setup:
        prize = self.agreed(view)
        return Setup(
            task=Task(self.title or prize.power, self.difficulty, self.cap),
            entrants=(entrant(view, prize.character, self.cap),),
            prize=prize,
            house_rules=view.state.house_rules,
        )


class RefuseRequest(Command, frozen=True, tag="refuse_request"):
    roles: ClassVar[Roles] = GM

    check: Seq
    reason: Note = ""

    def decide(self, turn: Turn) -> Events:
        request = turn.check(self.check, PowerRequest)
        yield PowerRefused(thread=request.id, name=request.name, wanted=request.wanted, reason=self.reason)
        yield CheckClosed(thread=request.id)


def has_room(state: State, character: str) -> bool:
    return len(temporary_powers(state, character)) + len(_at_stake(state, character)) < MAX_TEMPORARY


def is_asking(state: State, character: str) -> bool:
    return any(isinstance(check, PowerRequest) and character in check.characters() for check in state.checks.values())


def _at_stake(state: State, character: str) -> list[str]:
    """A power that an open check may yet win has its place kept."""
    checks = (check for check in state.checks.values() if isinstance(check, PowerCheck))
    prizes = (check.setup.prize for check in checks if check.result is None or check.setup.later)
    return [prize.power for prize in prizes if prize and prize.character == character]
