"""Checks a whole log offline: its chain, its signature and its dice, and then the rules once more."""

from takuroku_projections.verification.report import Report, Tally
from takuroku_projections.verification.verifier import verify_archive, verify_entries, verify_into

__all__ = ["Report", "Tally", "verify_archive", "verify_entries", "verify_into"]
