"""What happens in a test or a contest, and how each event moves it on."""

from typing import Self

from msgspec.structs import asdict, replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import Fact, Line
from takuroku_rules.event import Event
from takuroku_rules.games.cthulhutech import words
from takuroku_rules.games.cthulhutech.checks import Attempt, Entrant, SkillCheck
from takuroku_rules.games.cthulhutech.rules import Reading
from takuroku_rules.games.cthulhutech.sheet import Approach
from takuroku_rules.games.cthulhutech.terms import PoolTerms, difficulty_words
from takuroku_rules.outcome import OUTCOME_WORDS, Outcome
from takuroku_rules.phrases import DECLARED, HOUSE_RULE, RULE, titled
from takuroku_rules.roll import Roll
from takuroku_rules.state import State
from takuroku_rules.table.checks import CheckOpened, put_in_play
from takuroku_rules.viewpoint import Viewpoint


def _with_side(state: State, thread: int, character: str, **changes: object) -> State:
    check = state.open_check(thread, SkillCheck)
    return state.with_check(check.with_side(replace(check.side(character), **changes)))


def _entry_words(view: Viewpoint, name: str, terms: PoolTerms) -> Text:
    whose = Text("{name}の", "{name}'s ").fill(name=name) if name else Text.of("")
    text = whose + Text("〈{skill}〉", "{skill}").fill(skill=view.term(terms.rating.skill))
    if terms.difficulty is None:
        return text + Text.of(f" +{terms.advantage}" if terms.advantage else "")
    return text + Text("、難易度", ", difficulty ") + difficulty_words(terms.difficulty)


class CheckCalled(CheckOpened, frozen=True, kw_only=True, tag="cthulhutech.check_called"):
    title: str = ""
    entrants: tuple[Entrant, ...]
    defended: bool = False

    def start(self) -> SkillCheck:
        sides = tuple(Attempt(**asdict(entrant)) for entrant in self.entrants)
        return SkillCheck(id=self.thread, title=self.title, sides=sides, defended=self.defended)

    def anew(self, later: list[Event]) -> Self:
        entrants = {entrant.character: entrant for entrant in self.entrants}
        for event in later:
            if isinstance(event, TermsChanged):
                terms = replace(event.terms, spends=())
                entrants[event.character] = replace(entrants[event.character], approach=event.approach, terms=terms)
        return replace(self, entrants=tuple(entrants.values()))

    def line(self, view: Viewpoint) -> Line:
        first, *second = (_entry_words(view, entrant.name, entrant.terms) for entrant in self.entrants)
        text = Text("対抗判定 ", "Contest, ") + first + Text(" 対 ", " against ") + second[0] if second else first
        return Line(kind="check", character=self.entrants[0].character, text=titled(self.title, text))


class TermsChanged(Event, frozen=True, kw_only=True, tag="cthulhutech.terms_changed"):
    """By the Storyguide's word, or because the sheet was edited before the roll."""

    thread: int
    character: str
    name: str
    approach: Approach
    terms: PoolTerms

    def evolve(self, state: State) -> State:
        return _with_side(state, self.thread, self.character, approach=self.approach, terms=self.terms)

    def line(self, view: Viewpoint) -> Line:
        now = listed(fact.value for fact in self.terms.facts(view))
        text = Text("判定の変更：{entry}。{now}", "The test changes: {entry}. {now}")
        return Line(
            kind="check",
            character=self.character,
            text=text.fill(entry=_entry_words(view, self.name, self.terms), now=now),
        )


class PoolChanged(Event, frozen=True, kw_only=True, tag="cthulhutech.pool_changed"):
    """A Drama Point spent before the roll. Its payment follows, and tells of it in the log."""

    thread: int
    character: str
    spend: int

    def evolve(self, state: State) -> State:
        terms = state.open_check(self.thread, SkillCheck).side(self.character).terms
        return _with_side(state, self.thread, self.character, terms=terms.after(self.spend))


class Passed(Event, frozen=True, kw_only=True, tag="cthulhutech.passed"):
    thread: int
    characters: tuple[str, ...]

    def evolve(self, state: State) -> State:
        check = state.open_check(self.thread, SkillCheck)
        return state.with_check(replace(check, passed=(*check.passed, *self.characters)))

    def line(self, view: Viewpoint) -> Line:
        return Line(
            kind="check", text=Text("{name}はパスしました。", "{name} passes.").fill(name=view.seat_name(self.by))
        )


