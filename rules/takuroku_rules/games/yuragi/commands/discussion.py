"""Questions and proposals before the roll, and the SD's say in how long they go on."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.checks import PowerCheck, Request
from takuroku_rules.games.yuragi.commands.tasks import require_parts, team, unrolled
from takuroku_rules.games.yuragi.events.discussion import (
    DiscussionClosed,
    DiscussionWarned,
    RequestAnswered,
    RequestMade,
)
from takuroku_rules.games.yuragi.rules import MAX_OPEN_QUESTIONS, MAX_PARTS
from takuroku_rules.limits import Name, Note, Party, Reason, Seq, require_room
from takuroku_rules.turn import Turn


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    title: Name


class Ask(Command, frozen=True, tag="ask"):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq
    text: Reason

    def decide(self, turn: Turn) -> Events:
        check = unrolled(turn, self.check)
        if check.discussion.state == "closed":
            problem = Text("議論は打ち切られました。", "The SD has closed the discussion. ")
            raise Refusal("discussion_closed", problem + check.waiting(turn))
        unanswered = [request for request in check.discussion.requests if request.kind == "question"]
        require_room(unanswered, MAX_OPEN_QUESTIONS, Text("未回答の質問", "unanswered questions"))
        yield RequestMade(thread=check.id, request=Request(turn.seq, "question", turn.reader.seat, self.text))


class Proposing(Command, frozen=True):
    """A player has one proposal before the SD at a time."""

    roles: ClassVar[Roles] = PLAYERS

    check: Seq

    def proposal(self, turn: Turn, check: PowerCheck) -> Request:
        raise NotImplementedError

    def decide(self, turn: Turn) -> Events:
        check = unrolled(turn, self.check)
        if check.discussion.has_proposal_by(turn.reader.seat):
            problem = Text("前の提案がSDの回答待ちです。", "The SD has yet to answer your last proposal.")
            raise Refusal("proposal_pending", problem)
        proposal = self.proposal(turn, check)
        if proposal.kind != "cooperation" and proposal.seat in check.setup.reframed:
            problem = Text(
                "前提変換と分割は、1つの判定につき1人1回までです。",
                "You have had your one reframing or split in this check.",
            )
            raise Refusal("reframing_used", problem)
        yield RequestMade(thread=check.id, request=proposal)


class ProposeReframing(Proposing, frozen=True, tag="propose_reframing"):
    text: Reason

    def proposal(self, turn: Turn, check: PowerCheck) -> Request:
        return Request(turn.seq, "reframing", turn.reader.seat, self.text)


class ProposeSplit(Proposing, frozen=True, tag="propose_split"):
    parts: Annotated[tuple[Step, ...], Meta(max_length=MAX_PARTS)]
    text: Note = ""

    def proposal(self, turn: Turn, check: PowerCheck) -> Request:
        require_parts(len(self.parts), check.setup)
        return Request(turn.seq, "split", turn.reader.seat, self.text, parts=tuple(part.title for part in self.parts))


class ProposeCooperation(Proposing, frozen=True, tag="propose_cooperation"):
    """Those who are in the check already stay in it."""

    characters: Party
    text: Note = ""

    def proposal(self, turn: Turn, check: PowerCheck) -> Request:
        cap = check.setup.task.cap
        joining = team(turn, dict.fromkeys(self.characters, cap), check.sides)
        return Request(turn.seq, "cooperation", turn.reader.seat, self.text, partners=joining)


class Answer(Command, frozen=True, tag="answer"):
    """Answers a question, or refuses a proposal, which costs its player nothing."""

    roles: ClassVar[Roles] = GM

    check: Seq
    request: Seq
    text: Note = ""

    def decide(self, turn: Turn) -> Events:
        check = unrolled(turn, self.check)
        yield RequestAnswered(thread=check.id, request=check.discussion.request(self.request), text=self.text)


class WarnDiscussion(Command, frozen=True, tag="warn_discussion"):
    roles: ClassVar[Roles] = GM

    check: Seq

    def decide(self, turn: Turn) -> Events:
        if unrolled(turn, self.check).discussion.state == "open":
            yield DiscussionWarned(thread=self.check)


class CloseDiscussion(Command, frozen=True, tag="close_discussion"):
    roles: ClassVar[Roles] = GM

    check: Seq

    def decide(self, turn: Turn) -> Events:
        state = unrolled(turn, self.check).discussion.state
        if state == "open":
            problem = Text("打ち切る前に予告してください。", "Warn the players before you close the discussion. ")
            raise Refusal("warning_needed", problem + words.DISCUSSION_ADVICE)
        if state == "warned":
            yield DiscussionClosed(thread=self.check)
