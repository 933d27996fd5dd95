import pytest

from tests.support.cypher import CypherTable


@pytest.fixture
def table():
    return CypherTable()
