"""Throwaway PostgreSQL and Redis servers on free loopback ports. Import the fixtures that a test module needs."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def program(name, package):
    """A service's program. Without it the test is skipped, but not in CI, where a skip would pass unseen."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    if found := debian[-1] if debian else shutil.which(name):
        return str(found)
    reason = f"{name} is not installed (Debian's package: {package})"
    return pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)


@contextmanager
def frozen(*pids):
    """Stop these processes for the length of the block. Their sockets stay open, and answer nothing."""
    stopped = []
    try:
        for pid in pids:
            with suppress(psutil.NoSuchProcess):
                stopped.append(psutil.Process(pid))
                stopped[-1].suspend()
        yield
    finally:
        for process in stopped:
            with suppress(psutil.NoSuchProcess):
                process.resume()


class Service:
    """`stop` is a clean shutdown, `kill` a crash, and `start` comes back on the same port with the same files."""

    stop_signal = signal.SIGTERM
    user = None

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="takuroku-service-"))
        self.process = None
        if self.user:
            shutil.chown(self.folder, self.user)

    def start(self):
        if self.process:
            return
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command(), stdout=output, stderr=output, cwd=self.folder, user=self.user
            )
        deadline = time.monotonic() + 90
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()}")
            time.sleep(0.02)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def kill(self):
        if not self.process:
            return
        # Stopped first, so that it starts no new child while its children are listed.
        self.process.send_signal(signal.SIGSTOP)
        children = psutil.Process(self.process.pid).children(recursive=True)
        for process in (*children, self.process):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        self.process = None
        for child in children:
            with suppress(psutil.NoSuchProcess):
                while child.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)

    @contextmanager
    def frozen(self):
        with frozen(self.process.pid), frozen(*(child.pid for child in psutil.Process(self.process.pid).children())):
            yield

    def restart(self):
        self.stop()
        self.start()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    stop_signal = signal.SIGINT  # The fast shutdown, which does not wait for clients.
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.

    def __init__(self):
        initdb = [program("initdb", "postgresql"), "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8"]
        super().__init__()
        self._names = (f"takuroku_{number}" for number in itertools.count(1))
        subprocess.run(
            [*initdb, "--no-locale", "--no-sync"], cwd=self.folder, user=self.user, check=True, capture_output=True
        )
        self.start()
        self.run("CREATE ROLE takuroku LOGIN")

    def command(self):
        where = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres", "postgresql"), "-D", "data", *where, "-c", "max_connections=200"]

    def answers(self):
        try:
            self.run("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def run(self, statement, database="postgres"):
        """Run a statement as the superuser, and return its rows."""
        with psycopg.connect(f"postgresql://postgres@127.0.0.1:{self.port}/{database}", autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def backends(self, url):
        """The process ids of those that serve Takuroku in this database."""
        ours = f"datname = '{url.rpartition('/')[2]}' AND application_name = 'takuroku'"
        return [pid for (pid,) in self.run(f"SELECT pid FROM pg_stat_activity WHERE {ours}")]

    @contextmanager
    def setting(self, name, value):
        try:
            self.run(f"ALTER SYSTEM SET {name} = '{value}'")
            self.run("SELECT pg_reload_conf()")
            yield
        finally:
            self.run(f"ALTER SYSTEM RESET {name}")
            self.run("SELECT pg_reload_conf()")

    def without_its_standby(self):
        """Commits are written, and then wait for a synchronous standby that is not there. Reads go on."""
        return self.setting("synchronous_standby_names", "lost")

    @contextmanager
    def database_on(self, disk):
        """Like `new_database`, with its tables on this disk. The write-ahead log stays where it is."""
        name, folder = next(self._names), disk.folder("tablespace")
        if self.user:
            shutil.chown(folder, self.user)
        self.run(f"CREATE TABLESPACE {name} OWNER takuroku LOCATION '{folder}'")
        try:
            self.run(f"CREATE DATABASE {name} OWNER takuroku TABLESPACE {name}")
            yield f"postgresql://takuroku@127.0.0.1:{self.port}/{name}"
        finally:
            self.start()
            self.run(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
            self.run(f"DROP TABLESPACE {name}")

    def new_database(self):
        """The URL of an empty database, for an owner with no special rights."""
        name = next(self._names)
        self.run(f"CREATE DATABASE {name} OWNER takuroku")
        return f"postgresql://takuroku@127.0.0.1:{self.port}/{name}"


class Redis(Service):
    def __init__(self):
        self._program = program("redis-server", "redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}"

    def command(self):
        return [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


_POSTGRES = pytest.StashKey[Postgres]()


@pytest.fixture
def postgres(pytestconfig):
    """One server for the whole run, whichever module asks. A test may stop or kill it: the next finds it running."""
    if _POSTGRES not in pytestconfig.stash:
        server = pytestconfig.stash[_POSTGRES] = Postgres()
        pytestconfig.add_cleanup(server.__exit__)
    pytestconfig.stash[_POSTGRES].start()
    return pytestconfig.stash[_POSTGRES]


@pytest.fixture
def redis_server():
    with Redis() as server:
        yield server
