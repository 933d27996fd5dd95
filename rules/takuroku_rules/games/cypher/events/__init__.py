"""What happens at a Cypher table, and how each event moves a check on."""

from takuroku_rules.games.cypher.events import contests, growth, miracles, trials

MODULES = (contests, growth, miracles, trials)
