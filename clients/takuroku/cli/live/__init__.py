"""The commands for live play."""
