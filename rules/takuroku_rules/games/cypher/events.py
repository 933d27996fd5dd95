"""Checks of dice and cards: rolled, redone, ranked and judged anew."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from takuroku_rules import kit
from takuroku_rules.kit import Fact, Line, Text, Viewpoint, listed

from . import tarot, words
from .rules import Reading
from .terms import DiceTerms, LuckTerms, result_words

if TYPE_CHECKING:
    from .checks import Trial


class TermsChanged(kit.TermsChanged, frozen=True, kw_only=True, tag="cypher.terms_changed"):
    """The terms were changed by the GM, a sheet edit, Heroism or a new total for the caster."""

    terms: DiceTerms | LuckTerms


class ResistanceJudgedAnew(TermsChanged, frozen=True, kw_only=True, tag="cypher.resistance_judged_anew"):
    """The caster's total changed after this resistance was rolled. The same dice are judged against the new total."""

    before: kit.RollResult
    after: kit.RollResult
    outdates: tuple[int, ...] = ()

    def change(self, check: kit.Sided) -> kit.Sided:
        return check.with_side(self.character, terms=self.terms, result=self.after)

    def states_result(self, character: str | None) -> bool:
        return True

    def line(self, view: Viewpoint) -> Line:
        text = Text("判定し直し：{heading}。{before} → {after}", "Judged anew: {heading}. {before} → {after}")
        heading, after = self.terms.heading(view, self.name), self.after
        line = self.told(text, heading=heading, before=result_words(self.before), after=result_words(after))
        changes = kit.rejudged(after.roll, after.total, after.outcome, self.outdates)
        return replace(line, outcome=after.outcome, changes=changes)


class Attempted(kit.SideRolled, frozen=True, kw_only=True):
    """A first attempt, or one made with Again."""

    terms: DiceTerms | LuckTerms

    def line(self, view: Viewpoint) -> Line:
        line, former = super().line(view), self.terms.redoes
        if former is None or line.text is None:
            return line
        again = Text("アゲイン。前回は {was}", "Again, in place of {was}").fill(was=result_words(former))
        return replace(line, text=kit.noted(line.text, again), changes=(kit.Change(former.roll, "redone"),))

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        if (former := self.terms.redoes) is None:
            return super().explain(view)
        text = Text("#{roll}（{was}）のやり直しです。", "It replaces #{roll} ({was}). ")
        again = Fact(words.AGAIN, text.fill(roll=former.roll, was=result_words(former)) + words.AGAIN_RULE)
        return (*super().explain(view), again)


class DiceRolled(Attempted, frozen=True, kw_only=True, tag="cypher.dice_rolled"):
    terms: DiceTerms
    reading: Reading

    def manner(self) -> Text:
        return Text.of(f" ({self.terms.mode})")

    def working(self, view: Viewpoint) -> Text:
        return Text.of(self.reading.text()) + self.terms.addends(view)

    def details(self, view: Viewpoint) -> Iterator[Fact]:
        terms, rule = self.terms, words.MODE_RULES[self.terms.mode]
        if terms.contested or terms.target is not None:
            rule += words.SPACE + (words.CONTEST_RULE if terms.contested else words.TARGET_RULE)
        yield Fact.of(Text("ダイス", "Dice"), f"{terms.mode}: {self.reading.text()}")
        yield Fact(Text("達成値", "Total"), self.working(view) + Text.of(f" = {self.total}"))
        yield Fact(kit.RULE, rule)


class LuckDrawn(Attempted, frozen=True, kw_only=True, tag="cypher.luck_drawn"):
    terms: LuckTerms
    reading: tuple[int, ...]

    def working(self, view: Viewpoint) -> Text:
        hand = self.terms.hand
        notes: dict[int | None, Text] = dict.fromkeys(hand.cards, Text("（一致）", " (a match)"))
        notes[hand.plus_one] = Text("（プラスワン）", " (the plus-one)")
        return listed(tarot.NAMES[card] + notes.get(card, Text.of("")) for card in self.reading)

    def details(self, view: Viewpoint) -> Iterator[Fact]:
        yield Fact(Text("引いたカード", "Cards drawn"), self.working(view))
        yield Fact(kit.RULE, words.LUCK_RULE)
        if self.terms.deck == tarot.FULL_DECK:
            yield Fact(kit.HOUSE_RULE, words.FULL_DECK)


class ResultStood(kit.SideStood, frozen=True, tag="cypher.result_stood"):
    """The time for Again has passed. The roll's own line already tells the result."""


class ContestRanked(kit.Ranked, frozen=True, tag="cypher.contest_ranked"):
    pass


class TieRuled(kit.CheckEvent, frozen=True, kw_only=True, tag="cypher.tie_ruled"):
    characters: tuple[str, ...]
    names: tuple[str, ...]
    roll_again: bool = False
    """If true, a new contest among the tied characters follows."""

    def change(self, check: "Trial") -> "Trial":
        return replace(check, ruled_ties=(*check.ruled_ties, self.characters))

    def states_result(self, character: str | None) -> bool:
        return character in (None, *self.characters)

    def line(self, view: Viewpoint) -> Line:
        text = (
            Text("同値の{names}は振り直します。", "The tie goes to a new roll: {names}.")
            if self.roll_again
            else Text("同値の{names}は引き分けです。", "The tie is a draw: {names}.")
        )
        return Line(kind="check", text=text.fill(names=listed(self.names)))
