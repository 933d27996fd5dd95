import pytest

from takuroku_events.store import open_store
from tests.support.services import postgres  # noqa: F401


@pytest.fixture(params=["sqlite", "postgresql"])
def place(request, tmp_path):
    """Where a test's store lives. Every test that asks for it runs on both databases."""
    return tmp_path / "store.db" if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(place):
    with open_store(place) as store:
        yield store
