"""Checks of dice and cards: called, rolled, redone and judged anew."""

from typing import Self

from msgspec.structs import asdict, replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import Change, DiceRow, Fact, Line
from takuroku_rules.event import Event, Events
from takuroku_rules.games.cypher import tarot, words
from takuroku_rules.games.cypher.checks import Attempt, Entrant, Trial, trials
from takuroku_rules.games.cypher.rules import Reading
from takuroku_rules.games.cypher.terms import DiceTerms, LuckTerms, Result
from takuroku_rules.notation import ARROW
from takuroku_rules.outcome import OUTCOME_WORDS, Outcome
from takuroku_rules.phrases import DECLARED, HOUSE_RULE, RULE, titled
from takuroku_rules.roll import Roll
from takuroku_rules.state import State
from takuroku_rules.table.checks import CheckClosed, CheckOpened, put_in_play
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint

_THEN = Text.of(ARROW)


class CheckCalled(CheckOpened, frozen=True, kw_only=True, tag="cypher.check_called"):
    entrants: tuple[Entrant, ...]

    def start(self) -> Trial:
        return Trial(id=self.thread, sides=tuple(Attempt(**asdict(entrant)) for entrant in self.entrants))

    def anew(self, later: list[Event]) -> Self:
        terms = {event.character: event.terms for event in later if isinstance(event, TermsChanged)}
        entrants = (replace(e, terms=first_terms(terms.get(e.character, e.terms))) for e in self.entrants)
        return replace(self, entrants=tuple(entrants))

    def line(self, view: Viewpoint) -> Line:
        first = self.entrants[0]
        text = listed(entrant.terms.heading(view, entrant.name) for entrant in self.entrants)
        if len(self.entrants) > 1:
            text = Text("競争判定 ", "Contest of ") + text
        return Line(kind="check", character=first.character, text=titled(first.terms.title, text))


def first_terms(terms: DiceTerms | LuckTerms) -> DiceTerms | LuckTerms:
    """As they were before any attempt was made."""
    return replace(terms, redoes=None, mode="2D10H") if isinstance(terms, DiceTerms) else replace(terms, redoes=None)


class TermsChanged(Event, frozen=True, kw_only=True, tag="cypher.terms_changed"):
    """Before the roll: by the GM's word, an edit to the sheet, Heroism, or a change to the caster's total."""

    thread: int
    character: str
    name: str
    terms: DiceTerms | LuckTerms

    def evolve(self, state: State) -> State:
        return state.with_check(state.open_check(self.thread, Trial).with_side(self.character, terms=self.terms))

    def line(self, view: Viewpoint) -> Line:
        now = listed(fact.label + Text.of(" ") + fact.value for fact in self.terms.facts(view))
        text = Text("判定の変更：{heading}。{now}", "The check changes: {heading}. {now}")
        heading = self.terms.heading(view, self.name)
        return Line(kind="check", character=self.character, text=text.fill(heading=heading, now=now))


class ResistanceJudgedAnew(TermsChanged, frozen=True, kw_only=True, tag="cypher.resistance_judged_anew"):
    """The caster's total changed after this resistance was rolled. Its dice stay, and meet the new total."""

    before: Result
    after: Result

    def evolve(self, state: State) -> State:
        check = state.open_check(self.thread, Trial)
        return state.with_check(check.with_side(self.character, terms=self.terms, result=self.after))

    def line(self, view: Viewpoint) -> Line:
        text = Text("判定し直し：{heading}。{before} → {after}", "Judged anew: {heading}. {before} → {after}").fill(
            heading=self.terms.heading(view, self.name), before=self.before.words(), after=self.after.words()
        )
        return Line(kind="check", character=self.character, text=text, outcome=self.after.outcome)


