"""Calling, rolling and accepting tests, and spending Drama Points on them."""

from typing import ClassVar, Literal

from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.check import require_seen
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.fields import attribute_at, one_side_only, side_needed
from takuroku_rules.games.cthulhutech.checks import Attempt, Entrant, SkillCheck
from takuroku_rules.games.cthulhutech.consequences import accepted
from takuroku_rules.games.cthulhutech.events import CheckCalled, Passed, PoolChanged, PoolRolled, TermsChanged
from takuroku_rules.games.cthulhutech.rules import DEGREES, MAX_POOL, Degree
from takuroku_rules.games.cthulhutech.sheet import Approach
from takuroku_rules.games.cthulhutech.terms import PoolTerms
from takuroku_rules.limits import Id, Name, Party, Seq, Small, Title
from takuroku_rules.odds import Forecast
from takuroku_rules.table.checks import new_check
from takuroku_rules.table.points import payment, require_no_spare, set_points
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

Attribute = Literal["agility", "intellect", "perception", "presence", "strength", "tenacity"]


class CallTest(Command, frozen=True, tag="call_test"):
    """Opens a test of their own for each of the characters."""

    roles: ClassVar[Roles] = GM

    characters: Party
    skill: Name
    difficulty: Small | Degree = "average"
    title: Title = ""
    attribute: Attribute | None = None
    specialised: bool = False
    professional: bool = False

    def decide(self, turn: Turn) -> Events:
        for entrant in self._entrants(turn):
            yield CheckCalled(thread=new_check(turn), title=self.title, entrants=(entrant,))

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        return tuple(_forecast(e.name, e.terms) for e in self._entrants(view))

    def _entrants(self, view: Viewpoint) -> list[Entrant]:
        approach = Approach(self.skill, self.attribute, self.specialised, self.professional)
        difficulty = _difficulty(self.difficulty)
        return [
            _entrant(view, character, approach, self.title, difficulty) for character in dict.fromkeys(self.characters)
        ]


class CallContest(Command, frozen=True, tag="call_contest"):
    roles: ClassVar[Roles] = GM

    initiator: Id
    skill: Name
    opponent: Id
    opponent_skill: Name
    title: Title = ""
    defended: bool = True
    """Whether the opponent is defending, and so wins a tie."""
    favoured: Literal["initiator", "opponent"] | None = None
    advantage: Literal[1, 2, 4, 8] | None = None
    """The favoured side's: 1, unless it is given."""
    attribute: Attribute | None = None
    opponent_attribute: Attribute | None = None

    def decide(self, turn: Turn) -> Events:
        yield self._called(turn, new_check(turn))

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        check = self._called(view, 0).start()
        return tuple(Forecast(Text.of(side.name), check.odds(side)) for side in check.sides)

    def _called(self, view: Viewpoint, thread: int) -> CheckCalled:
        if self.initiator == self.opponent:
            raise Refusal(
                "same_character",
                Text("対抗判定には2人必要です。", "A contest takes two different characters."),
                field="opponent",
            )
        sides = {"initiator": _entrant(view, self.initiator, Approach(self.skill, self.attribute), self.title)}
        with attribute_at("opponent_attribute"):
            answer = Approach(self.opponent_skill, self.opponent_attribute)
            sides["opponent"] = _entrant(view, self.opponent, answer, self.title)
        if self.favoured:
            favoured = sides[self.favoured]
            sides[self.favoured] = replace(favoured, terms=replace(favoured.terms, advantage=self.advantage or 1))
        elif self.advantage and view.version.game > 1:
            raise side_needed()
        return CheckCalled(thread=thread, title=self.title, entrants=tuple(sides.values()), defended=self.defended)


class OnSide(Command, frozen=True):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq
    character: Id
    seen: Seq
    """The side's revision, as the sender saw it."""

    def side(self, view: Viewpoint) -> tuple[SkillCheck, Attempt]:
        check = view.check(self.check, SkillCheck)
        side = check.side(self.character)
        require_seen(self.seen, side.revision)
        return check, side


class AdjustTest(OnSide, frozen=True, tag="adjust_test"):
    """Before the roll: rule on whether a specialisation applies, or name another difficulty or advantage."""

    roles: ClassVar[Roles] = GM

    specialised: bool = False
    difficulty: Small | Degree | None = None
    advantage: Literal[0, 1, 2, 4, 8] | None = None

    def decide(self, turn: Turn) -> Events:
        check, side = self.side(turn)
        if side.reading:
            raise check.out_of_turn(turn)
        approach = replace(side.approach, specialised=self.specialised)
        terms = replace(side.terms, rating=approach.rating(turn.character(side.character), side.terms.rating.attribute))
        if self.difficulty is not None and not check.is_contest:
            terms = replace(terms, difficulty=_difficulty(self.difficulty))
        if self.advantage is not None:
            if self.advantage and not check.may_be_favoured(side):
                raise one_side_only()
            terms = replace(terms, advantage=self.advantage)
        if terms != side.terms:
            yield TermsChanged(
                thread=check.id, character=side.character, name=side.name, approach=approach, terms=terms
            )


