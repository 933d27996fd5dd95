"""What each seat sees of a check, and may do now."""

from takuroku_rules.games.yuragi.cards.faces import card
from takuroku_rules.games.yuragi.cards.tasks import actions, character_actions
from takuroku_rules.games.yuragi.cards.temporary import character_facts

__all__ = ["actions", "card", "character_actions", "character_facts"]
