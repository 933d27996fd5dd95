"""Checks a whole log offline: its chain, its signature and its dice, and then the rules once more."""

from takuroku_projections.verification.report import Report
from takuroku_projections.verification.verifier import verify_archive, verify_entries

__all__ = ["Report", "verify_archive", "verify_entries"]
