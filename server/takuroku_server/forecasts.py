"""A command's odds, as they are sent. Run as a job."""

from msgspec import Struct

from takuroku_events.text import Text
from takuroku_rules.command import Command
from takuroku_rules.decide import forecast
from takuroku_rules.games import game_named
from takuroku_rules.knowledge import Knowledge
from takuroku_rules.odds import Odds


class SentRisk(Struct, frozen=True):
    key: str
    label: Text
    chance: str


class SentForecast(Struct, frozen=True):
    label: Text
    outcomes: dict[str, str]
    risks: list[SentRisk]


def forecasts(game: str, knowledge: Knowledge, seat: str, command: Command) -> list[SentForecast]:
    return [_sent(made.label, made.odds or Odds({})) for made in forecast(game_named(game), knowledge, seat, command)]


def _sent(label: Text, odds: Odds) -> SentForecast:
    risks = [SentRisk(risk.key, risk.label, str(risk.chance)) for risk in odds.risks]
    return SentForecast(label, {outcome: str(chance) for outcome, chance in odds.outcomes.items()}, risks)
