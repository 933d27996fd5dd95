"""The rules that every game shares. Each module reads in one order: events, then commands."""
