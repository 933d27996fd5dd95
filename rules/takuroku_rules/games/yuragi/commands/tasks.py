"""The SD's word on a task: declaring it, restating it, and narrating its result."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text, listed
from takuroku_rules.check import require_seen
from takuroku_rules.command import GM, Command, Roles
from takuroku_rules.event import Events
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.checks import Entrant, PowerCheck, RequestKind, Setup, Task
from takuroku_rules.games.yuragi.consequences import finished, refunds
from takuroku_rules.games.yuragi.events.course import Narrated, PartFinished, ParticipantDropped, TaskStated, Why
from takuroku_rules.games.yuragi.odds import choices_with, sensible
from takuroku_rules.games.yuragi.rules import FLAT, MAX_CAP, MAX_PARTS, TIE_IS_INTERMEDIATE, Target
from takuroku_rules.games.yuragi.sheet import held_powers
from takuroku_rules.limits import MAX_PARTY, Id, Memo, Seq, Small, Title, over_limit
from takuroku_rules.odds import Forecast
from takuroku_rules.table.checks import new_check
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

Cap = Annotated[int, Meta(ge=0, le=MAX_CAP)]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    difficulty: Small
    cap: Cap
    title: Title = ""


class Partner(Struct, frozen=True, forbid_unknown_fields=True):
    character: Id
    cap: Cap


class Declare(Command, frozen=True, tag="declare"):
    """Opens a check of their own for each of the characters. With none, it is for whoever takes it on."""

    roles: ClassVar[Roles] = GM

    difficulty: Small
    cap: Cap
    title: Title = ""
    characters: Annotated[tuple[Id, ...], Meta(max_length=MAX_PARTY)] = ()

    def decide(self, turn: Turn) -> Events:
        for setup in self._setups(turn):
            yield TaskStated(thread=new_check(turn), setup=setup)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        return prospects(view, *self._setups(view))

    def _setups(self, view: Viewpoint) -> list[Setup]:
        setup = Setup(task=Task(self.title, self.difficulty, self.cap), house_rules=view.state.house_rules)
        each = [entrant(view, character, self.cap) for character in dict.fromkeys(self.characters)]
        return [replace(setup, entrants=(one,)) for one in each] or [setup]


class Restating(Command, frozen=True):
    """Before the roll, the SD accepts a proposal, or acts on one that was made aloud. Powers are submitted anew."""

    roles: ClassVar[Roles] = GM
    accepts: ClassVar[RequestKind]
    why: ClassVar[Why]

    check: Seq
    seen: Seq
    request: Seq | None = None

    def restated(self, view: Viewpoint, setup: Setup) -> Setup:
        raise NotImplementedError

    def decide(self, turn: Turn) -> Events:
        check = unrolled(turn, self.check)
        require_seen(self.seen, check.revision)
        setup = self.restated(turn, check.setup)
        if self.request is not None:
            proposal = check.discussion.request(self.request, self.accepts)
            if self.accepts != "cooperation":
                setup = replace(setup, reframed=(*setup.reframed, proposal.seat))
        yield TaskStated(thread=check.id, setup=setup, why=self.why, request=self.request)
        yield from refunds(turn, check.id, *check.sides)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        return prospects(view, self.restated(view, unrolled(view, self.check).setup))


class Reframe(Restating, frozen=True, kw_only=True, tag="reframe"):
    accepts: ClassVar[RequestKind] = "reframing"
    why: ClassVar[Why] = "reframed"

    difficulty: Small
    cap: Cap | None = None
    title: Title = ""

    def restated(self, view: Viewpoint, setup: Setup) -> Setup:
        return setup.facing(_amended(setup.task, self.difficulty, self.cap, self.title))


class Split(Restating, frozen=True, kw_only=True, tag="split"):
    accepts: ClassVar[RequestKind] = "split"
    why: ClassVar[Why] = "split"

    parts: Annotated[tuple[Part, ...], Meta(max_length=MAX_PARTS)]

    def restated(self, view: Viewpoint, setup: Setup) -> Setup:
        require_parts(len(self.parts), setup)
        first, *later = (_amended(setup.task, part.difficulty, part.cap, part.title) for part in self.parts)
        return replace(setup.facing(first), later=(*later, *setup.later))


class Cooperate(Restating, frozen=True, kw_only=True, tag="cooperate"):
    accepts: ClassVar[RequestKind] = "cooperation"
    why: ClassVar[Why] = "cooperation"

    partners: Annotated[tuple[Partner, ...], Meta(max_length=MAX_PARTY)]

    def restated(self, view: Viewpoint, setup: Setup) -> Setup:
        return replace(setup, entrants=team(view, {partner.character: partner.cap for partner in self.partners}))


class DropParticipant(Command, frozen=True, tag="drop_participant"):
    roles: ClassVar[Roles] = GM

    check: Seq
    character: Id

    def decide(self, turn: Turn) -> Events:
        check = unrolled(turn, self.check)
        side = check.side(self.character)
        if not check.others(side):
            problem = Text(
                "最後の1人は外せません。判定を閉じてください。",
                "That is the only participant. Close the check instead.",
            )
            raise Refusal("last_participant", problem)
        yield ParticipantDropped(thread=check.id, character=side.character, name=side.name)
        yield from refunds(turn, check.id, side)


class Narrate(Command, frozen=True, tag="narrate"):
    """Ends a rolled check. After a part of a split it opens the next, at `difficulty` and `cap` if they are given."""

    roles: ClassVar[Roles] = GM

    check: Seq
    text: Memo = ""
    difficulty: Small | None = None
    cap: Cap | None = None
    end_series: bool = False

    def decide(self, turn: Turn) -> Events:
        check = turn.check(self.check, PowerCheck)
        if check.result is None:
            raise check.out_of_turn(turn)
        if self.text.strip():
            yield Narrated(thread=check.id, text=self.text)
        yield from finished(turn, check)
        if check.setup.later:
            following = None
            if setup := self._next_part(turn, check.setup):
                following = new_check(turn)
                yield TaskStated(thread=following, setup=setup, why="next_part")
            yield PartFinished(thread=check.id, next=following)

    def forecast(self, view: Viewpoint) -> tuple[Forecast, ...]:
        setup = self._next_part(view, view.check(self.check, PowerCheck).setup)
        return prospects(view, setup) if setup else ()

    def _next_part(self, view: Viewpoint, setup: Setup) -> Setup | None:
        if self.end_series or not setup.later:
            return None
        following = setup.facing(_amended(setup.later[0], self.difficulty, self.cap))
        return replace(following, earlier=setup.earlier + 1, later=setup.later[1:], house_rules=view.state.house_rules)


def unrolled(view: Viewpoint, check: int) -> PowerCheck:
    found = view.check(check, PowerCheck)
    if found.result:
        raise found.out_of_turn(view)
    return found


def entrant(view: Viewpoint, character: str, cap: int) -> Entrant:
    return Entrant(character, view.character(character).name, cap)


def team(view: Viewpoint, caps: dict[str, int], already: tuple[Entrant, ...] = ()) -> tuple[Entrant, ...]:
    members = {one.character: Entrant(one.character, one.name, one.cap) for one in already}
    members |= {character: entrant(view, character, cap) for character, cap in caps.items() if character not in members}
    if len(members) > MAX_PARTY:
        raise over_limit(Text("参加者", "participants"), MAX_PARTY)
    if len(members) < 2:
        problem = Text("協力判定には2人以上必要です。", "Cooperation takes two or more different characters.")
        raise Refusal("too_few_partners", problem)
    return tuple(members.values())


def require_parts(parts: int, setup: Setup) -> None:
    if parts < 2:
        raise Refusal("too_few_parts", Text("2つ以上に分割してください。", "A split takes two or more parts."))
    if parts + len(setup.later) > MAX_PARTS:
        raise over_limit(Text("分割数", "parts"), MAX_PARTS)


def _amended(task: Task, difficulty: int | None, cap: int | None, title: str = "") -> Task:
    return Task(
        title or task.title, task.difficulty if difficulty is None else difficulty, task.cap if cap is None else cap
    )


def prospects(view: Viewpoint, *setups: Setup) -> tuple[Forecast, ...]:
    """For checks of one task: the odds if every power that can be submitted is valid, with no tokens or arts."""
    first = setups[0]
    target = Target(first.task.difficulty, TIE_IS_INTERMEDIATE in first.house_rules)
    by_powers: defaultdict[int, list[str]] = defaultdict(list)
    for setup in setups:
        powers = sum(_usable(view, one) for one in setup.entrants) if setup.entrants else setup.task.cap
        by_powers[powers] += [one.name for one in setup.entrants]
    forecasts = [forecast for powers, names in by_powers.items() for forecast in _choices(names, powers, target)]
    usual = FLAT * (sum(one.cap for one in first.entrants) if first.entrants else first.task.cap)
    if target.difficulty > usual:
        advice = Text(
            "目安（提出上限の2倍＝{usual}）を超えています。ダイス、絶技、前提変換や協力が必要になります。",
            "Above the usual limit of twice the cap ({usual}). It will take dice, an art, a new angle or help.",
        )
        forecasts.append(Forecast(advice.fill(usual=usual)))
    return tuple(forecasts)


def _usable(view: Viewpoint, one: Entrant) -> int:
    temporary = list(held_powers(view.state, view.character(one.character)).values())
    return min(one.cap, temporary.count(False)) + temporary.count(True)


def _choices(names: list[str], powers: int, target: Target) -> Iterator[Forecast]:
    choices = choices_with(powers, target)
    who = listed(names) if names else Text("呪力{n}個", "1 power" if powers == 1 else "{n} powers").fill(n=powers)
    for dice in sorted(sensible(choices)):
        yield Forecast(who + Text("：", ": ") + words.choice(dice, powers), choices[dice])
