"""Verifies a whole log offline: its hash chain, its signature, its dice, and every command against the rules."""

from takuroku_projections.verification.report import Report
from takuroku_projections.verification.verifier import verify_archive, verify_entries

__all__ = ["Report", "verify_archive", "verify_entries"]
