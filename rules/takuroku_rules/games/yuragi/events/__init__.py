"""What happens in a check, in the discussion around it, and to temporary powers."""

from takuroku_rules.games.yuragi.events import course, discussion, temporary

MODULES = (course, discussion, temporary)
