"""What can be typed in the chat box: `2YG+4>=8` by anyone, and `ゴーレムを倒す：8：4` by the SD."""

import re

from msgspec import Struct

from takuroku_events.dice import Dice
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.display import DiceRow
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.commands.tasks import Declare
from takuroku_rules.games.yuragi.odds import odds_of
from takuroku_rules.games.yuragi.rules import SIDES, SPOILER, Target, shown
from takuroku_rules.notation import Quick, QuickForm, Rollable, Rolled
from takuroku_rules.notation.keyboard import fold
from takuroku_rules.odds import Odds
from takuroku_rules.viewpoint import Viewpoint

_NUMBERS = re.compile(
    r": *(?:(?:難易度|DIFFICULTY) *)?(-?[0-9]{1,18}) *: *(?:(?:(?:呪力)?(?:提出)?上限|CAP) *)?(-?[0-9]{1,18})\Z"
)
_TIME_OF_DAY = re.compile(r"[0-9]:[0-5][0-9]:[0-5][0-9]\Z")


class _QuickCheck(Struct, frozen=True):
    quick: Quick
    target: Target

    def roll(self, dice: Dice) -> Rolled:
        faces = tuple(dice.roll(SIDES) for _ in range(self.quick.count))
        total = sum(faces) + self.quick.modifier
        outcome = self.target.outcome(total, spoiled=SPOILER in faces)
        rolled = [f"{sum(faces)}[{','.join(map(str, faces))}]{self.quick.signed_modifier}"] if faces else []
        return Rolled.of(
            f"({self.quick.text('YG')})",
            *rolled,
            total,
            words.SPOILED if SPOILER in faces else words.OUTCOMES[outcome],
            total=total,
            outcome=outcome,
            rows=(DiceRow(shown(faces)),) if faces else (),
        )

    def odds(self) -> Odds:
        return odds_of(self.quick.count, self.quick.modifier, self.target)


class QuickChecks(QuickForm):
    die = "YG"

    def read(self, quick: Quick) -> Rollable:
        if quick.comparison not in (">=", ">") or quick.target is None or quick.at is not None:
            problem = Text(
                "2YG+4>=8 のように、ダイスの数・固定値・難易度を書いてください。",
                "Give the dice, the flat points and the difficulty, as in 2YG+4>=8.",
            )
            raise Refusal("bad_notation", problem)
        return _QuickCheck(quick, Target(quick.target, tie_is_intermediate=quick.comparison == ">"))


def typed(view: Viewpoint, text: str) -> Declare | None:
    """One line of the form task：difficulty：cap."""
    line = text.strip()
    folded = fold(line)
    numbers = _NUMBERS.search(folded)
    if numbers is None or _TIME_OF_DAY.search(folded) or len(line.splitlines()) > 1:
        return None
    title = line[: numbers.start()].strip()
    if not any(map(str.isalpha, title)):
        return None
    return Declare(int(numbers[1]), int(numbers[2]), title)
