import resource

import psutil
import pytest

from tests.server.conftest import held  # noqa: F401
from tests.support.server import server, server_process  # noqa: F401
from tests.support.services import postgres  # noqa: F401

MIB = 2**20


@pytest.fixture
def capped():
    """A case that asks for a GiB gets none, and one that takes 256 MiB fails. pytest's own timeout caps the time."""
    usual, peak = resource.getrlimit(resource.RLIMIT_DATA), peak_bytes()
    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + 1024 * MIB, usual[1]))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, usual)
    assert peak_bytes() - peak < 256 * MIB


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
