"""Adjusting and rolling one side of an open check."""

from typing import Annotated, ClassVar

from msgspec import Meta

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.check import require_seen
from takuroku_rules.command import PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.fields import one_side_only
from takuroku_rules.games.steam.calls import Bonus, NamesSkill, entrant_of, success_check
from takuroku_rules.games.steam.checks import Attempt, SuccessCheck
from takuroku_rules.games.steam.events import BaseChanged, CheckRolled
from takuroku_rules.games.steam.hot_soul import despair, require_room_for_despair
from takuroku_rules.games.steam.rules import MOST_DICE, PLAIN_DICE, most_dice
from takuroku_rules.limits import Id, Name, Seq
from takuroku_rules.odds import Forecast
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class AdjustCheck(NamesSkill, frozen=True, tag="adjust_check"):
    """Before the roll: state anew what a side rolls with, and its bonuses."""

    check: Seq
    character: Id
    seen: Seq
    skill: Name
    bonus: Bonus = 0
    advantage: Bonus = 0

    def decide(self, turn: Turn) -> Events:
        check = success_check(turn, self.check)
        side = check.side(self.character)
        require_seen(self.seen, side.revision)
        if not check.may_adjust(side):
            raise check.out_of_turn(turn)
        if self.advantage and not may_be_favoured(check, side):
            raise one_side_only()
        anew = entrant_of(turn, side.character, self.approach(self.skill), bonus=self.bonus, advantage=self.advantage)
        if anew.base != side.base:
            yield BaseChanged(
                thread=check.id, character=side.character, name=side.name, approach=anew.approach, base=anew.base
            )


class RollCheck(Command, frozen=True, tag="roll_check"):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq
    character: Id
    seen: Seq
    """The side's revision, as the sender saw it."""
    dice: Annotated[int, Meta(ge=PLAIN_DICE, le=MOST_DICE)] = PLAIN_DICE

    def decide(self, turn: Turn) -> Events:
        check, side = self._side(turn)
        if self.dice > PLAIN_DICE:
            require_room_for_despair(turn)
        terms = check.terms(side, self.dice)
        yield (rolled := CheckRolled.made(turn, terms, thread=check.id, character=side.character, name=side.name))
        if rolled.reading.despair:
            yield from despair(turn, turn.character(side.character))

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        check, side = self._side(view)
        label = Text.of("{dice}D6") if check.kind == "plain" else Text("{dice}D6で勝つ", "Winning on {dice}D6")
        return (Forecast(label.fill(dice=self.dice), check.odds(side, self.dice)),)

    def _side(self, view: Viewpoint) -> tuple[SuccessCheck, Attempt]:
        check = success_check(view, self.check)
        side = check.side(self.character)
        view.require_acting_for(side.character)
        require_seen(self.seen, side.revision)
        if side not in check.due():
            raise check.out_of_turn(view)
        hot_soul = view.character(side.character).points
        if self.dice > most_dice(hot_soul):
            problem = Text(
                "{name}の熱い魂は{points}なので、振れるのは{most}個までです。",
                "With {points} Hot Soul, {name} can roll at most {most} dice.",
            )
            raise Refusal("not_enough_points", problem.fill(name=side.name, points=hot_soul, most=most_dice(hot_soul)))
        return check, side


def may_be_favoured(check: SuccessCheck, side: Attempt) -> bool:
    """Someone must be left without an advantage, or it would be none."""
    others = (other for other in check.sides if other.character != side.character)
    return check.kind != "plain" and not all(other.base.advantage for other in others)
