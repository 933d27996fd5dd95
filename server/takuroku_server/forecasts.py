"""A command's odds, as they are sent. Run as a job."""

from msgspec import Struct

from takuroku_events.text import Text
from takuroku_projections.account.likelihood import RiskView, odds_view
from takuroku_rules.command import Command
from takuroku_rules.decide import forecast
from takuroku_rules.games import game_named
from takuroku_rules.knowledge import Knowledge
from takuroku_rules.odds import Odds
from takuroku_rules.outcome import Outcome


class SentForecast(Struct, frozen=True):
    label: Text
    outcomes: dict[Outcome, str]
    risks: tuple[RiskView, ...]


def forecasts(game: str, knowledge: Knowledge, seat: str, command: Command) -> list[SentForecast]:
    return [_sent(made.label, made.odds or Odds({})) for made in forecast(game_named(game), knowledge, seat, command)]


def _sent(label: Text, odds: Odds) -> SentForecast:
    shown = odds_view(odds)
    return SentForecast(label, shown.outcomes, shown.risks)
