"""The rules that every game shares. Each module reads in one order: events, then commands."""

from takuroku_rules.table import checks, fairness, rounds, seats, sessions, settings
from takuroku_rules.table.characters import effects, points, roster, sheet_edits
from takuroku_rules.table.chat import free_rolls, message_edits, say
from takuroku_rules.table.rulings import disputes
from takuroku_rules.table.rulings import events as rulings

MODULES = (
    roster,
    checks,
    disputes,
    sheet_edits,
    effects,
    fairness,
    free_rolls,
    points,
    rounds,
    rulings,
    seats,
    message_edits,
    sessions,
    settings,
    say,
)
