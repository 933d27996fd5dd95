"""The ways a check begins: a player asks or the Master calls, and the Master rolls its target."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.check import side_of
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.fields import attribute_at, side_needed
from takuroku_rules.games.steam.checks import Entrant, Kind, Request, SuccessCheck
from takuroku_rules.games.steam.events import CheckCalled, CheckRequested, TargetRolled
from takuroku_rules.games.steam.odds import active_odds, check_odds, equals_odds, plain_totals
from takuroku_rules.games.steam.rules import PLAIN_DICE, Attribute, Degree, difficulty_of
from takuroku_rules.games.steam.sheet import LAYOUT, Approach
from takuroku_rules.games.steam.terms import Base, TargetTerms
from takuroku_rules.limits import Id, Name, Party, Seq, Small, Title
from takuroku_rules.odds import Forecast
from takuroku_rules.table.checks import CheckClosed, new_check
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

MAX_BONUS = 1_000
USUAL_ADVANTAGE = 2
Bonus = Annotated[int, Meta(ge=0, le=MAX_BONUS)]
Advantage = Annotated[int, Meta(ge=1, le=MAX_BONUS)]


class RequestCheck(Command, frozen=True, tag="request_check"):
    roles: ClassVar[Roles] = PLAYERS

    character: Id
    skill: Name
    title: Title = ""

    def decide(self, turn: Turn) -> Events:
        character = turn.controlled(self.character)
        if request := request_of(turn, character.id):
            raise request.out_of_turn(turn)
        yield CheckRequested(
            thread=new_check(turn),
            character=character.id,
            name=character.name,
            skill=LAYOUT.stored_name(self.skill),
            title=self.title,
        )


class WithdrawRequest(Command, frozen=True, tag="withdraw_request"):
    roles: ClassVar[Roles] = PLAYERS

    check: Seq

    def decide(self, turn: Turn) -> Events:
        request = _request(turn, self.check)
        turn.require_acting_for(request.character)
        yield CheckClosed(thread=request.id, how="called_off")


class NamesSkill(Command, frozen=True, kw_only=True):
    """What the Master may say of a skill, where no sheet says it or the sheet's word does not fit."""

    roles: ClassVar[Roles] = GM

    attribute: Attribute | None = None
    specialist: bool = False
    field: Title = ""

    def approach(self, skill: str) -> Approach:
        return Approach(LAYOUT.stored_name(skill), self.attribute, self.specialist, self.field)


class Call(NamesSkill, frozen=True, kw_only=True):
    """Rolls the target and opens the check, in one step."""

    kind: ClassVar[Kind] = "plain"

    difficulty: Small | Degree = "normal"
    title: Title = ""

    def entrants(self, view: Viewpoint) -> list[Entrant]:
        raise NotImplementedError

    def decide(self, turn: Turn) -> Events:
        yield from self.open(turn, new_check(turn), self.title)

    def open(self, turn: Turn, thread: int, title: str) -> Events:
        entrants, difficulty = tuple(self.entrants(turn)), difficulty_of(self.difficulty)
        yield (rolled := TargetRolled.made(turn, TargetTerms(title=title, difficulty=difficulty), thread=thread))
        yield CheckCalled(
            thread=thread,
            kind=self.kind,
            title=title,
            difficulty=difficulty,
            masters_dice=rolled.reading,
            entrants=entrants,
            house_rules=turn.state.house_rules,
        )

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        return tuple(_forecast(entrant, difficulty_of(self.difficulty)) for entrant in self.entrants(view))


class CallCheck(Call, frozen=True, tag="call_check"):
    """Each of the characters rolls against the one target."""

    characters: Party
    skill: Name
    bonus: Bonus = 0

    def entrants(self, view: Viewpoint) -> list[Entrant]:
        approach = self.approach(self.skill)
        return [entrant_of(view, character, approach, bonus=self.bonus) for character in dict.fromkeys(self.characters)]


class GrantRequest(Call, frozen=True, tag="grant_request"):
    check: Seq
    skill: Name | None = None
    """In place of the one that was asked for."""
    bonus: Bonus = 0

    def entrants(self, view: Viewpoint) -> list[Entrant]:
        request = _request(view, self.check)
        return [entrant_of(view, request.character, self.approach(self.skill or request.skill), bonus=self.bonus)]

    def decide(self, turn: Turn) -> Events:
        yield from self.open(turn, self.check, self.title or _request(turn, self.check).title)


