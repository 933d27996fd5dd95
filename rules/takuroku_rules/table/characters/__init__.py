"""Characters: making and removing them, and changing their sheets, points and effects."""
