"""A line that has been read as a roll."""

from msgspec import Struct

from takuroku_events.fairness.dice import Dice
from takuroku_rules.notation.limits import CountedDice
from takuroku_rules.notation.rolled import Rollable, Rolled
from takuroku_rules.values.odds import Odds


class Notation(Struct, frozen=True):
    command: Rollable
    secret: bool = False
    draws: bool = True
    """False if no die is needed, as for `C(7/2)`."""
    comment: str = ""

    def roll(self, dice: Dice) -> Rolled:
        """Refuses only if the dice cause it: a divisor comes to zero, or added dice pass the limit."""
        return self.command.roll(CountedDice(dice))

    def odds(self) -> Odds:
        """The exact odds. Refuses with `no_odds` if the roll cannot succeed or fail, or if counting would take long."""
        return self.command.odds()
