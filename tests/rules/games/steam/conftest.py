import pytest

from tests.support.steam import SteamTable


@pytest.fixture
def table():
    return SteamTable()
