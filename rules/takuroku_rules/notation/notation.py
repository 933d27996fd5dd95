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
        """Refuses only what the dice themselves cause: a divisor of zero, or added dice past the limit."""
        return self.command.roll(CountedDice(dice))

    def odds(self) -> Odds:
        """Exact. Refuses with `no_odds` if nothing is judged, or if the answer would take long."""
        return self.command.odds()
