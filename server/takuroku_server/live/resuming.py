"""The `resume` that a client keeps with its view, so that after reconnecting it needs only a patch."""

from functools import cache
from hashlib import sha256
from importlib.metadata import version

from msgspec import Raw, json

from takuroku_events.log.standing import Standing
from takuroku_projections.views.game_view import game_view
from takuroku_rules.core.game import Game
from takuroku_server.config.page_build import page_version


def resume_at(game: Game, standing: Standing) -> str:
    """A view is decided by the history, which a restore can change, and by the code, which an upgrade can."""
    return f"{standing.seq}.{standing.hash[:12]}.{_edition(game)}"


def seq_of(resume: str) -> int | None:
    seq = resume.partition(".")[0]
    return int(seq) if seq.isdecimal() else None


@cache
def description(game: Game) -> Raw:
    return Raw(json.encode(game_view(game)))


@cache
def _edition(game: Game) -> str:
    """Between releases the version stays the same, but the page changes whenever the shape of a view does."""
    code = [version("takuroku"), page_version(), game.latest_version, description(game)]
    return sha256(json.encode(code)).hexdigest()[:8]