class PoolRolled(Roll, frozen=True, kw_only=True, tag="cthulhutech.rolled"):
    """The first roll, or the whole pool read again after a Drama Point."""

    thread: int
    character: str
    terms: PoolTerms
    reading: Reading
    total: int

    def evolve(self, state: State) -> State:
        terms = replace(self.terms, kept=self.reading.faces)
        return _with_side(
            put_in_play(state, [self.character]),
            self.thread,
            self.character,
            terms=terms,
            reading=self.reading,
            total=self.total,
            outcome=self.outcome,
        )

    def line(self, view: Viewpoint) -> Line:
        text = titled(self.terms.title, _entry_words(view, "", self.terms))
        text += Text("（ドラマ・ポイント）", " (Drama Point)") if self.terms.kept else Text.of("")
        text += Text.of(f" ({self.terms.pool.dice}D10) ＞ ") + self._sum() + Text.of(f" ＞ {self.total}")
        if self.outcome:
            text += Text.of(" ＞ ") + OUTCOME_WORDS[self.outcome]
        return Line(
            kind="roll",
            speaker=self.name,
            character=self.character,
            text=text,
            dice=(replace(self.reading.row(), label=words.READINGS[self.reading.how]),),
            total=self.total,
            outcome=self.outcome,
        )

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        terms, reading = self.terms, self.reading
        counted = Text("{how}（{faces}）で {value}", "{how} ({faces}), worth {value}").fill(
            how=words.READINGS[reading.how], faces=listed(map(str, reading.counted)), value=reading.value
        )
        facts = [
            Fact(DECLARED, titled(terms.title, _entry_words(view, self.name, terms))),
            *terms.facts(view),
        ]
        if terms.kept:
            facts.append(Fact(Text("すでに出ていた目", "Already on the table"), listed(map(str, terms.kept))))
        facts += [
            Fact(Text("出目の読み", "The dice read as"), counted),
            Fact(Text("合計", "Total"), self._sum() + Text.of(f" = {self.total}")),
            Fact(RULE, words.CONTEST_RULE if terms.difficulty is None else words.TEST_RULE),
        ]
        if terms.house_rules:
            facts.append(Fact(HOUSE_RULE, words.ALLIES_AFTER_ROLL))
        return tuple(facts)

    def _sum(self) -> Text:
        terms, reading = self.terms, self.reading
        text = Text.of(f"{reading.value}[{','.join(map(str, sorted(reading.faces)))}]")
        text += Text.of("+{base}({attribute})").fill(
            base=terms.rating.base, attribute=words.ATTRIBUTES[terms.rating.attribute]
        )
        return (
            text + Text.of("+{bonus}({label})").fill(bonus=terms.advantage, label=words.ADVANTAGE)
            if terms.advantage
            else text
        )


class Accepted(Event, frozen=True, kw_only=True, tag="cthulhutech.accepted"):
    thread: int
    character: str
    name: str
    result: int
    judged: Outcome | None
    automatic: bool = False
    """Nobody could spend on it any more, so the roll's own line says it all."""

    def evolve(self, state: State) -> State:
        return _with_side(state, self.thread, self.character, accepted=True)

    def line(self, view: Viewpoint) -> Line | None:
        if self.automatic:
            return None
        text = Text("{name}の結果は{total}で確定。", "{name} stands on {total}.").fill(
            name=self.name, total=self.result
        )
        if self.judged:
            text += Text("{outcome}。", " {outcome}.").fill(outcome=OUTCOME_WORDS[self.judged])
        return Line(kind="check", character=self.character, text=text, outcome=self.judged)


class ContestDecided(Event, frozen=True, kw_only=True, tag="cthulhutech.contest_decided"):
    thread: int
    names: tuple[str, ...]
    totals: tuple[int, ...]
    winner: int | None
    """0 for the initiator, 1 for the opponent, None for a draw."""

    def line(self, view: Viewpoint) -> Line:
        score = Text(
            "{0} {2} 対 {1} {3}：".format(*self.names, *self.totals),
            "{0} {2}, {1} {3}: ".format(*self.names, *self.totals),
        )
        if self.winner is None:
            return Line(kind="check", text=score + Text("引き分け", "a draw."))
        return Line(kind="check", text=score + Text("{name}の勝ち", "{name} wins.").fill(name=self.names[self.winner]))
