"""What happens in a check, and how each event moves it on."""

from collections.abc import Iterable
from typing import ClassVar, Self

from msgspec.structs import asdict, replace

from takuroku_events.text import Text, listed
from takuroku_rules.check import side_of
from takuroku_rules.display import Fact, Line
from takuroku_rules.event import Event
from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.checks import Attempt, Entrant, Kind, Request, SuccessCheck
from takuroku_rules.games.steam.rules import PLAIN_DICE, Reading, Throw
from takuroku_rules.games.steam.sheet import Approach
from takuroku_rules.games.steam.terms import Base, CheckTerms, TargetTerms, dice_row
from takuroku_rules.notation import ARROW
from takuroku_rules.outcome import Outcome
from takuroku_rules.phrases import DECLARED, HOUSE_RULE, RULE, noted, titled
from takuroku_rules.roll import Roll
from takuroku_rules.state import State
from takuroku_rules.table.checks import CheckOpened, put_in_play
from takuroku_rules.table.disputes import Corrected
from takuroku_rules.viewpoint import Viewpoint


def _entry_words(name: str, base: Base) -> Text:
    return Text("{name}の{ability}", "{name}'s {ability}").fill(name=name, ability=base.ability)


def steps_of(first: Text, *rest: Text) -> Text:
    return sum((Text.of(ARROW) + step for step in rest), first)


def _sum(thrown: Throw, modifiers: Iterable[tuple[Text, int]]) -> Text:
    added = (Text.of("{amount:+}({source})").fill(amount=amount, source=source) for source, amount in modifiers)
    return sum(added, Text.of(thrown))


class CheckRequested(Event, frozen=True, kw_only=True, tag="steam.check_requested"):
    shows_attendance: ClassVar[bool] = True

    thread: int
    character: str
    name: str
    skill: str
    title: str = ""

    def evolve(self, state: State) -> State:
        request = Request(id=self.thread, character=self.character, name=self.name, skill=self.skill, title=self.title)
        return state.with_check(request)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が「{skill}」での判定を求めています。", "{name} asks for a check with {skill}.")
        text = text.fill(name=self.name, skill=view.term(self.skill))
        return Line(kind="check", character=self.character, text=text, speaker=self.name, said=self.title)


class TargetRolled(Roll, frozen=True, kw_only=True, tag="steam.target_rolled"):
    """A roll is its command's first event, so this comes just before the `CheckCalled` of a new check."""

    thread: int
    terms: TargetTerms
    reading: Throw
    total: int

    def evolve(self, state: State) -> State:
        check = state.checks.get(self.thread)
        return state.with_check(replace(check, masters_dice=self.reading)) if isinstance(check, SuccessCheck) else state

    def line(self, view: Viewpoint) -> Line:
        heading = titled(self.terms.title, words.TARGET) + Text.of(f" ({PLAIN_DICE}D6)")
        return Line(
            kind="roll",
            speaker=view.seat_name(self.by),
            text=steps_of(heading, self._sum(), Text.of(self.total)),
            dice=(dice_row(self.reading),),
            total=self.total,
        )

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        return (
            Fact(words.DIFFICULTY, words.difficulty_words(self.terms.difficulty)),
            Fact(words.TARGET, self._sum() + Text.of(f" = {self.total}")),
            Fact(RULE, words.TARGET_RULE),
        )

    def _sum(self) -> Text:
        difficulty = self.terms.difficulty
        return _sum(self.reading, [(words.degree_name(difficulty) or words.DIFFICULTY, difficulty)])


