"""“Why this result?”: explains one roll or spend in plain words, with the hashes in a section of their own."""

from takuroku_projections.explain.explanation import Explanation, explanation_of

__all__ = ["Explanation", "explanation_of"]
