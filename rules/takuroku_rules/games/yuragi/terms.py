"""The terms of a check's one roll: every participant's valid powers and choices."""

from msgspec import Struct

from takuroku_rules import kit
from takuroku_rules.kit import Fact, Odds, Outcome, Text, listed

from . import words
from .odds import odds_of
from .rules import FLAT, OUTCOMES, SIDES, SPOILER, TIE_IS_INTERMEDIATE, Target
from .sheet import LAYOUT, Art

Faces = tuple[tuple[int, ...], ...]
"""The faces that each participant rolled."""


class Hand(Struct, frozen=True, omit_defaults=True):
    """One character's valid powers, and what they chose to do with them."""

    name: str
    powers: tuple[str, ...]
    dice: int = 0
    """How many of the powers are rolled, counting from the first. The rest are taken flat."""
    art: Art | None = None

    @property
    def flat(self) -> int:
        return FLAT * (len(self.powers) - self.dice) + (self.art.bonus if self.art else 0)

    def choice(self) -> Text:
        chosen = words.choice(self.dice, len(self.powers))
        return listed((chosen, self.art.words())) if self.art else chosen

    def sum(self, faces: tuple[int, ...]) -> Text:
        """The sum written out, with the power or art that gave each number."""
        values = [*(f"D6[{face}]" for face in faces), *[str(FLAT)] * (len(self.powers) - self.dice)]
        parts = list(zip(values, self.powers, strict=True))
        if self.art:
            parts.append((str(self.art.bonus), self.art.name))
        named = [Text.of("{value}({name})").fill(value=value, name=LAYOUT.term(name)) for value, name in parts]
        return Text("+".join(part.ja for part in named) or "0", " + ".join(part.en for part in named) or "0")


class PowerTerms(kit.Terms, frozen=True, kw_only=True):
    title: str = ""
    difficulty: int
    hands: tuple[Hand, ...]
    house_rules: tuple[str, ...] = ()

    @property
    def target(self) -> Target:
        return Target(self.difficulty, TIE_IS_INTERMEDIATE in self.house_rules)

    @property
    def flat(self) -> int:
        return sum(hand.flat for hand in self.hands)

    def house_rule_facts(self) -> tuple[Fact, ...]:
        return (Fact(kit.HOUSE_RULE, words.TIE_IS_INTERMEDIATE),) if self.target.tie_is_intermediate else ()

    def roll(self, dice: kit.Dice) -> kit.Verdict[Faces]:
        faces = tuple(tuple(dice.roll(SIDES) for _ in range(hand.dice)) for hand in self.hands)
        total = self.flat + sum(map(sum, faces))
        return kit.Verdict(total, self.target.outcome(total, spoiled=is_spoiled(faces)), faces)

    def outcomes(self) -> tuple[Outcome, ...]:
        return OUTCOMES

    def odds(self) -> Odds:
        return odds_of(sum(hand.dice for hand in self.hands), self.flat, self.target)


def is_spoiled(faces: Faces) -> bool:
    return any(SPOILER in hand for hand in faces)
