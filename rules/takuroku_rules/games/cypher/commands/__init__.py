"""What the seats of a Cypher table can ask for."""

from takuroku_rules.games.cypher.commands import attempts, calls, growth, miracles

MODULES = (attempts, calls, growth, miracles)
