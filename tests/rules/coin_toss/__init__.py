"""A whole game in one file, as docs/adding-a-game.md describes it: call heads, and a win earns a point of luck."""

import sys
from typing import ClassVar

from takuroku_events.text import Text
from takuroku_rules.check import Check
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.display import DiceRow, Die, Fact, Line
from takuroku_rules.game import GameOf, ReadyMade
from takuroku_rules.layout import Layout
from takuroku_rules.limits import Id, Seq
from takuroku_rules.odds import Forecast, Odds
from takuroku_rules.offers import Card, Field, offer
from takuroku_rules.outcome import OUTCOME_WORDS
from takuroku_rules.roll import Roll, Terms, Verdict
from takuroku_rules.sheet import Sheet
from takuroku_rules.table.checks import CheckClosed, CheckOpened, new_check
from takuroku_rules.table.points import set_points

TOSS = Text("コイントス", "Coin toss")


def outcome_of(face):
    return "success" if face == 2 else "failure"


class Coin(Terms, frozen=True):
    def roll(self, dice):
        face = dice.roll(2)
        return Verdict(None, outcome_of(face), face)

    def odds(self):
        return Odds.tally((outcome_of(face), 1) for face in (1, 2))


class Toss(Check, frozen=True, kw_only=True, tag="coin_toss.toss"):
    character: str

    def characters(self):
        return (self.character,)

    def waiting(self, view):
        return Text("トス待ち。", "Waiting for the toss.")


class TossCalled(CheckOpened, frozen=True, kw_only=True, tag="coin_toss.called"):
    character: str

    def start(self):
        return Toss(id=self.thread, character=self.character)


class TossCalledFor(CheckOpened, frozen=True, kw_only=True, tag="coin_toss.called_for"):
    """An older shape of `TossCalled`, kept so that old logs open."""

    who: str

    def upcast(self):
        return TossCalled(thread=self.thread, by=self.by, character=self.who)


class Tossed(Roll, frozen=True, kw_only=True, tag="coin_toss.tossed"):
    terms: Coin
    reading: int

    def line(self, view):
        dice = (DiceRow((Die(2, self.reading),)),)
        return Line(kind="roll", speaker=self.name, text=OUTCOME_WORDS[self.outcome], dice=dice, outcome=self.outcome)

    def explain(self, view):
        return (Fact(TOSS, Text("2なら表で成功。", "A 2 is heads, and wins.")),)


class CallToss(Command, frozen=True, tag="call_toss"):
    roles: ClassVar[Roles] = GM

    character: Id

    def decide(self, turn):
        yield TossCalled(thread=new_check(turn), character=turn.character(self.character).id)


class TossCoin(Command, frozen=True, tag="toss_coin"):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq

    def decide(self, turn):
        character = turn.controlled(turn.check(self.check, Toss).character)
        verdict = Coin().roll(turn.dice(Coin()))
        yield Tossed(
            thread=self.check,
            character=character.id,
            name=character.name,
            terms=Coin(),
            reading=verdict.reading,
            total=None,
            outcome=verdict.outcome,
        )
        yield from set_points(character, character.points + (verdict.outcome == "success"), TOSS)
        yield CheckClosed(thread=self.check)

    def forecast(self, view):
        return (Forecast(TOSS, Coin().odds()),)


class CoinToss(GameOf[Toss]):
    name = "coin_toss"
    title = blurb = TOSS
    modules = (sys.modules[__name__],)
    layout = Layout(points=Text("幸運", "Luck"))
    ready_made = (ReadyMade("gambler", Text("博徒", "Gambler"), TOSS, Sheet(), "#886611"),)

    def actions(self, view):
        if view.is_gm and (who := view.character_options()):
            yield offer(TOSS, CallToss(who[0].value), Field("character", Text("誰が", "Who"), "choice", who))

    def card(self, view, check):
        mine = (offer(TOSS, TossCoin(check.id), primary=True),) if view.may_act_for(check.character) else ()
        return Card(title=TOSS, waiting=check.waiting(view), my_turn=view.owns(check.character), actions=mine)


GAME = CoinToss()
