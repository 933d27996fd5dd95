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
    seats,
    second_thoughts,
    sessions,
    settings,
    talk,
)
