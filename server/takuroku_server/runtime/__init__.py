"""Logging, metrics and background tasks."""