class CheckCalled(CheckOpened, frozen=True, kw_only=True, tag="steam.check_called"):
    kind: Kind = "plain"
    title: str = ""
    difficulty: int
    masters_dice: Throw | None = None
    entrants: tuple[Entrant, ...]
    house_rules: tuple[str, ...] = ()

    @classmethod
    def of(cls, check: SuccessCheck) -> Self:
        """Opens that check again, as it was before any side rolled."""
        entrants = (Entrant(character=s.character, name=s.name, approach=s.approach, base=s.base) for s in check.sides)
        return cls(
            thread=check.id,
            kind=check.kind,
            title=check.title,
            difficulty=check.difficulty,
            masters_dice=check.masters_dice,
            entrants=tuple(entrants),
            house_rules=check.house_rules,
        )

    def anew(self, later: list[Event]) -> Self:
        """A target that was voided with the rest is rolled again. One that was rolled for a party is kept."""
        adjusted = self._adjusted(later)
        return replace(adjusted, masters_dice=None) if any(isinstance(e, TargetRolled) for e in later) else adjusted

    def part_of(self, character: str, later: list[Event]) -> Self | None:
        if self.kind != "plain" or len(self.entrants) == 1:
            return None
        adjusted = self._adjusted(later)
        return replace(adjusted, entrants=(side_of(adjusted.entrants, character),))

    def _adjusted(self, later: list[Event]) -> Self:
        """With the target as it was rolled and corrected, and the Master's other adjustments."""
        entrants, difficulty, dice = {e.character: e for e in self.entrants}, self.difficulty, self.masters_dice
        for event in later:
            if isinstance(event, BaseChanged):
                entrants[event.character] = replace(entrants[event.character], approach=event.approach, base=event.base)
            elif isinstance(event, TargetRolled):
                dice = event.reading
            elif isinstance(event, Corrected) and event.character is None and dice:
                difficulty = (event.after.total or 0) - dice.value
        return replace(self, difficulty=difficulty, masters_dice=dice, entrants=tuple(entrants.values()))

    def start(self) -> SuccessCheck:
        return SuccessCheck(
            id=self.thread,
            kind=self.kind,
            title=self.title,
            difficulty=self.difficulty,
            masters_dice=self.masters_dice,
            sides=tuple(Attempt(**asdict(entrant)) for entrant in self.entrants),
            house_rules=self.house_rules,
        )

    def line(self, view: Viewpoint) -> Line:
        entries = [
            noted(_entry_words(e.name, e.base), words.ADVANTAGE + Text.of(f" +{e.base.advantage}"))
            if e.base.advantage
            else _entry_words(e.name, e.base)
            for e in self.entrants
        ]
        match self.kind:
            case "plain":
                if ability := self.start().ability:
                    names = listed(entrant.name for entrant in self.entrants)
                    entries = [Text("{names}が{ability}", "{ability} for {names}").fill(names=names, ability=ability)]
                text = Text("{all}で判定。", "A check of {all}. ")
            case "opposed":
                text = Text("対抗ロール。{first} 対 {last}。", "An opposed roll: {first} against {last}. ")
            case "equals":
                text = Text("同格の対抗ロール。{all}。", "A roll among equals: {all}. ")
        text = text.fill(all=listed(entries), first=entries[0], last=entries[-1])
        if (target := self.start().target) is None:
            text += Text("目標値は振り直します。", "The target is to be rolled anew.")
        else:
            text += Text("目標値は{target}。", "The target is {target}.").fill(target=target)
        return Line(kind="check", character=self.entrants[0].character, text=text)


class BaseChanged(Event, frozen=True, kw_only=True, tag="steam.base_changed"):
    """By the Master's word, or because the sheet was edited before the roll."""

    thread: int
    character: str
    name: str
    approach: Approach
    base: Base

    def evolve(self, state: State) -> State:
        check = state.open_check(self.thread, SuccessCheck)
        side = check.side(self.character)
        return state.with_check(
            check.with_side(replace(side, approach=self.approach, base=self.base, revision=side.revision + 1))
        )

    def line(self, view: Viewpoint) -> Line:
        text = Text("判定の変更：{entry}、基本値{base}", "The check changes: {entry}, base {base}")
        text = text.fill(entry=_entry_words(self.name, self.base), base=self.base.words())
        return Line(kind="check", character=self.character, text=text)


class CheckRolled(Roll, frozen=True, kw_only=True, tag="steam.check_rolled"):
    thread: int
    character: str
    terms: CheckTerms
    reading: Reading
    total: int
    outcome: Outcome

    def evolve(self, state: State) -> State:
        check = state.open_check(self.thread, SuccessCheck)
        side = replace(check.side(self.character), reading=self.reading, total=self.total)
        return put_in_play(state, [self.character]).with_check(check.with_side(side))

    def line(self, view: Viewpoint) -> Line:
        terms, reading = self.terms, self.reading
        heading = Text("{entry}、目標値{target} ({dice}D6)", "{entry}, target {target} ({dice}D6)")
        steps = [
            heading.fill(entry=self._declared(), target=self._target(), dice=terms.dice),
            _sum(reading, terms.base.modifiers()),
            Text.of(self.total),
            words.level_words(reading.level),
            words.result_words(reading.level),
        ]
        if reading.despair:
            steps.append(words.DESPAIR)
        if reading.level != self.total - terms.target:
            steps[3] = noted(steps[3], HOUSE_RULE)
        return Line(
            kind="roll",
            speaker=self.name,
            character=self.character,
            text=steps_of(*steps),
            dice=(dice_row(reading),),
            total=self.total,
            outcome=self.outcome,
        )

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        terms, reading = self.terms, self.reading
        dice = Text.of(reading)
        if extra := terms.dice - PLAIN_DICE:
            dice = noted(dice, Text("熱い魂で{n}個追加", "{n} more for Hot Soul").fill(n=extra))
        facts = [
            Fact(DECLARED, self._declared()),
            Fact(words.BASE, terms.base.words()),
            Fact(Text("ダイス", "Dice"), dice),
            Fact.of(Text("達成値", "Total"), f"{reading.value}{terms.base.value:+} = {self.total}"),
            Fact(words.TARGET, self._target()),
            Fact(words.LEVEL, words.banded(reading.level)),
            Fact(RULE, words.OPPOSED_RULE if terms.against else words.LEVEL_RULE),
        ]
        if reading.despair:
            facts.append(Fact(words.DESPAIR, words.DESPAIR_RULE))
        if terms.despair_fails:
            facts.append(Fact(HOUSE_RULE, words.DESPAIR_FAILS))
        return tuple(facts)

    def _declared(self) -> Text:
        return titled(self.terms.title, _entry_words(self.name, self.terms.base))

    def _target(self) -> Text:
        if not self.terms.against:
            return Text.of(self.terms.target)
        return noted(self.terms.target, Text("{name}の達成値", "{name}'s total").fill(name=self.terms.against))
