from contextlib import AsyncExitStack

import pytest

from tests.support.server import server  # noqa: F401
from tests.support.services import postgres, redis_server  # noqa: F401


@pytest.fixture
async def held():
    """`await held(context)` enters a server or a socket for the rest of the test."""
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context
