import pytest

from tests.support.yuragi import YuragiTable


@pytest.fixture
def table():
    return YuragiTable()
