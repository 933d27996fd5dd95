"""The talk around a check: questions, proposals and the SD's answers."""

from typing import ClassVar

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display import Line
from takuroku_rules.games.yuragi.checks import PowerCheck, Request, RequestKind
from takuroku_rules.games.yuragi.events.course import CheckEvent
from takuroku_rules.viewpoint import Viewpoint

_NOUNS: dict[RequestKind, Text] = {
    "question": Text("質問", "question"),
    "reframing": Text("前提変換", "reframing"),
    "split": Text("分割判定", "split"),
    "cooperation": Text("協力判定", "joint check"),
}


def _told(view: Viewpoint, text: Text, request: Request, said: str) -> Line:
    return Line(kind="check", text=text.fill(name=view.seat_name(request.seat), what=_NOUNS[request.kind]), said=said)


class RequestMade(CheckEvent, frozen=True, kw_only=True, tag="yuragi.request_made"):
    shows_attendance: ClassVar[bool] = True

    request: Request

    def change(self, check: PowerCheck) -> PowerCheck:
        talk = check.discussion
        questions = talk.questions + (self.request.kind == "question")
        return replace(check, discussion=replace(talk, requests=(*talk.requests, self.request), questions=questions))

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が{what}を提案します。", "{name} proposes a {what}.")
        if self.request.kind == "question":
            text = Text("{name}からの質問です。", "{name} asks a question.")
        return _told(view, text, self.request, self.request.detail())


class RequestAnswered(CheckEvent, frozen=True, kw_only=True, tag="yuragi.request_answered"):
    """A question answered, or a proposal refused. An accepted proposal states the task again instead."""

    request: Request
    text: str = ""

    def change(self, check: PowerCheck) -> PowerCheck:
        return replace(check, discussion=check.discussion.without(self.request.id))

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}の{what}は認められませんでした。", "The SD refuses {name}'s {what}.")
        if self.request.kind == "question":
            text = Text("SDが{name}の質問に答えます。", "The SD answers {name}'s question.")
        return _told(view, text, self.request, self.text)


class DiscussionWarned(CheckEvent, frozen=True, tag="yuragi.discussion_warned"):
    def change(self, check: PowerCheck) -> PowerCheck:
        return replace(check, discussion=replace(check.discussion, state="warned"))

    def line(self, view: Viewpoint) -> Line:
        return Line(kind="check", text=Text("まもなく議論を打ち切ります。", "The SD will soon close the discussion."))


class DiscussionClosed(CheckEvent, frozen=True, tag="yuragi.discussion_closed"):
    def change(self, check: PowerCheck) -> PowerCheck:
        return replace(check, discussion=replace(check.discussion, state="closed"))

    def line(self, view: Viewpoint) -> Line:
        text = Text("議論はここまでです。行動を決めてください。", "The discussion is closed. It is time to decide.")
        return Line(kind="check", text=text)
