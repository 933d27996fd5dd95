from pathlib import Path

import pytest

from takuroku_rules.games import PACKAGES

EXAMPLE = Path(__file__).parents[2] / "examples" / "percentile"


@pytest.fixture
def percentile(monkeypatch):
    """Registers the example game, as installing its package would."""
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setitem(PACKAGES, "percentile", "takuroku_percentile")