class RollTest(OnSide, frozen=True, tag="roll_test"):
    def decide(self, turn: Turn) -> Events:
        check, side = self.side(turn)
        turn.require_acting_for(side.character)
        if side.reading:
            raise check.out_of_turn(turn)
        if side.terms.barred:
            problem = Text(
                "未修得の専門技能です。先にドラマ・ポイントを1点使ってください。",
                "This is a professional skill that the character lacks. Spend a Drama Point first.",
            )
            raise Refusal("professional_skill", problem)
        yield _rolled(turn, check, side, side.terms)
        # Going on to a new test accepts the last.
        for other in turn.state.checks.values():
            if isinstance(other, SkillCheck) and other.id != check.id and side.character in other.characters():
                yield from accepted(other, other.side(side.character))

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        check, side = self.side(view)
        return (Forecast(Text.of(side.name), check.odds(side)),)


class SpendDramaPoint(OnSide, frozen=True, tag="spend_drama_point"):
    payer: Id | None = None
    """Who pays, if not the character who is rolling."""
    remove: bool = False

    @property
    def _spend(self) -> int:
        return -1 if self.remove else 1

    def decide(self, turn: Turn) -> Events:
        check, side = self._spendable(turn)
        why = (
            Text("{name}のダイス−1", "one die fewer for {name}")
            if self.remove
            else Text("{name}のダイス＋1", "one more die for {name}")
        )
        if side.terms.pool.halved and not self.remove:
            why = Text("{name}の半減ダイスを通常に", "a full die for {name}")
        paid = payment(turn, turn.character(self.payer or side.character), 1, why.fill(name=side.name))
        if side.reading:
            yield _rolled(turn, check, side, side.terms.after(self._spend))
        else:
            yield PoolChanged(thread=check.id, character=side.character, spend=self._spend)
        yield paid

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        check, side = self._spendable(view)
        return (Forecast(Text.of(side.name), check.odds(replace(side, terms=side.terms.after(self._spend)))),)

    def _spendable(self, view: Viewpoint) -> tuple[SkillCheck, Attempt]:
        check, side = self.side(view)
        payer = view.controlled(self.payer or side.character)
        require_no_spare(view, payer)
        if not check.may_spend(payer, side, self._spend):
            if side.reading:
                raise check.out_of_turn(view)
            problem = Text(
                "足せるのは自分と味方、減らせるのは敵のダイスです。",
                "Points add dice for you or an ally, and remove an enemy's.",
            )
            raise Refusal("wrong_side", problem)
        if side.terms.pool.after(self._spend) == side.terms.pool:
            problem = Text(
                "ドラマ・ポイントで動かせるのは0〜{most}個までです。",
                "Points never take a pool below 0 or above {most} dice.",
            )
            raise Refusal("pool_limit", problem.fill(most=MAX_POOL))
        return check, side


class AcceptTest(OnSide, frozen=True, tag="accept_test"):
    def decide(self, turn: Turn) -> Events:
        check, side = self.side(turn)
        turn.require_acting_for(side.character)
        if not side.reading or side.accepted:
            raise check.out_of_turn(turn)
        yield from accepted(check, side)


class Pass(Command, frozen=True, tag="pass"):
    """Tells the Storyguide that this player won't spend against the NPC. They may still change their mind."""

    roles: ClassVar[Roles] = PLAYERS

    check: Seq

    def decide(self, turn: Turn) -> Events:
        check = turn.check(self.check, SkillCheck)
        passing = tuple(character.id for character in check.yet_to_pass(turn) if turn.owns(character.id))
        if not passing:
            raise check.out_of_turn(turn)
        yield Passed(thread=check.id, characters=passing)


class RefreshDramaPoints(Command, frozen=True, tag="refresh_drama_points"):
    roles: ClassVar[Roles] = GM

    def decide(self, turn: Turn) -> Events:
        for character in turn.player_characters():
            yield from set_points(
                character, max(character.points, character.sheet.numbers["drama"]), Text("回復", "refreshed")
            )


def _difficulty(named: int | Degree) -> int:
    return named if isinstance(named, int) else DEGREES[named][1]


def _entrant(view: Viewpoint, character: str, approach: Approach, title: str, difficulty: int | None = None) -> Entrant:
    entering = view.character(character)
    approach = replace(approach, skill=view.game.layout.stored_name(approach.skill))
    approach = approach.as_known_to(entering, view.state.characters.values())
    terms = PoolTerms(
        title=title, rating=approach.rating(entering), difficulty=difficulty, house_rules=view.state.house_rules
    )
    return Entrant(character=character, name=entering.name, npc=entering.is_npc, approach=approach, terms=terms)


def _forecast(name: str, terms: PoolTerms) -> Forecast:
    if terms.barred:
        return Forecast(Text("{name}（1 DPで挑戦可）", "{name}, for 1 DP").fill(name=name), terms.after(1).odds())
    return Forecast(Text.of(name), terms.odds())


def _rolled(turn: Turn, check: SkillCheck, side: Attempt, terms: PoolTerms) -> PoolRolled:
    return PoolRolled.made(turn, terms, thread=check.id, character=side.character, name=side.name)
