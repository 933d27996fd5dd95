"""“Why this result?”: the account of one roll or spend, in plain words first and with the hashes apart."""

from takuroku_projections.explain.explanation import Account, explanation_of

__all__ = ["Account", "explanation_of"]
