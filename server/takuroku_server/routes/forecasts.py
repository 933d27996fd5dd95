"""A command's odds, as they are sent. Run as a job."""

from takuroku_events.text import Text
from takuroku_projections.explain.likelihood import odds_view
from takuroku_projections.wire.answers import ForecastView
from takuroku_rules.core.command import Command
from takuroku_rules.core.knowledge import Knowledge
from takuroku_rules.games import game_named
from takuroku_rules.table.decide import forecast
from takuroku_rules.values.odds import Odds


def forecasts(game: str, knowledge: Knowledge, seat: str, command: Command) -> list[ForecastView]:
    return [_sent(made.label, made.odds or Odds({})) for made in forecast(game_named(game), knowledge, seat, command)]


def _sent(label: Text, odds: Odds) -> ForecastView:
    shown = odds_view(odds)
    return ForecastView(shown.outcomes, shown.risks, label)