class Attempted(Roll, frozen=True, kw_only=True):
    """A first attempt, or one made with Again."""

    thread: int
    character: str
    terms: DiceTerms | LuckTerms

    def evolve(self, state: State) -> State:
        result = Result(self.seq or 0, self.total, self.outcome)
        check = state.open_check(self.thread, Trial)
        state = put_in_play(state, [self.character])
        return state.with_check(check.with_result(self.character, result, terms=self.terms, reading=self.reading))

    def declared(self, view: Viewpoint) -> Text:
        return titled(self.terms.title, self.terms.heading(view, self.name))

    def told(self, view: Viewpoint, account: Text, dice: DiceRow) -> Line:
        text, former = self.declared(view) + account, self.terms.redoes
        if former:
            text += Text("（アゲイン。前回は {was}）", " (Again, in place of {was})").fill(was=former.words())
        return Line(
            kind="roll",
            speaker=self.name,
            character=self.character,
            text=text,
            dice=(dice,),
            total=self.total,
            outcome=self.outcome,
            changes=(Change(former.roll, "redone"),) if former else (),
        )

    def explained(self, view: Viewpoint, *facts: Fact) -> tuple[Fact, ...]:
        facts = (Fact(DECLARED, self.declared(view)), *self.terms.facts(view), *facts)
        if former := self.terms.redoes:
            text = Text("#{roll}（{was}）のやり直しです。", "It replaces #{roll} ({was}). ")
            return (*facts, Fact(words.AGAIN, text.fill(roll=former.roll, was=former.words()) + words.AGAIN_RULE))
        return facts


class DiceRolled(Attempted, frozen=True, kw_only=True, tag="cypher.dice_rolled"):
    terms: DiceTerms
    reading: Reading

    def line(self, view: Viewpoint) -> Line:
        account = Text.of(f" ({self.terms.mode})") + _THEN + self._sum(view) + _THEN + Text.of(self.total)
        if self.outcome:
            account += _THEN + words.DICE_OUTCOMES[self.outcome]
        return self.told(view, account, self.reading.row())

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        terms, rule = self.terms, words.MODE_RULES[self.terms.mode]
        if terms.contested or terms.target is not None:
            rule += words.SPACE + (words.CONTEST_RULE if terms.contested else words.TARGET_RULE)
        return self.explained(
            view,
            Fact.of(Text("ダイス", "Dice"), f"{terms.mode}: {self.reading.text()}"),
            Fact(Text("達成値", "Total"), self._sum(view) + Text.of(f" = {self.total}")),
            Fact(RULE, rule),
        )

    def undo(self, turn: Turn) -> Events:
        """A void total is nothing to resist."""
        for check in trials(turn.state):
            if check.spell and check.spell.check == self.thread:
                yield CheckClosed(thread=check.id, how="called_off")

    def _sum(self, view: Viewpoint) -> Text:
        return Text.of(self.reading.text()) + self.terms.addends(view)


class LuckDrawn(Attempted, frozen=True, kw_only=True, tag="cypher.luck_drawn"):
    terms: LuckTerms
    reading: tuple[int, ...]
    outcome: Outcome

    def line(self, view: Viewpoint) -> Line:
        account = _THEN + self._cards() + _THEN + OUTCOME_WORDS[self.outcome]
        return self.told(view, account, self.terms.hand.row(self.reading, self.terms.deck))

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        facts = [Fact(Text("引いたカード", "Cards drawn"), self._cards()), Fact(RULE, words.LUCK_RULE)]
        if self.terms.deck == tarot.FULL_DECK:
            facts.append(Fact(HOUSE_RULE, words.FULL_DECK))
        return self.explained(view, *facts)

    def _cards(self) -> Text:
        hand = self.terms.hand
        notes: dict[int | None, Text] = dict.fromkeys(hand.cards, Text("（一致）", " (a match)"))
        notes[hand.plus_one] = Text("（プラスワン）", " (the plus-one)")
        return listed(tarot.NAMES[card] + notes.get(card, Text.of("")) for card in self.reading)


class ResultStood(Event, frozen=True, kw_only=True, tag="cypher.result_stood"):
    """The time for Again has passed. The roll's own line already tells the result."""

    thread: int
    character: str

    def evolve(self, state: State) -> State:
        return state.with_check(state.open_check(self.thread, Trial).with_side(self.character, stands=True))
