"""PostgreSQL and Redis for one run, on loopback. PostgreSQL has its default settings, so every commit is synced."""

import os
import shutil
import time
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.processes import Process, free_port

_POSTGRES_USER = "nobody" if os.geteuid() == 0 else None
"""It refuses to run as root."""
_ATTEMPTS = 600


class Databases:
    def __init__(self, stack: ExitStack) -> None:
        folder = stack.enter_context(TemporaryDirectory(prefix="takuroku-bench-"))
        if _POSTGRES_USER:
            shutil.chown(folder, _POSTGRES_USER)
        create = [_program("initdb"), "--pgdata", folder, "--username=postgres", "--encoding=UTF8", "--no-locale"]
        with Process([*create, "--no-sync"], user=_POSTGRES_USER) as creating:
            creating.finish()
        self._port, self._redis_port = free_port(), free_port()
        postgres = [_program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        redis = [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self._redis_port), "--save", ""]
        self.processes = [
            stack.enter_context(Process(postgres, user=_POSTGRES_USER)).listening(self._port),
            stack.enter_context(Process(redis)).listening(self._redis_port),
        ]
        self._names = (f"cluster_{number}" for number in count(1))

    def options(self) -> list[str]:
        """For `takuroku serve`, with a new database."""
        server, name = f"postgresql://postgres@127.0.0.1:{self._port}", next(self._names)
        # It listens a moment before it takes connections.
        for _ in range(_ATTEMPTS):
            with suppress(psycopg.OperationalError), psycopg.connect(server, autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
                return ["--database", f"{server}/{name}", "--redis", f"redis://127.0.0.1:{self._redis_port}"]
            time.sleep(0.05)
        raise TimeoutError("PostgreSQL did not start.")


def _program(name: str) -> str:
    """Debian keeps PostgreSQL's off the path."""
    found = shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)
    if found is None:
        raise SystemExit(f"The benchmarks need {name}. On Debian: apt-get install postgresql redis-server")
    return found
