"""Rolling, drawing, Again, and the GM's word on a tie."""

from typing import ClassVar

from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.check import require_seen
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.games.cypher import words
from takuroku_rules.games.cypher.checks import Attempt, Entrant, Trial
from takuroku_rules.games.cypher.consequences import earlier_results_stand, stood, tie_ruled
from takuroku_rules.games.cypher.events.trials import Attempted, CheckCalled, DiceRolled, LuckDrawn, first_terms
from takuroku_rules.games.cypher.rules import MIRACLE_COST, Mode
from takuroku_rules.games.cypher.terms import DiceTerms, LuckTerms
from takuroku_rules.limits import Id, Seq
from takuroku_rules.odds import Forecast
from takuroku_rules.table.checks import new_check
from takuroku_rules.table.points import payment
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class OnSide(Command, frozen=True):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq
    character: Id
    seen: Seq
    """The side's revision, as the sender saw it."""

    def side(self, view: Viewpoint) -> tuple[Trial, Attempt]:
        check = view.check(self.check, Trial)
        side = check.side(self.character)
        view.require_acting_for(side.character)
        require_seen(self.seen, side.revision)
        return check, side


class MakeAttempt(OnSide, frozen=True):
    def terms(self, view: Viewpoint, check: Trial, side: Attempt) -> DiceTerms | LuckTerms:
        """Refuses an attempt that cannot be made now."""
        raise NotImplementedError

    def decide(self, turn: Turn) -> Events:
        check, side = self.side(turn)
        yield _attempted(turn, check, side, self.terms(turn, check, side))
        yield from earlier_results_stand(turn, side.character, check)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        check, side = self.side(view)
        return (check.forecast(side, self.terms(view, check, side)),)


class RollCheck(MakeAttempt, frozen=True, tag="roll_check"):
    mode: Mode = "2D10H"

    def terms(self, view: Viewpoint, check: Trial, side: Attempt) -> DiceTerms:
        if side.result or not isinstance(side.terms, DiceTerms):
            raise check.out_of_turn(view)
        return replace(side.terms, mode=self.mode)


class DrawLuck(MakeAttempt, frozen=True, tag="draw_luck"):
    def terms(self, view: Viewpoint, check: Trial, side: Attempt) -> LuckTerms:
        if side.result or not isinstance(side.terms, LuckTerms):
            raise check.out_of_turn(view)
        return side.terms


class UseAgain(MakeAttempt, frozen=True, tag="use_again"):
    def terms(self, view: Viewpoint, check: Trial, side: Attempt) -> DiceTerms | LuckTerms:
        if side.result is None:
            raise check.out_of_turn(view)
        if side.stands:
            problem = Text(
                "この結果は確定しています。アゲインを使えるのは、このラウンドの自分の直前の判定だけです。",
                "That result stands. Again is only for your latest check, in the same round.",
            )
            raise Refusal("too_late", problem)
        return replace(side.terms, redoes=side.result)

    def decide(self, turn: Turn) -> Events:
        check, side = self.side(turn)
        terms = self.terms(turn, check, side)
        paid = payment(turn, turn.character(side.character), MIRACLE_COST, words.AGAIN)
        yield _attempted(turn, check, side, terms)
        yield paid


class LetStand(OnSide, frozen=True, tag="let_stand"):
    """Gives up Again for this check."""

    def decide(self, turn: Turn) -> Events:
        check, side = self.side(turn)
        if side.result is None:
            raise check.out_of_turn(turn)
        yield from stood(check.id, side)


class RuleOnTie(Command, frozen=True, tag="rule_on_tie"):
    roles: ClassVar[Roles] = GM

    check: Seq
    roll_again: bool = False

    def decide(self, turn: Turn) -> Events:
        check = turn.check(self.check, Trial)
        if not check.open_ties():
            raise check.out_of_turn(turn)
        for tie in check.open_ties():
            yield tie_ruled(check, tie, roll_again=self.roll_again)
            if self.roll_again:
                sides = [check.side(character) for character in tie]
                for side in sides:
                    yield from stood(check.id, side)
                yield CheckCalled(thread=new_check(turn), entrants=tuple(map(_entering_anew, sides)))


def _entering_anew(side: Attempt) -> Entrant:
    return Entrant(character=side.character, name=side.name, approach=side.approach, terms=first_terms(side.terms))


def _attempted(turn: Turn, check: Trial, side: Attempt, terms: DiceTerms | LuckTerms) -> Attempted:
    kind: type[Attempted] = DiceRolled if isinstance(terms, DiceTerms) else LuckDrawn
    return kind.made(turn, terms, thread=check.id, character=side.character, name=side.name)
