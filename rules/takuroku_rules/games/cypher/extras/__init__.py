"""Cypher's miracles, damage, growth and ready-made characters."""
