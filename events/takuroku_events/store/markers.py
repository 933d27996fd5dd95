"""Empty files beside a SQLite store, which show that it has been copied, swapped for an older one, or lost."""

import sys
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

if sys.platform == "linux":
    from fcntl import ioctl

_FS_IOC_GETVERSION = 0x80087601


class Markers:
    """Ignores the files' owner, mode and times, since ordinary housekeeping changes those."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._home = database.with_name(f"{database.name}-home")
        self._run_prefix = f"{database.name}-run-"

    def exist(self) -> bool:
        """Whether there has been a store here."""
        return self._home.exists()

    def home(self) -> str:
        """An id of these files. A copy of them has another id, and a renamed folder keeps the same one."""
        with suppress(FileExistsError):
            self._home.touch(0o600, exist_ok=False)
        return f"{self._database.stat().st_ino}:{self._home.stat().st_ino}:{_generation(self._home)}"

    def reconcile_runs(self, connection: Connection) -> int:
        """Return the count of runs. A database that is behind its marker was swapped, so mark its tables restored."""
        runs, latest = _stored_runs(connection), max(self._runs(), default=0)
        if runs < latest:
            connection.exec_driver_sql("UPDATE tables SET home = ''")
            connection.exec_driver_sql(f"PRAGMA user_version = {latest}")
        return max(runs, latest)

    def record_run(self, number: int) -> None:
        """The number is in a file's name, so that it survives when old files are copied over these."""
        self._database.with_name(f"{self._run_prefix}{number}").touch(0o600)
        for earlier, file in self._runs().items():
            if earlier < number:
                file.unlink(missing_ok=True)

    def _runs(self) -> dict[int, Path]:
        files = [file for file in self._database.parent.iterdir() if file.name.startswith(self._run_prefix)]
        return {int(number): file for file in files if (number := file.name[len(self._run_prefix) :]).isdecimal()}


def count_run(connection: Connection) -> int:
    runs = _stored_runs(connection) + 1
    connection.exec_driver_sql(f"PRAGMA user_version = {runs}")
    return runs


def _stored_runs(connection: Connection) -> int:
    return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())


def _generation(file: Path) -> str:
    """ext4 and XFS give a deleted file's inode number to the next new one, and tell the two apart by this."""
    if sys.platform == "linux":
        with suppress(OSError), file.open("rb") as opened:
            return ioctl(opened, _FS_IOC_GETVERSION, bytes(8)).hex()
    return ""
