"""Temporary powers asked for, refused and granted. They end as the table's other effects do."""

from typing import ClassVar

from takuroku_events.text import Text
from takuroku_rules.display import Line
from takuroku_rules.event import Event
from takuroku_rules.games.yuragi.checks import PowerRequest
from takuroku_rules.games.yuragi.sheet import Grant
from takuroku_rules.table.checks import CheckOpened
from takuroku_rules.table.effects import EffectStarted
from takuroku_rules.table.notices import sheet_line
from takuroku_rules.viewpoint import Viewpoint


class PowerRequested(CheckOpened, frozen=True, kw_only=True, tag="yuragi.power_requested"):
    shows_attendance: ClassVar[bool] = True

    name: str
    wanted: Grant
    reason: str

    def start(self) -> PowerRequest:
        return PowerRequest(id=self.thread, name=self.name, wanted=self.wanted, reason=self.reason)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が一時呪力{power}を申請します。", "{name} asks for the temporary power {power}.")
        text = text.fill(name=self.name, power=self.wanted.words())
        return Line(kind="check", character=self.wanted.character, text=text, said=self.reason)


class PowerRefused(Event, frozen=True, kw_only=True, tag="yuragi.power_refused"):
    thread: int
    name: str
    wanted: Grant
    reason: str = ""

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}の一時呪力〈{power}〉は認められませんでした。", "The SD refuses {name} “{power}”.")
        text = text.fill(name=self.name, power=self.wanted.power)
        return Line(kind="check", character=self.wanted.character, text=text, said=self.reason)


class PowerGranted(EffectStarted, frozen=True, kw_only=True, tag="yuragi.power_granted"):
    grant: Grant

    def line(self, view: Viewpoint) -> Line:
        text = Text("[ {name} ] 一時呪力{power}を獲得", "[ {name} ] Gains the temporary power {power}")
        return sheet_line(self.character, text, name=self.name, power=self.grant.words())
