"""Answers to a socket's questions about a command: its odds, and a preview of what it would write."""

from functools import partial

from msgspec.structs import asdict

from takuroku_events.text import Text
from takuroku_projections.explain.likelihood import odds_view
from takuroku_projections.views.preview import preview
from takuroku_projections.wire.answers import ForecastView
from takuroku_projections.wire.frames import Forecasts, Previewed
from takuroku_rules.core.command import Command
from takuroku_rules.core.context import Inputs
from takuroku_rules.core.knowledge import Knowledge
from takuroku_rules.games import game_named
from takuroku_rules.table.decide import forecast
from takuroku_rules.values.odds import Odds
from takuroku_server.live.changes import now
from takuroku_server.live.services import Services
from takuroku_server.node.access import Seated


async def answer_forecast(services: Services, seated: Seated, id: str, command: Command) -> Forecasts[ForecastView]:
    table = seated.table
    job = partial(_forecasts, table.game.name, table.log.moment.knowledge, seated.seat, command)
    return Forecasts(id, await services.jobs.compute(seated.allowance, job))


async def answer_preview(services: Services, seated: Seated, id: str, command: Command) -> Previewed:
    await services.pace.rest(seated.allowance)
    log = seated.table.log
    moment = log.moment
    inputs = Inputs(moment.seq + 1, now(), cited=await log.cited(command, seated.seat))
    found = services.pace.run(seated.allowance, preview, log.game, moment.knowledge, seated.seat, command, inputs)
    return Previewed(id, **asdict(found))


def _forecasts(game: str, knowledge: Knowledge, seat: str, command: Command) -> list[ForecastView]:
    return [_sent(made.label, made.odds or Odds({})) for made in forecast(game_named(game), knowledge, seat, command)]


def _sent(label: Text, odds: Odds) -> ForecastView:
    shown = odds_view(odds)
    return ForecastView(shown.outcomes, shown.risks, label)
