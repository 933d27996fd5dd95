"""The rules that every game shares. Each module reads in one order: events, then commands."""

from takuroku_rules.table import (
    characters,
    checks,
    disputes,
    edits,
    effects,
    fairness,
    free_rolls,
    points,
    rounds,
    seats,
    second_thoughts,
    sessions,
    settings,
    talk,
)
from takuroku_rules.table.rulings import events as rulings

MODULES = (
    characters,
    checks,
    disputes,
    edits,
    effects,
    fairness,
    free_rolls,
    points,
    rounds,
    rulings,
    seats,
    second_thoughts,
    sessions,
    settings,
    talk,
)
