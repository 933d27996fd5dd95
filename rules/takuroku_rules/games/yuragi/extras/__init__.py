"""Yuragi's discussion, restated tasks, temporary powers and buttons."""