class CallOpposed(Call, frozen=True, tag="call_opposed"):
    kind: ClassVar[Kind] = "opposed"

    active: Id
    skill: Name
    passive: Id
    passive_skill: Name
    passive_attribute: Attribute | None = None
    favoured: Literal["active", "passive"] | None = None
    advantage: Advantage | None = None

    def entrants(self, view: Viewpoint) -> list[Entrant]:
        if self.active == self.passive:
            raise _too_few("passive")
        advantage = _advantage(view, self.favoured, self.advantage)
        answer = Approach(LAYOUT.stored_name(self.passive_skill), self.passive_attribute)
        edge = {self.favoured: advantage}
        active = entrant_of(view, self.active, self.approach(self.skill), advantage=edge.get("active", 0))
        with attribute_at("passive_attribute"):
            return [active, entrant_of(view, self.passive, answer, advantage=edge.get("passive", 0))]

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        (active, passive), difficulty = self.entrants(view), difficulty_of(self.difficulty)
        label = Text("{name}が{other}に勝つ（ともに2D6）", "{name} beats {other}, on 2D6 each")
        odds = active_odds(PLAIN_DICE, active.base.value, passive.base.value, plain_totals(difficulty))
        return (Forecast(label.fill(name=active.name, other=passive.name), odds),)


class CallEquals(Call, frozen=True, tag="call_equals"):
    kind: ClassVar[Kind] = "equals"

    characters: Party
    skill: Name
    favoured: Id | None = None
    advantage: Advantage | None = None

    def entrants(self, view: Viewpoint) -> list[Entrant]:
        characters, approach = dict.fromkeys(self.characters), self.approach(self.skill)
        if len(characters) == 1:
            raise _too_few("characters")
        advantage = _advantage(view, self.favoured, self.advantage)
        entrants = [entrant_of(view, c, approach, advantage=advantage if c == self.favoured else 0) for c in characters]
        if self.favoured is not None:
            side_of(entrants, self.favoured)
        return entrants

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        """On two dice each, the target moves every level alike and so changes no rank."""
        entrants, forecasts = self.entrants(view), []
        for entrant in entrants:
            rivals = [other.base.value for other in entrants if other is not entrant]
            label = Text("{name}が1位（全員2D6）", "{name} comes first, on 2D6 each").fill(name=entrant.name)
            forecasts.append(Forecast(label, equals_odds(PLAIN_DICE, entrant.base.value, (), rivals, 0)))
        return tuple(forecasts)


class RollTarget(Command, frozen=True, tag="roll_target"):
    """For a check that was voided and opened anew."""

    roles: ClassVar[Roles] = GM

    check: Seq

    def decide(self, turn: Turn) -> Events:
        check = success_check(turn, self.check)
        if check.target is not None:
            raise check.out_of_turn(turn)
        yield TargetRolled.made(turn, TargetTerms(title=check.title, difficulty=check.difficulty), thread=check.id)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        check = success_check(view, self.check)
        return tuple(_forecast(side, check.difficulty) for side in check.sides if not check.is_passive(side))


def request_of(view: Viewpoint, character: str) -> Request | None:
    """A character has one at a time."""
    requests = (check for check in view.state.checks.values() if isinstance(check, Request))
    return next((request for request in requests if request.character == character), None)


def success_check(view: Viewpoint, check: int) -> SuccessCheck:
    if isinstance(found := view.state.checks.get(check), Request):
        raise found.out_of_turn(view)
    return view.check(check, SuccessCheck)


def _request(view: Viewpoint, check: int) -> Request:
    if isinstance(found := view.state.checks.get(check), SuccessCheck):
        raise found.out_of_turn(view)
    return view.check(check, Request)


def entrant_of(view: Viewpoint, character: str, approach: Approach, *, bonus: int = 0, advantage: int = 0) -> Entrant:
    entering = view.character(character)
    approach = approach.taken_by(entering, view.state.characters.values())
    base = Base(approach.rating(entering.sheet), bonus, advantage)
    return Entrant(character=character, name=entering.name, approach=approach, base=base)


def _forecast(entrant: Entrant, difficulty: int) -> Forecast:
    odds = check_odds(PLAIN_DICE, entrant.base.value, plain_totals(difficulty))
    return Forecast(Text("{name}（2D6）", "{name}, on 2D6").fill(name=entrant.name), odds)


def _advantage(view: Viewpoint, favoured: str | None, given: int | None) -> int:
    if given and favoured is None and view.version.game > 1:
        raise side_needed()
    return given or USUAL_ADVANTAGE


def _too_few(field: str) -> Refusal:
    problem = Text("対抗ロールには2人以上必要です。", "An opposed roll takes at least two different characters.")
    return Refusal("same_character", problem, field=field)
