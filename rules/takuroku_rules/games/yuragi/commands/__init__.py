"""Stating tasks, playing them out, discussing them, and temporary powers."""

from takuroku_rules.games.yuragi.commands import discussion, powers, tasks, temporary

MODULES = (tasks, powers, discussion, temporary)
