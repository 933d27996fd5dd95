"""“Why this result?”: the account of one roll or spend, in plain words first and with the hashes apart."""

from takuroku_projections.account.telling import Account, Section, account_of

__all__ = ["Account", "Section", "account_of"]
