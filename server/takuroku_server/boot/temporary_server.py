"""A server that lives inside another program, and leaves nothing behind."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from takuroku_server.boot.listening import listen, serving
from takuroku_server.config.data_folder import DataFolder
from takuroku_server.config.settings import Settings, new_token


class TemporaryServer(Struct, frozen=True):
    url: str
    host_key: str


@asynccontextmanager
async def temporary_server() -> AsyncIterator[TemporaryServer]:
    """Serve on a free loopback port, with the store in a temporary folder."""
    with TemporaryDirectory(prefix="takuroku-") as folder, listen("127.0.0.1", 0) as listener:
        database = DataFolder(Path(folder)).database
        settings = Settings(database=database, secret=new_token(), host_key=new_token(), job_processes=False)
        async with serving(settings, listener):
            yield TemporaryServer(f"http://127.0.0.1:{listener.getsockname()[1]}", settings.host_key)
