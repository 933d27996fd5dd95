"""Answers that hold projections."""

from msgspec import Struct

from takuroku_events.text import Text
from takuroku_projections.account import Account
from takuroku_projections.account.likelihood import OddsView
from takuroku_projections.character_files import Draft
from takuroku_projections.history import History
from takuroku_projections.replay import SessionView
from takuroku_projections.search import Results
from takuroku_projections.statistics import Statistics
from takuroku_projections.stretch import LogPage, Stretch
from takuroku_projections.table_view import TableView
from takuroku_rules.offers import Action, Option


class ForecastView(OddsView, frozen=True):
    """With no outcomes, the label is a line of advice."""

    label: Text


class SessionList(Struct, frozen=True):
    sessions: list[SessionView]


class PastView(Struct, frozen=True):
    view: TableView


class RulingForms(Struct, frozen=True):
    actions: list[Action]


class CharacterDrafts(Struct, frozen=True):
    drafts: list[Draft]
    targets: tuple[Option, ...]


LogAnswer = LogPage | Stretch | Results | Account | History | Statistics | SessionList | PastView | RulingForms
"""What the routes that read a table's log answer with."""
